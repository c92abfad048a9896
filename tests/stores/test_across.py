"""Several stores as one memory."""

import json
import shutil

from world import add, remove, replace

from repaso.proposals.reads import Reader
from repaso.recall import context
from repaso.recall.gathering import Question
from repaso.search.finder import Finder

PLANTS = ["kale", "leek", "bean", "pea", "corn", "beet", "rye", "oat", "fig", "yam"]
LONG = "# Garden\n\n" + "".join(f"- Bed {n} has {plant}.\n" for n, plant in enumerate(PLANTS))


def claude_reads(world, file):
    """A day's work in the shop, in which Claude Code opens that file."""
    stamp = world.now.isoformat()
    common = {"sessionId": stamp, "cwd": "/projects/shop", "timestamp": stamp, "version": "2.1.0"}
    call = {"type": "tool_use", "id": f"t{stamp}", "name": "Read", "input": {"file_path": file}}
    result = {"type": "tool_result", "tool_use_id": call["id"], "content": "The note."}
    records = [
        {"type": "user", "uuid": f"u{stamp}", "parentUuid": None, "message": {"role": "user", "content": "Go on."}},
        {"type": "assistant", "uuid": f"a{stamp}", "parentUuid": f"u{stamp}", "message": {"content": [call]}},
        {"type": "user", "uuid": f"r{stamp}", "parentUuid": f"a{stamp}", "message": {"content": [result]}},
    ]
    transcript = world.home / f".claude/projects/-projects-shop/{world.now:%j}.jsonl"
    transcript.write_text("".join(json.dumps(common | record) + "\n" for record in records))
    world.wait(days=1)


def test_a_new_fact_joins_the_note_that_covers_its_topic_wherever_that_lies(world, claude):
    world.say("Remember that shop releases go out before noon.", project="shop")
    world.say("Remember that blog releases go out with the shop newsletter on Thursdays.", project="blog")
    world.run("daily")
    assert "before noon" in claude.read("project_releases.md") and "blog" not in str(claude.files())
    assert [path for path in world.files() if path.startswith("notes/")] == ["notes/blog-releases-go.md"]


def test_a_model_starts_new_notes_in_the_memory_home_only(world, claude, folder, model):
    codex, kiln, port = (
        folder("codex").adopted(),
        world.say("The kiln is new."),
        world.say("Staging is slow.", project="shop"),
    )
    model.on["weekly"] = lambda shown: {
        "items": [add("notes/staging.md", "- Staging is slow.", port)]
        if shown["project"]
        else [add(claude / "kiln.md", "- The kiln is new.", kiln), add(codex / "MEMORY.md", "- New kiln here.", kiln)]
    }
    world.run("weekly")
    assert "The kiln is new." in world.read("notes/kiln.md") and not claude.read("kiln.md")
    assert "Staging is slow." in claude.read("reference_staging.md") and not world.read("notes/staging.md")
    shown = {one["project"]: str(one["files"]) for one in model.shown("weekly")}
    assert "8443" in shown["shop"] and "8443" not in shown[""]


def test_search_and_recall_reach_every_store(world, folder):
    questions = {
        "claude-code": "staging port",
        "openclaw": "boiler",
        "buddy": "starter",
        "codex": "Podman",
        "plain": "tram",
    }
    folders = {kind: folder(kind).adopted() for kind in questions}
    with world.workspace() as ws:
        for kind, question in questions.items():
            (best, *_) = Finder(ws.db, ws.settings, ws.clock).search(question, within="memory")
            assert best.path.startswith(str(folders[kind].root))
            assert best.path in context.recall(ws, Question(question), 2_000, Reader.COMMAND).files
        assert Finder(ws.db, ws.settings, ws.clock).search("sailing") == []


def test_a_duplicate_in_another_agents_notes_is_found_and_goes_only_by_a_yes(world, folder):
    claw = folder("openclaw").adopted()
    world.write("notes/garden.md", "# Garden\n\n- The tomatoes are watered every evening.\n")
    world.run("weekly")
    (asked,) = world.queue()
    assert (asked.item.action, asked.path) == ("remove", claw / "memory/garden.md")
    world.reject(asked.id)
    assert world.run("weekly").records == {}
    cited = {"file": claw / "memory/garden.md", "quote": "The tomatoes are watered every evening."}
    assert "another store" in world.apply(remove("notes/garden.md", cited["quote"], cited))[0].verdict


