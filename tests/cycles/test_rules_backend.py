"""What runs with no model, and the change from one backend to the other."""

from datetime import timedelta

import pytest
from cycles.biography import fact, reads
from cycles.bulk import work_for
from cycles.life import links, snapshot, talk, within_three_links
from cycles.reader import Reader, Said, filed, messages

from repaso.demo.script import Turn

OLD = "---\ncreated: 2026-01-01\nlast_accessed: 2026-01-01\naccess_count: {}\n---\n# Old\n\n- A line.\n"


def agent_reads(world, path="MEMORY.md"):
    talk(world, world.now, "shop", Turn(person="Carry on."), reads(path))
    world.wait(hours=1)


@pytest.mark.parametrize(
    ("remember", "fact", "dated", "from_now_on", "wish"),
    [
        ("Remember that", "The certificate expired yesterday.", "expired on 2026-01-04.", "From now on,", "Be brief."),
        ("Recuerda que", "El certificado caducó ayer.", "caducó el 2026-01-04.", "A partir de ahora,", "Sé breve."),
    ],
)
def test_explicit_statements_reach_the_journal_notes_and_queue(world, remember, fact, dated, from_now_on, wish):
    world.say(f"{remember} {fact.lower()}")
    world.say(f"{from_now_on} {wish.lower()}")
    world.run("daily")
    (note,) = (text for path, text in snapshot(world).items() if path.startswith("notes/"))
    assert dated in note and dated in world.read("journal/2026-01-05.md")
    assert [record.text for record in world.queue()] == [f"- {wish} (told)"]


def test_links_usage_working_memory_decay_and_folding_need_no_model(world):
    world.say("Remember that the staging database backup runs on the host pluto every night.")
    world.run("daily")
    world.say("Remember that Marta tests restoring a staging database backup before each quarterly audit.")
    world.run("daily")
    used, unused = sorted(path for path in world.files() if path.startswith("notes/"))
    assert links(snapshot(world), used) == [unused]
    work_for(world, 215)
    agent_reads(world, used)
    world.run("monthly")
    files = snapshot(world)
    assert "access_count: 1" in files[used] and used in links(files, "MEMORY.md")
    assert unused not in files and links(files, used) == [f"archive/{unused}"]
    assert "archive/journal/2026-01-31.md" in within_three_links(files) and "journal/2026-02-01.md" in files
    assert "pluto" in files["journal/months/2026-01.md"] and "Active in" not in files["journal/months/2026-01.md"]


@pytest.mark.parametrize(("days", "reads", "fades"), [(28, 4, False), (29, 4, True), (29, 5, False)])
def test_a_note_fades_after_thirty_active_days_with_fewer_than_five_reads(world, days, reads, fades):
    world.write("notes/old.md", OLD.format(reads))
    work_for(world, days)
    agent_reads(world)
    world.run("monthly")
    assert ("archive/notes/old.md" in world.files()) == fades


def test_nothing_fades_while_no_agents_reads_can_be_seen(world):
    world.write("notes/old.md", OLD.format(0))
    agent_reads(world)
    work_for(world, 40)  # with another agent, whose transcripts show no reads
    world.run("monthly")
    assert "notes/old.md" in world.files()
    agent_reads(world)
    world.run("monthly")
    assert "notes/old.md" not in world.files()


def test_a_note_with_no_dates_ages_from_when_it_was_first_seen(world):
    work_for(world, 40)
    world.write("notes/new.md", "# New\n\n- A line.\n")
    agent_reads(world)
    world.run("monthly")
    assert world.read("notes/new.md") == "# New\n\n- A line.\n"


def test_working_memory_keeps_the_notes_last_used_and_the_persons_own_lines(world):
    own = "# Mine\n\nCall the bank.\n\n- [[by-name]] is about names\n"
    world.write("MEMORY.md", own)
    world.write("notes/by-name.md", "# By name\n\n- A line.\n")
    for number in range(150):
        day = (world.now - timedelta(number)).date()
        world.write(f"notes/n{number}.md", f"---\ncreated: {day}\n---\n# Note {number}\n\n- A line.\n")
    world.run("daily")
    files = snapshot(world)
    direct = links(files, "MEMORY.md")
    assert files["MEMORY.md"].startswith(own) and 90 <= files["MEMORY.md"].count("\n") <= 100
    assert "notes/n0.md" in direct and "notes/n149.md" in within_three_links(files) - set(direct)
    assert "by-name" not in files["notes/index.md"]
    world.run("daily")
    assert snapshot(world) == files


def test_a_model_chosen_later_learns_from_the_same_conversations(world):
    port = "Remember that staging listens on port 5433."
    world.say(f"{port} Por cierto, Marta lleva las facturas.")
    world.run("monthly")
    model = world.use_model()
    reader = Reader(model)
    reader.learn(
        Said(port, text="Staging is on port 5433.", daily=filed("notes/hosts.md", "Staging listens on port 5433."))
    )
    reader.learn(fact("Marta lleva las facturas.", "notes/marta-muñoz.md"))
    world.run("weekly")
    assert [len(messages(shown)) for task in ("reflect", "weekly") for shown in model.shown(task)] == [1, 1]
    assert "Marta lleva las facturas." in world.read("notes/marta-muñoz.md")
    assert world.read("journal/2026-01-05.md").count("5433") == 1 and world.read("notes/hosts.md") == ""


def test_the_rules_leave_alone_what_a_model_has_read(world, tell):
    tell(Said("Remember that staging listens on port 5433.", daily=filed("notes/hosts.md", "Port 5433 is for tests.")))
    world.run("daily")
    files, world.model = world.files(), None
    assert not world.run("daily").records and world.files() == files
