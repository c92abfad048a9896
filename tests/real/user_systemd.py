"""A real `systemd --user` of the test's own, on a machine that need not have booted with systemd.

It lives in namespaces with a /run and a process table of their own, so no other manager can be reached from there, and
nothing outlives it. Its cgroups are plain folders: it shows nothing about resource limits, the journal or linger.
"""

import os
import shutil
import subprocess
import time
from pathlib import Path

SYSTEMD = next(filter(os.path.exists, ("/usr/lib/systemd/systemd", "/lib/systemd/systemd")), "")
UNSHARE = ["unshare", "--map-root-user", "--mount", "--pid", "--fork", "--kill-child", "--mount-proc"]
RUNTIME = "/run/user/0"
PATIENCE = 120

# With regular files for cgroup.procs, systemd would wait for ever for a unit to become empty.
BOOT = f"""
set -e
mount -t tmpfs tmpfs /run
mkdir -p /run/systemd/system {RUNTIME}
mount -t tmpfs tmpfs /sys/fs/cgroup
for group in . init.scope app.slice app.slice/repaso.service; do
    mkdir -p /sys/fs/cgroup/systemd/$group
    ln -s /dev/null /sys/fs/cgroup/systemd/$group/cgroup.procs
done
{SYSTEMD} --user &
touch "$0"
wait
"""


def can_run():
    tools = SYSTEMD and shutil.which("unshare") and shutil.which("nsenter")
    return bool(tools) and subprocess.run([*UNSHARE, "true"], capture_output=True).returncode == 0


class UserSystemd:
    def __init__(self, home, scratch, **variables):
        self._variables = {"HOME": str(home), "PATH": "/usr/bin:/bin", "XDG_RUNTIME_DIR": RUNTIME}
        self._log, apart = scratch / "systemd.log", scratch / "apart"
        with self._log.open("w") as log:
            self._process = subprocess.Popen(
                [*UNSHARE, "sh", "-c", BOOT, apart], env=self._variables | variables, stdout=log, stderr=log
            )
        # No command is run before the machine's own /run is out of sight.
        self.until(apart.exists)
        self._inside = Path(f"/proc/{self._process.pid}/task/{self._process.pid}/children").read_text().strip()
        self.until(lambda: self.run("systemctl", "--user", "show-environment").returncode == 0)

    def run(self, *command, **variables):
        enter = ["nsenter", "--target", self._inside, "--user", "--mount", "--pid", "--preserve-credentials"]
        environment = self._variables | variables
        return subprocess.run([*enter, *command], env=environment, capture_output=True, text=True, timeout=300)

    def show(self, name):
        return self.run("systemctl", "--user", "show", "--value", f"--property={name}", "repaso").stdout.strip()

    def until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            assert self._process.poll() is None and time.monotonic() < deadline, self._log.read_text()
            time.sleep(0.2)

    def close(self):
        self._process.kill()
        self._process.wait()
