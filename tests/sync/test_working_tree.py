"""A sync loses no edit of the person's, and can be stopped at any instant."""

from contextlib import contextmanager, suppress
from itertools import count

import pytest
from machines import in_step
from snapshots import Snapshot
from world import archive

from repaso.errors import RepasoError
from repaso.memory.repository import GitRepository
from repaso.memory.store import Store
from repaso.reports.status import status

NOTE = "notes/deploys.md"


class Stopped(BaseException):
    pass


@contextmanager
def after_each_effect(observe):
    def watched(real):
        def call(self, *arguments, **options):
            real(self, *arguments, **options)
            observe(arguments[0])

        return call

    with pytest.MonkeyPatch.context() as patch:
        for owner, name in ((Store, "write"), (GitRepository, "change"), (GitRepository, "reach")):
            patch.setattr(owner, name, watched(getattr(owner, name)))
        yield


def stop(*_):
    raise Stopped


def test_staged_edits_stay_staged_and_a_secret_stays_out_of_git(pair):
    laptop, desktop = pair
    laptop.learn(NOTE, "Tag the release first."), laptop.learn("TOOLS.md", "The printer is called Gutenberg.")
    laptop.sync()
    desktop.write(NOTE, desktop.read(NOTE) + "- Staged.\n")
    desktop.git("add", NOTE)
    desktop.write(NOTE, desktop.read(NOTE) + "- Not staged.\n")
    desktop.write("TOOLS.md", desktop.read("TOOLS.md") + f"\n- Token: {(token := 'ghp_' + 'a1B2' * 9)}\n")
    desktop.sync()
    assert desktop.read(NOTE).endswith("- Staged.\n- Not staged.\n- Tag the release first.\n")
    assert desktop.git("show", f":{NOTE}").endswith("night.\n- Staged.\n- Tag the release first.\n")
    assert token in desktop.read("TOOLS.md") and "Gutenberg" in desktop.read("TOOLS.md")
    assert not any(text in desktop.git("log", "--patch") for text in (token, "Staged."))


@pytest.fixture
def diverged(pair):
    for machine, day in zip(pair, ("Fridays", "Mondays"), strict=True):
        text = machine.read(NOTE).replace("Thursdays", day).replace("access_count: 0", "access_count: 2")
        machine.write(NOTE, f"{text}- The {machine.name} can deploy.\n")
    pair[0].write("journal/2026-01-05.md", "- A day.\n")
    pair[0].sync()
    return pair


def test_stopped_after_any_step_the_next_sync_ends_the_same(diverged, home):
    def outcome():
        with desktop.workspace() as ws:
            blamed = [dismissal.record.path for dismissal in ws.ledger.dismissals("1")]
        commits = desktop.git("log", "--format=%s").count("outside repaso")
        return desktop.files(), desktop.git("status", "--porcelain"), len(desktop.queue()), commits, blamed

    _, desktop = diverged
    start = Snapshot(home)
    effects = []
    with after_each_effect(effects.append):
        desktop.sync()
    expected = outcome()
    assert "access_count: 4" in desktop.read(NOTE) and expected[1:3] == ("", 1)
    for step in {effect: n for n, effect in reversed(list(enumerate(effects))) if "proposals" not in effect}.values():
        start.restore(home)
        steps = count()
        with pytest.raises(Stopped), after_each_effect(lambda _, n=step, steps=steps: next(steps) == n and stop()):
            desktop.sync()
        assert not any(b"<<<<<<<" in content for content in desktop.files().values())
        desktop.sync()
        assert outcome() == expected, effects[step]


def test_stopped_right_after_the_merge_the_next_sync_still_mends_links(pair):
    laptop, desktop = pair
    laptop.apply(archive(NOTE, laptop.say("Drop the deploys note.")))
    laptop.sync()
    desktop.write("notes/ci.md", "# CI\n\n- It runs before [deploys](deploys.md).\n")
    with pytest.raises(Stopped), after_each_effect(lambda effect: effect.startswith("archive/") and stop()):
        desktop.sync()
    desktop.sync()
    assert "(../archive/notes/deploys.md)" in desktop.read("notes/ci.md")


@pytest.mark.parametrize("commits", [False, True])
def test_an_edit_made_in_the_middle_of_a_sync_stays(diverged, commits):
    laptop, desktop = diverged
    with suppress(Stopped), after_each_effect(lambda effect: effect.startswith("journal/") and stop()):
        desktop.sync()
    desktop.write(NOTE, desktop.read(NOTE) + "- Meanwhile.\n")
    if commits:
        desktop.git("commit", "--all", "--message", "Mine")
    in_step(desktop, laptop)
    assert [laptop.read(NOTE).count(text) for text in ("Meanwhile", "The laptop", "The desktop")] == [1, 1, 1]
    assert len(desktop.queue()) == 1


def test_status_names_what_stopped_a_sync(pair, monkeypatch):
    first, second = pair
    first.learn("notes/backups.md", "Backups run at night.")
    first.sync()

    def refused(*arguments, **options):
        raise OSError("No space left on device")

    with monkeypatch.context() as patch, pytest.raises(RepasoError, match="could not be finished"):
        patch.setattr(Store, "write", refused)
        second.sync()
    with second.workspace() as ws:
        assert status(ws).problems[0].endswith("is unfinished: No space left on device")
    second.sync()
    assert "Backups run" in second.read("notes/backups.md")
