"""Times `repaso wake` as a hook runs it, beside a bare start of the same Python, on the demo's three months.

The profile and working memory are filled past the limit, and the agent has a long instruction file of its own.

.venv/bin/python benchmarks/wake.py
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROUNDS = 100


def fill(home):
    (home / ".codex").mkdir(exist_ok=True)
    lengths = {"agent-memory/AGENTS.md": 40, "agent-memory/USER.md": 40, "agent-memory/MEMORY.md": 90}
    for path, lines in {**lengths, ".codex/AGENTS.md": 100}.items():
        with (home / path).open("a") as file:
            file.writelines(f"- Made-up line {n} of {path}, about as long as such lines are.\n" for n in range(lines))
    (home / "agent-memory/HEARTBEAT.md").write_text("- Check the backups every week.\n")
    (home / "agent-memory/reminders.md").write_text("## For me\n\n- [ ] 2026-01-01: Pay the rent (every month)\n")


def main():
    with tempfile.TemporaryDirectory() as home:
        environment = {"HOME": home, "PATH": os.defpath, "LANG": "C.UTF-8"}
        repaso = [sys.executable, "-P", "-m", "repaso"]
        subprocess.run([*repaso, "demo", home], env=environment, check=True, capture_output=True)
        fill(Path(home))
        event = json.dumps(
            {"hook_event_name": "SessionStart", "session_id": "1", "cwd": str(Path(home, "work", "shop"))}
        ).encode()
        commands = {"bare": [sys.executable, "-c", "pass"], "wake": [*repaso, "wake", "--hook", "--agent", "codex"]}
        seconds = {name: [] for name in commands}
        for _ in range(ROUNDS):
            for name, command in commands.items():
                start = time.perf_counter()
                done = subprocess.run(command, input=event, env=environment, check=True, capture_output=True)
                seconds[name].append(time.perf_counter() - start)
    bare, wake = (statistics.median(seconds[name]) for name in commands)
    text = json.loads(done.stdout)["hookSpecificOutput"]["additionalContext"]
    print(f"bare Python {bare * 1000:.1f} ms, wake {wake * 1000:.1f} ms: {wake / bare:.1f} times")
    print(f"{len(text):,} characters; medians of {ROUNDS} alternating runs")


if __name__ == "__main__":
    main()
