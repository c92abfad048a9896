"""Whatever the remote does or holds, nothing is lost, nothing hangs, and nothing runs."""

import shutil
import socket
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from machines import Machine, bare, in_step
from world import git

from repaso import runner
from repaso.errors import RepasoError, UsageError
from repaso.memory import git_process
from repaso.setup import sync_checks
from repaso.sync.remote import Remote

NOTE = "notes/deploys.md"


def program(path, script):
    path.parent.mkdir(exist_ok=True)
    path.write_text(f"#!/bin/sh\n{script}\n")
    path.chmod(0o755)
    return path


def push_by_hand(machine):
    machine.git("add", "--all")
    machine.git("commit", "--message", "By hand")
    machine.git("push", "origin", "HEAD")


def test_offline_is_no_error_and_the_next_sync_catches_up(pair, remote):
    laptop, desktop = pair
    laptop.learn(NOTE, "Tag the release first.")
    with socket.create_server(("127.0.0.1", 0)) as server:
        closed = f"http://ana:hunter2@127.0.0.1:{server.getsockname()[1]}/memory.git"
    for address in (closed, remote.with_name("unplugged.git")):
        laptop.git("remote", "set-url", "origin", address)
        assert "just now" in laptop.sync().offline and "hunter2" not in repr(laptop.standing())
    laptop.git("remote", "set-url", "origin", remote)
    assert laptop.sync().sent == desktop.sync().received == [NOTE]


@pytest.mark.parametrize("address", ["", "--upload-pack=x", "~/missing.git", "~", "ext::touch ran"])
def test_an_address_that_is_no_repository_is_refused_and_not_kept(world, address):
    with pytest.raises(RepasoError, match=r"not the address|git init --bare|cannot be used as a remote"):
        world.do(runner.sync, address)
    assert world.git("remote") == "" and not (world.memory / "ran").exists()


