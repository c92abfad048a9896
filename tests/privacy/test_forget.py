"""`forget` leaves no byte of the text, takes nothing else, and the text does not come back."""

import json
import sqlite3
from contextlib import closing

import pytest
import structlog
from privacy.traces import STATE, forget, search, traces
from snapshots import once
from world import add

from repaso.errors import RepasoError, UsageError
from repaso.forgetting import purge, tables
from repaso.forgetting.due import UNFINISHED
from repaso.forgetting.findings import hash_of
from repaso.memory.store import Store
from repaso.reports.status import status
from repaso.search.shortlists import TypedIndex

SECRET = "The shed key is under the quokka statue."
OTHER = "The shed roof was mended in May."
NOTE = "notes/shed.md"


def entries(shown):
    said = [message for part in shown["conversations"] for message in part["messages"]]
    quoted = ({"message": message["id"], "quote": message["text"]} for message in said)
    return {"entries": [{"kind": "fact", "text": cited["quote"], "evidence": [cited]} for cited in quoted]}


def problems(world):
    with world.workspace() as ws:
        return status(ws).problems


@pytest.fixture
@once
def lived(world, model):
    """The word stands in a note, the journal, the queue, the log, saved replies, the archive and every index."""
    model.on["reflect"] = entries
    secret, other = world.say(SECRET), world.say(OTHER)
    rule = world.say("Always greet my quokka first.")
    model.on["weekly"] = {
        "items": [
            add(NOTE, f"- {SECRET}", secret),
            add(NOTE, f"- {OTHER}", other),
            add("notes/quokka-care.md", "- Greet the quokka first.", rule),
            add("AGENTS.md", "- Always greet my quokka first.", rule),
            add("notes/made-up.md", "- The quokka is 7.", {"message": other["message"], "quote": "quokka is 7"}),
        ]
    }
    records = list(world.run("weekly").records.values())
    del model.on["weekly"]
    with world.workspace() as ws:
        TypedIndex(ws.db)
        structlog.get_logger().warning("refused", problem=SECRET)
    assert search(world, "quokka") and world.queue()
    places = {"messages", "items", "replies", "versions", "typed_words_data", "file_words_data", f"{STATE}/search-1.db"}
    places.add(f"{STATE}/logs/repaso.jsonl")
    files = {NOTE, "journal/2026-01-05.md", "proposals/2026-W02.md", "notes/quokka-care.md"}
    assert places | {f"agent-memory/{file}" for file in files} <= set(traces(world, "quokka"))
    return records


def test_no_byte_is_left_and_all_else_stays(world, lived):
    # While another connection is open, closing one does not remove the write-ahead log.
    with closing(sqlite3.connect(world.home / STATE / "repaso.db")) as idle:
        idle.execute("SELECT count(*) FROM messages").fetchall()
        assert not forget(world, "Quokka").warnings
        assert (world.home / STATE / "repaso.db-wal").exists() and traces(world, "quokka") == []
    assert (
        OTHER in world.read(NOTE)
        and "shed key" not in world.read(NOTE)
        and OTHER in world.read("journal/2026-01-05.md")
    )
    assert not world.queue() and not search(world, "quokka") and search(world, "roof")
    assert world.git("status", "--porcelain") == "" and "quokka" not in world.git("log", "-1", "--format=%B")
    assert "forgotten" not in world.read("proposals/latest.md")


def test_it_is_not_learned_again_however_it_comes(world, model, lived):
    forget(world, "quokka")
    model.requests.clear()
    said = world.say("Remember that the QUOKKA statue is green.")
    model.on["weekly"] = {"items": [add(NOTE, "- The quokka statue is green.", said)]}
    world.run("weekly"), world.run("monthly")
    (applied,) = world.apply(add(NOTE, "- The quokka statue is green.", said))
    assert applied.status == "rejected" and "green" not in world.read(NOTE)
    assert model.requests and not any("quokka" in request.text.lower() for request in model.requests)
    assert traces(world, "quokka") == []


def test_undo_still_works_and_brings_nothing_back(world, lived):
    forget(world, "quokka")
    world.undo(next(record.id for record in lived if record.path == NOTE and OTHER in record.item.proposed))
    assert OTHER not in world.read(NOTE) and traces(world, "quokka") == []


@pytest.mark.parametrize("step", ["notes.write", "notes.commit", "rewrite_all", "drop_index", "tables.compact"])
def test_an_interrupted_forget_is_finished_by_the_next_run(world, lived, monkeypatch, step):
    def stop(*arguments):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(f"{purge.__name__}.{step}", stop)
        forget(world, "quokka")
    assert UNFINISHED in problems(world)
    world.run("reflect")
    assert traces(world, "quokka") == [] and OTHER in world.read(NOTE) and world.git("status", "--porcelain") == ""
    assert UNFINISHED not in problems(world)


def test_a_reader_in_the_way_is_reported_and_the_next_run_goes_on(world, lived, monkeypatch):
    def impatient(db, compact=tables.compact):
        db.execute("PRAGMA busy_timeout = 0")
        return compact(db)

    monkeypatch.setattr(tables, "compact", impatient)
    with closing(sqlite3.connect(world.home / STATE / "repaso.db")) as reader:
        reader.execute("BEGIN").execute("SELECT count(*) FROM messages").fetchall()
        assert purge.BUSY in forget(world, "quokka").warnings[0]
        reader.rollback()
        assert not world.run("reflect").warnings and traces(world, "quokka") == []