def test_agents_that_contradict_each_other_are_settled_by_the_record_or_by_the_person(world, claude, folder, model):
    claw, codex = folder("openclaw").adopted(), folder("codex").adopted()
    claw.write("memory/work.md", "# Work\n\n- Shop releases go out on Mondays.\n- Images are built with Docker.\n")
    model.on["monthly"] = {
        "contradictions": [
            {
                "reason": "They differ.",
                "likelier": {"path": claw / "memory/work.md", "line": "Shop releases go out on Mondays."},
                "other": {"path": claude / "project_releases.md", "line": "Shop releases go out on Thursdays."},
            },
            {
                "reason": "They differ.",
                "likelier": {"path": codex / "MEMORY.md", "line": "Images are built with Podman."},
                "other": {"path": claw / "memory/work.md", "line": "Images are built with Docker."},
            },
        ]
    }
    world.say("Hello.")
    world.run("monthly")
    assert all(text in str(model.shown("monthly")) for text in ("Mondays", "Thursdays", "Podman"))
    assert [record.path for record in world.queue()] == [claude / "project_releases.md", codex / "MEMORY.md"]


def test_the_line_that_gives_way_is_amended_in_its_own_words_and_not_pasted_over(world, claude, model):
    claude.write("MEMORY.md", claude.read("MEMORY.md").replace("when releases go out", "moved to Mondays"))
    likelier = {"path": claude / "MEMORY.md", "line": "[Release day](project_releases.md) — moved to Mondays"}
    other = {"path": claude / "project_releases.md", "line": "Shop releases go out on Thursdays."}
    amended = "- Shop releases go out on Mondays."
    model.on["monthly"] = {
        "contradictions": [{"reason": "?", "likelier": likelier, "other": other, "amended": amended}]
    }
    world.say("Hello.")
    world.run("monthly")
    (record,) = world.queue()
    world.approve(record.id)
    assert claude.read("project_releases.md").endswith(f"\n\n{amended}\n") and str(world.home) not in record.verdict


def test_claudes_notes_fade_by_its_transcripts_from_adoption_on_and_at_first_only_by_a_yes(world, claude):
    world.settings["memory"] = {"fade_days": 3}
    claude.write("old.md", "---\nmetadata:\n  modified: 2020-01-01T00:00:00Z\n---\nThe old till is grey.\n")
    claude_reads(world, claude / "reference_staging.md")
    world.run("monthly")
    before = claude.files()
    for _ in range(4):
        world.say("Something else entirely.", project="blog")
        world.wait(days=1)
    world.run("monthly")
    assert world.queue() == []
    for _ in range(3):
        claude_reads(world, claude / "reference_staging.md")
    world.run("monthly")
    assert {record.path for record in world.queue()} == {claude / "old.md", claude / "project_releases.md"}
    assert claude.files() == before
    world.approve(*(record.id for record in world.queue() if record.path.endswith("old.md")))
    claude_reads(world, claude / "archive/old.md")
    world.run("reflect")
    assert claude.files()["old.md"] == before["old.md"] and "(old.md)" in claude.read("MEMORY.md")


def test_what_another_program_takes_away_is_offered_back(world, folder):
    claw = folder("openclaw")
    claw.write("memory/beds.md", LONG)
    before = claw.adopted().files()
    claw.write("memory/beds.md", "# Garden\n\n- Bed 0 has kale.\n- The shed is new.\n")
    (claw.root / "memory/garden.md").unlink()
    world.run("reflect")
    assert "Bed 9 has yam" in (page := world.read("proposals/latest.md")) and "deleted, not by repaso" in page
    assert world.run("daily").records == {} and len(world.queue()) == 2
    world.approve(*(record.id for record in world.queue()))
    assert claw.files() == before | {"memory/beds.md": (LONG + "- The shed is new.\n").encode()}


def test_a_whole_folder_that_is_wiped_is_one_decision(world, folder):
    claude = folder("claude-code")
    for number in range(4):
        claude.write(f"till-{number}.md", f"Till {number} is grey.\n")
    before = claude.adopted().files()
    shutil.rmtree(claude.root)
    world.run("reflect")
    world.approve(world.queue()[0].id)
    assert claude.files() == before


def test_a_move_a_rewording_and_repasos_own_work_are_no_loss(world, folder):
    vault = folder("plain")
    vault.write("beds.md", LONG)
    vault.adopted().write("beds.md", LONG.replace("has", "now has"))
    (vault.root / "places/Kyoto.md").rename(vault.root / "Kioto.md")
    said = world.say("The bus is line 500.")
    (record,) = world.apply(replace(vault / "places/Porto.md", "The tram is number 1.", said["quote"], said))
    world.run("reflect")
    assert record.status == "applied" and world.queue() == []
