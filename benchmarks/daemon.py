"""Measures the memory and the processor time of an idle daemon. Linux only.

    python benchmarks/daemon.py [SECONDS [CONVERSATIONS]]

The daemon gets a scratch home with made-up conversations, an emptied environment and the rules backend. Its time is
counted once it has run all that was due, and includes that of any child.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from datetime import UTC, datetime, timedelta
from pathlib import Path

# One idle minute settles sooner than the default 30. It errs on the costly side: the daemon looks five times as often.
SETTINGS = '[conversations]\nfolders = ["~/chats"]\n[schedule]\nidle_minutes = 1\n[interface]\nnotifications = false\n'
SETTLING_SECONDS = 180  # It runs reflect until the conversations, and what its first run made of them, are idle.


def furnish(home: Path, conversations: int) -> None:
    (home / ".config/repaso").mkdir(parents=True)
    (home / ".config/repaso/config.toml").write_text(SETTINGS)
    (home / "chats").mkdir()
    for number in range(conversations):
        said = (datetime.now(UTC) - timedelta(hours=number + 1)).isoformat()
        message = {"conversation": str(number), "role": "user", "timestamp": said, "content": f"Open ticket {number}."}
        (home / f"chats/{number}.jsonl").write_text(json.dumps(message) + "\n")


def processor_seconds(pid: int) -> float:
    """User and system time, its own and that of the children it has waited for."""
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return sum(map(int, fields[11:15])) / os.sysconf("SC_CLK_TCK")


def megabytes(pid: int, name: str) -> float:
    status = dict(line.split(":", 1) for line in Path(f"/proc/{pid}/status").read_text().splitlines())
    return int(status[name].split()[0]) * 1024 / 1e6


def main(seconds: int = 240, conversations: int = 2000) -> None:
    with tempfile.TemporaryDirectory() as home:
        furnish(Path(home), conversations)
        environment = {"HOME": home, "PATH": "/usr/local/bin:/usr/bin:/bin", "TZ": "UTC"}
        with subprocess.Popen([sys.executable, "-m", "repaso", "daemon"], env=environment) as daemon:
            try:
                time.sleep(SETTLING_SECONDS)
                before = processor_seconds(daemon.pid)
                time.sleep(seconds)
                used = processor_seconds(daemon.pid) - before
                resident, peak = (megabytes(daemon.pid, name) for name in ("VmRSS", "VmHWM"))
            finally:
                daemon.terminate()
    print(f"{conversations:,} conversations, idle for {seconds} s")
    print(f"memory     {resident:.1f} MB resident, {peak:.1f} MB at most")
    print(f"processor  {used:.2f} s, {used / seconds:.3%} of one core")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