def test_a_paused_cycle_asks_anew_without_it(world):
    world.settings = {"model": {"backend": "handoff"}}
    world.say(SECRET)
    assert "quokka" in world.run("reflect").waiting[0].request.read_text()
    forget(world, "quokka")
    (files,) = world.run("reflect").waiting
    assert "[forgotten] statue" in files.request.read_text() and traces(world, "quokka") == []
    files.reply.write_text(json.dumps({"entries": []}))
    assert world.run("reflect").exit_status == 0


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("\ufeff# A\r\n\r\n- One\r\n- A quokka\r\n  - below it\r\n- Two", "\ufeff# A\r\n\r\n- One\r\n- Two"),
        ("# A\n\nOne here. The quokka\nsleeps. Two here.\n", "# A\n\nOne here. Two here.\n"),
        ("# A\n\n## Quokka diet\n\n- Leaves\n", "# A\n\n## [forgotten] diet\n\n- Leaves\n"),
        ("---\ntags: [quokka, pets]\n---\n- One\n", "---\ntags: [forgotten, pets]\n---\n- One\n"),
        ("| a | b |\n|---|---|\n| quokka | 1 |\n| cat | 2 |\n", "| a | b |\n|---|---|\n| cat | 2 |\n"),
        ("Run:\n\n```\nls\nssh quokka\npwd\n```\n", "Run:\n\n```\nls\npwd\n```\n"),
        ("# A\r\r- One\r- A quokka\r- Two\r", "# A\r\r- One\r- Two\r"),
        ("- Quokkas are small.\n", "- Quokkas are small.\n"),
    ],
)
def test_the_statement_goes_and_every_other_byte_stays(world, before, after):
    world.write(NOTE, before)
    forget(world, "quokka")
    assert world.read(NOTE) == after


def test_a_note_that_is_named_after_it_keeps_the_rest_under_a_new_name(world):
    world.write("notes/quokka.md", "# Pets\n\n- The cat eats at six.\n")
    forget(world, "quokka")
    (name,) = (path for path in world.files() if path.startswith("notes/forgotten-"))
    assert "The cat eats at six." in world.read(name) and name[6:] in world.read("notes/index.md")
    assert traces(world, "quokka") == []


@pytest.mark.parametrize("text", ["", " ", "...", "a", "the", "de la", "notes", "decision", "forgotten"])
def test_a_text_that_would_take_much_else_is_refused(text):
    with pytest.raises(UsageError, match="too short or too common"):
        hash_of(text)


@pytest.mark.parametrize("text", ["human", "2026", "weekly", "applied", "add", "working", "note"])
def test_a_word_that_repaso_uses_itself_breaks_nothing(world, text):
    world.say("Remember that the roof is red."), world.say("From now on, answer in haiku.")
    world.run("weekly")
    forget(world, text)
    world.say("Remember that the gate is blue.")
    assert not world.run("weekly").problems
    world.approve(world.queue()[0].id)
    memory = b"".join(world.files().values())
    assert b"roof is red" in memory and b"gate is blue" in memory and "haiku" in world.read("AGENTS.md")


def test_undo_says_why_it_brings_nothing_back(world):
    (record,) = world.apply(add(NOTE, f"- {SECRET}", world.say(SECRET)))
    forget(world, "quokka")
    with world.workspace() as ws:
        (forgetting,) = ws.log.select("kind = 'forget'")
    for id, why in ((record.cycle, "you had its text forgotten"), (forgetting.id, "gone for good")):
        with pytest.raises(RepasoError, match=why):
            world.undo(id)


def test_the_notes_that_a_restore_set_aside_lose_it_too(world):
    world.apply(add(NOTE, f"- {SECRET}", world.say(SECRET)))
    aside = world.home / STATE / "set-aside/2026-01-04-a/memory"
    for name in (NOTE, "user/diary.md", "proposals/2026-W01.md"):
        (aside / name).parent.mkdir(parents=True)
        (aside / name).write_text(f"- {SECRET}\n- {OTHER}\n")
    forget(world, "quokka")
    assert (aside / NOTE).read_text() == f"- {OTHER}\n"
    assert "quokka" not in (aside / "proposals/2026-W01.md").read_text()
    assert SECRET in (aside / "user/diary.md").read_text()


def test_an_edit_that_is_saved_just_before_a_note_is_purged_is_kept(world, monkeypatch):
    world.apply(add(NOTE, f"- {SECRET}\n- {OTHER}", world.say(f"{SECRET} {OTHER}")))
    write = Store.write

    def edited_first(store, path, *arguments, **options):
        if path == NOTE:
            monkeypatch.setattr(Store, "write", write)
            world.write(NOTE, world.read(NOTE) + "- Mine.\n")
        write(store, path, *arguments, **options)

    monkeypatch.setattr(Store, "write", edited_first)
    forget(world, "quokka")
    world.run("daily")
    assert "- Mine." in world.read(NOTE) and "quokka" not in world.read(NOTE)
