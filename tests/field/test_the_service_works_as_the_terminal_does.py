import json
import os
import subprocess

import pytest

from repaso.settings import load_settings
from repaso.setup import service
from repaso.setup.launchd import Launchd
from repaso.setup.systemd import Systemd


@pytest.mark.parametrize("manager", [Systemd, Launchd])
def test_the_service_works_with_only_what_its_file_declares(home, claude_cli, manager):
    (locked := home / "100% my chats").mkdir(mode=0)
    os.environ.update(REPASO_MODEL__BACKEND="claude-cli", REPASO_CONVERSATIONS__FOLDERS=json.dumps([str(locked)]))
    unit = manager().parse(service.unit_text(manager(), load_settings()).encode())

    def probe():
        command = [*unit.command[:-1], "probe", "--json"]
        return json.loads(subprocess.run(command, env=unit.variables, cwd="/", capture_output=True).stdout)

    claude_cli.will_say({"ready": True})
    assert probe() == {"problem": "", "denied": [str(locked)] * (os.getuid() != 0)}
    assert claude_cli.calls[0]["environment"].keys() >= {"HOME", "USER"}
    claude_cli.will(login="")
    assert "claude auth login" in probe()["problem"]