def test_refused_credentials_ask_nobody_and_stop_no_cycle(pair, home):
    class Locked(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(401)
            self.send_header("WWW-Authenticate", 'Basic realm="memory"')
            self.end_headers()

    laptop, _ = pair
    laptop.git("config", "core.askPass", program(home / "ask", f"touch {home}/asked"))
    laptop.settings["sync"] = {"automatic": True}
    laptop.say("Remember that the printer is called Gutenberg.")
    with HTTPServer(("127.0.0.1", 0), Locked) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        laptop.git("remote", "set-url", "origin", f"http://127.0.0.1:{server.server_port}/memory.git")
        outcome = laptop.run("reflect")
        server.shutdown()
    assert outcome.exit_status == 0 and outcome.records and "did not let repaso in" in outcome.warnings[0]
    assert not (home / "asked").exists()
    with laptop.workspace() as ws:
        assert [finding.level for finding in sync_checks.sync(ws)] == ["problem"]


def test_a_remote_that_never_answers_counts_as_offline(pair, monkeypatch):
    monkeypatch.setattr(git_process, "REMOTE_SECONDS", 0.2)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        pair[0].git("remote", "set-url", "origin", f"git://127.0.0.1:{silent.getsockname()[1]}/memory.git")
        assert "timed out" in pair[0].sync().offline


def test_a_push_that_comes_second_merges_again(pair, monkeypatch):
    laptop, desktop = pair
    laptop.learn(NOTE, "Tag the release first."), desktop.learn(NOTE, "Roll back by hand.")

    def overtaken(*arguments):
        monkeypatch.undo()
        desktop.sync()
        Remote.push(*arguments)

    monkeypatch.setattr(Remote, "push", overtaken)
    assert laptop.sync().received == desktop.sync().received == [NOTE]
    assert laptop.state() == desktop.state()


def test_a_push_that_is_refused_for_good_says_why(pair, remote):
    git(remote, "config", "receive.hideRefs", "refs/heads")
    pair[0].learn(NOTE, "Tag the release first.")
    with pytest.raises(RepasoError, match="did not take this machine's changes"):
        pair[0].sync()


def test_only_plain_memory_files_are_written_and_nothing_runs(pair, home, remote):
    laptop, desktop = pair
    (outside := home / "outside").mkdir()
    (desktop.memory / "notes/linked").symlink_to(outside)
    desktop.write(".git/info/exclude", "notes/linked\nnotes/private.md\n")
    desktop.write("notes/private.md", "Only here.\n")
    for path in ("notes/linked/a.md", ".claude/settings.json", "skills/a/run.sh", "notes/private.md"):
        laptop.write(path, "From there.\n")
    (laptop.memory / "notes/link.md").symlink_to(outside / "b.md")
    laptop.write("notes/half.md", "<<<<<<< HEAD\n- One.\n=======\n- Two.\n>>>>>>> theirs\n")
    push_by_hand(laptop)
    for hooks in (remote / "hooks", desktop.memory / ".git/hooks"):
        for name in ("pre-receive", "post-merge", "pre-push", "reference-transaction"):
            program(hooks / name, f"touch {outside}/ran")
    before = desktop.files()
    assert desktop.sync().received == ["notes/half.md"] and "skills/a/run.sh" in desktop.warnings[0]
    new = {path: text for path, text in desktop.files().items() if text != before.get(path) and ".repaso" not in path}
    assert new["notes/half.md"] == b"- One.\n- Two.\n" and new.keys() <= {
        "notes/half.md",
        "notes/index.md",
        "MEMORY.md",
    }
    assert list(outside.iterdir()) == [] and not (desktop.memory / "notes/link.md").is_symlink()
    laptop.sync()
    assert (desktop.sync().sent, laptop.sync().sent, desktop.git("status", "--porcelain")) == ([], [], "")
    assert laptop.read("notes/private.md") == "From there.\n" and (laptop.memory / "notes/link.md").is_symlink()


@pytest.mark.parametrize(("name", "problem"), [("..", "forbids"), (".git", "forbids"), ("notes", "through a program")])
def test_a_tree_that_would_reach_outside_or_run_a_filter_is_refused(pair, remote, name, problem):
    def plumb(*arguments, text):
        return git(remote, *arguments, input=text).strip()

    blob = plumb("hash-object", "-w", "--stdin", text="* filter=anything\n")
    folder = plumb("mktree", text=f"100644 blob {blob}\t.gitattributes\n")
    tree = plumb("mktree", text=f"040000 tree {folder}\t{name}\n")
    git(remote, "update-ref", "refs/heads/main", plumb("commit-tree", tree, "-p", "main", text="Odd"))
    before = pair[0].state()
    with pytest.raises(RepasoError, match=problem):
        pair[0].sync()
    assert pair[0].state() == before and not (pair[0].home / ".gitattributes").exists()


def test_a_history_that_was_rewritten_is_not_pushed_back(pair, remote):
    laptop, desktop = pair
    old = laptop.git("rev-parse", "HEAD").strip()
    laptop.git("reset", "--soft", laptop.git("commit-tree", "HEAD^{tree}", "-m", "Afresh").strip())
    laptop.git("push", "--force", "origin", "HEAD")
    desktop.learn(NOTE, "Roll back by hand.")
    with pytest.raises(RepasoError, match="--rejoin"):
        desktop.sync()
    desktop.sync(rejoin=True)
    in_step(laptop, desktop)
    assert "Roll back" in laptop.read(NOTE) and old not in laptop.git("rev-list", "HEAD")


def test_another_branch_stays_on_its_machine(pair):
    pair[0].git("switch", "--create", "experiment")
    with pytest.raises(RepasoError, match="switch main"):
        pair[0].sync()


@pytest.mark.parametrize("changes_its_card", [True, False])
def test_a_copy_of_a_machine_becomes_a_machine_of_its_own(pair, home, changes_its_card):
    laptop, _ = pair
    shutil.copytree(laptop.home, home / "copy", symlinks=True)
    record = laptop.learn("USER.md" if changes_its_card else "TOOLS.md", "Answer in Basque.")
    if changes_its_card:
        laptop.reject(record.id)
    in_step(laptop, copy := Machine(home / "copy"))
    assert (copy.standing().me.name, copy.standing().main.name) == ("laptop-2", "laptop")


def test_a_home_of_another_layout_is_merged_by_its_roles_and_never_with_ours(pair, home, remote):
    first, second = Machine(home / "one"), Machine(home / "two")
    for machine in (first, second):
        machine.write("SOUL.md", "# Soul\n")
        machine.write("memory/2026-01-05.md", f"# 2026-01-05\n\n- Seen on {machine.name}.\n")
    with pytest.raises(RepasoError, match="laid out in another way"):
        first.join(remote)
    first.git("remote", "remove", "origin")
    with pytest.raises(UsageError, match="repaso sync ADDRESS"):
        first.sync()
    first.join(other := bare(home / "other.git")), second.join(other)
    assert second.read("memory/2026-01-05.md") == "# 2026-01-05\n\n- Seen on two.\n- Seen on one.\n"
