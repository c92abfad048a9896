import os
import plistlib
import shutil
import subprocess

import pytest

from repaso.files import bundled


def test_the_launchd_agent_starts_the_daemon_and_restarts_it_after_a_failure():
    agent = plistlib.loads((bundled("deploy") / "repaso.plist").read_bytes())
    assert agent["ProgramArguments"] == ["/Users/YOU/.local/bin/repaso", "daemon"]
    assert agent["RunAtLoad"] is True
    assert agent["KeepAlive"] == {"SuccessfulExit": False}


@pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="systemd is not installed")
def test_systemd_accepts_the_unit(home, tmp_path):
    (home / ".local/bin").mkdir(parents=True)
    (home / ".local/bin/repaso").touch(mode=0o755)
    verified = subprocess.run(
        ["systemd-analyze", "--user", "verify", bundled("deploy") / "repaso.service"],
        env={**os.environ, "XDG_RUNTIME_DIR": str(tmp_path)},
        capture_output=True,
        text=True,
    )
    # A misspelt key shows only as a warning that names the unit.
    assert verified.returncode == 0 and "repaso.service" not in verified.stderr, verified.stderr
