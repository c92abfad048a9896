"""Promise 4: stopped at any instant, the next run completes the work or rolls it back."""

import errno
import multiprocessing
import os
import signal
from contextlib import contextmanager, suppress
from itertools import count

import pytest
from snapshots import Snapshot
from world import add, archive, remove

from repaso.errors import RepasoError
from repaso.memory.repository import GitRepository
from repaso.memory.store import Store

OLD, NEW, FACT = "notes/old.md", "notes/new.md", "Deploys go out on Fridays."
EFFECTS = [(Store, "write"), (Store, "link"), (GitRepository, "run")]


class Stopped(BaseException):
    pass


def stop():
    raise Stopped


def kill():
    os.kill(os.getpid(), signal.SIGKILL)


@contextmanager
def watching(observe):
    """Calls `observe` with the moment and the arguments, before and after each write and each Git command."""

    def watched(real):
        def call(self, *arguments, **options):
            observe("before", *arguments)
            result = real(self, *arguments, **options)
            observe("after", *arguments)
            return result

        return call

    with pytest.MonkeyPatch.context() as patch:
        for owner, name in EFFECTS:
            patch.setattr(owner, name, watched(getattr(owner, name)))
        yield


def at(moment, subject, act):
    """Acts once, at that moment of the first write to a path or of the first such Git command."""
    pending = [act]
    return watching(lambda *event: event[:2] == (moment, subject) and pending and pending.pop()())


@pytest.fixture
def move(world):
    world.write(OLD, f"- {FACT}\n- Backups run.\n")
    world.write("notes/spare.md", "Spare.\n")
    world.apply()
    carried = {"file": OLD, "quote": FACT}
    return [remove(OLD, FACT, carried, group="g"), add(NEW, f"- {FACT}", carried, group="g")]


def state(world):
    with world.workspace() as ws:
        cycles = {cycle.status for cycle in ws.log.select()}
    leftovers = [path.name for path in world.memory.glob("proposals/*.edited-*")]
    return world.files(), world.git("status", "--porcelain"), world.git("log", "--format=%s"), cycles, leftovers


@pytest.mark.parametrize("command", ["apply", "approve", "undo"])
def test_stopped_at_every_step_the_next_run_ends_the_same(world, move, command):
    items = [*move, archive("notes/spare.md", world.say("Drop the spare note."))]
    if command == "apply":
        act = lambda: world.apply(*items)  # noqa: E731
    else:
        items[1] |= {"path": "USER.md" if command == "approve" else NEW}
        record = world.apply(*items)[0]
        act = lambda: world.approve(record.id) if command == "approve" else world.undo(record.cycle)  # noqa: E731
    start = Snapshot(world.home)
    events = []
    with watching(lambda *event: events.append(event)):
        act()
    expected = state(world)
    for step in (n for n, event in enumerate(events) if event[1] != "status"):
        start.restore(world.home)
        steps = count()
        with pytest.raises(Stopped), watching(lambda *_, step=step, steps=steps: next(steps) == step and stop()):
            act()
        assert any(FACT.encode() in content for content in world.files().values())
        world.do(lambda session: None)
        assert state(world) == expected, events[step][:2]


@pytest.mark.parametrize(("moment", "subject"), [("after", NEW), ("before", "commit")])
def test_a_real_kill_leaves_no_lock_and_no_half_done_group(world, move, moment, subject):
    def die():
        if subject == "commit":
            world.write(".git/index.lock", "")  # as Git would have left it
        kill()

    def doomed():
        with at(moment, subject, die):
            world.apply(*move)

    child = multiprocessing.get_context("fork").Process(target=doomed)
    child.start()
    child.join()
    assert child.exitcode == -signal.SIGKILL
    world.do(lambda session: None)
    assert (FACT in world.read(NEW), FACT in world.read(OLD)) == (True, False)
    assert world.git("status", "--porcelain") == ""


def test_recovery_leaves_someone_elses_lock(world, move):
    with suppress(Stopped), at("before", "commit", stop):
        world.apply(*move)
    world.write(".git/index.lock", "")
    later = (lock := world.memory / ".git/index.lock").stat().st_mtime + 60
    os.utime(lock, (later, later))
    assert world.do(lambda session: None).exit_status == 75 and lock.exists()


def test_a_full_disk_loses_nothing(world, move):
    def fill():
        raise OSError(errno.ENOSPC, "No space left on device")

    with pytest.raises(RepasoError, match="next run completes it"), at("before", OLD, fill):
        world.apply(*move)
    world.do(lambda session: None)
    assert (FACT in world.read(NEW), FACT in world.read(OLD)) == (True, False)


@pytest.mark.parametrize(
    ("mine", "moved"), [(f"- {FACT}\n- Mine.\n", True), ("- Mine.\n", False), ("\0Mine.\n", False)]
)
@pytest.mark.parametrize("stopped", [False, True])
def test_an_edit_made_in_the_middle_of_a_group_wins(world, move, mine, moved, stopped):
    def meddle():
        world.write(OLD, mine)
        if stopped:
            stop()

    with suppress(Stopped), at("after", NEW, meddle):
        world.apply(*move)
    world.do(lambda session: None)
    assert "Mine." in world.read(OLD) and FACT not in world.read(OLD)
    with world.workspace() as ws:
        applied = [record.status == "applied" for record in ws.ledger.select("1")]
    assert applied == [NEW in world.files()] * 2 and (applied[0] or not moved)


def test_text_is_not_lost_when_its_new_place_is_overwritten_after_a_stop(world, move):
    with suppress(Stopped), at("after", OLD, stop):
        world.apply(*move)
    world.write(NEW, "Mine.\n")
    world.do(lambda session: None)
    assert "Mine." in world.read(NEW) and FACT in world.read(NEW) + world.read(OLD)


def test_items_are_in_the_proposal_file_before_any_is_applied(world, move):
    with suppress(Stopped), at("before", NEW, stop):
        world.apply(*move)
    assert FACT in world.read("proposals/latest.md").partition("## About to be applied")[2]


def test_a_tick_counts_even_if_the_run_was_stopped_as_the_file_appeared(world):
    with suppress(Stopped), at("after", page := "proposals/2026-W02.md", stop):
        world.apply(add("USER.md", FACT, world.say(FACT)))
    world.write(page, world.read(page).replace("[ ] Approve", "[x] Approve"))
    world.apply()
    assert FACT in world.read("USER.md")
