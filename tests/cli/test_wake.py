"""The hook as a client runs it. What it says is tested in tests/wake."""

import json
import subprocess
import sys

import pytest

from repaso.state.lock import hold


def hook(repaso, stdin, *flags):
    done = subprocess.run([*repaso.command, "wake", "--hook", *flags], input=stdin, capture_output=True, timeout=60)
    assert done.returncode == 0
    return json.loads(done.stdout).get("hookSpecificOutput", {})


def test_it_takes_the_folder_and_the_name_from_the_event(repaso, world, week):
    world.write("projects/shop.md", "# shop\n\n- It sells brushes.\n")
    event = {"hook_event_name": "SessionStart", "cwd": "/projects/shop", "session_id": "1"}
    output = hook(repaso, json.dumps(event).encode(), "--agent", "codex")
    assert output["hookEventName"] == "SessionStart" and "It sells brushes." in output["additionalContext"]
    assert "brushes" not in repaso.json("wake", "--agent=codex")["text"]


@pytest.mark.parametrize("stdin", [b"\xff[", b'{"cwd": "\\u0000", "session_id": "\\u0000"}'])
def test_no_state_of_repaso_and_no_input_breaks_it(repaso, home, stdin):
    assert hook(repaso, stdin) == {} and not (home / "agent-memory").exists()
    (home / "mi memoria").mkdir()
    (home / "mi memoria/AGENTS.md").write_bytes(b"- Be brief.\n- \xff\n")
    (home / "mi memoria/USER.md").mkdir()
    (home / "mi memoria/reminders.md").write_text("- [ ] 9999-12-31: a (every year)\n- [x] 9999-12-31: b (daily)\n")
    (home / ".config/repaso").mkdir(parents=True)
    (home / ".config/repaso/config.toml").write_text('[paths]\nmemory = "~/mi memoria"\n[modle\n')
    with hold(state := home / ".local/share/repaso"):
        (state / "repaso.db").write_text("garbage")
        (state / "wake").write_text("a file in the way")
        assert "- Be brief." in hook(repaso, stdin, "--agent", "misspelt")["additionalContext"]


def test_it_does_not_wait_for_a_stream_that_stays_open(repaso):
    with subprocess.Popen([*repaso.command, "wake", "--hook"], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as child:
        assert child.wait(60) == 0


def test_it_imports_only_the_standard_library(week):
    script = "import sys; old = set(sys.modules); from repaso.cli import main; main(); print(*set(sys.modules) - old)"
    printed = subprocess.run([sys.executable, "-c", script, "wake"], capture_output=True, text=True, check=True).stdout
    packages = {name.partition(".")[0] for name in printed.splitlines()[-1].split()}
    assert "<repaso-memory>" in printed and packages - sys.stdlib_module_names == {"repaso"}


def test_remind_adds_lists_and_closes(repaso):
    (added,) = repaso.json("remind", "add", "Pay the rent", "--on", "tomorrow", "--agent")["reminders"]
    assert added["owner"] == "agent" and added["id"] in repaso("remind").stdout
    assert "done" in repaso("remind", "done", added["id"].upper()).stdout
    assert "repaso remind" in repaso("remind", "snooze", added["id"], status=2).stderr
