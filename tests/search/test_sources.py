"""What is searched and what is not, and what a hit says of its source."""

import os
from datetime import date

from world import add

from repaso.conversations.message import conversation_id

NOTE = "---\nupdated: 2025-11-03\n---\n# Deploys\n\nHi.\n\n## When\n\n- On Fridays.\n- Never in August.\n"
TOKEN = "ghp_" + "a1B2c3D4e5F6" * 3


def names(hits):
    return sorted(os.path.basename(hit.path) for hit in hits)  # noqa: PTH119


def test_a_passage_has_its_place_and_date(world, find):
    world.write("notes/deploys.md", NOTE.replace("\n", "\r\n"))
    (hit,) = find("friday")
    assert (hit.kind, hit.path, hit.line) == ("file", str(world.memory / "notes/deploys.md"), 10)
    assert (hit.section, hit.day) == ("When", date(2025, 11, 3))
    assert hit.text == "- On Fridays.\n- Never in August."


def test_a_message_has_its_local_day_and_its_project(world, hear, find):
    world.settings = {"schedule": {"timezone": "Pacific/Honolulu"}}
    hear("Zebra.", project="/projects/shop")
    (hit,) = find("zebra", until=date(2026, 1, 4))
    assert (hit.kind, hit.day, hit.project, hit.message.speaker) == ("message", date(2026, 1, 4), "shop", "human")
    assert find("zebra", since=date(2026, 1, 5)) == []


def test_each_area_has_its_files(world, hear, project, find):
    memory = ["USER.md", "notes/a.md", "archive/notes/b.md", "journal/2026-01-02.md", "user/c.md"]
    for path in [*memory, "projects/shop.md", "proposals/2026-W01.md", "notes/.hidden/d.md", "notes/index.md"]:
        world.write(path, "Zebra.\n")
    for path in ["AGENTS.md", "docs/architecture/decisions/0001-x.md", "docs/adr/template.md", "README.md"]:
        project(path, "Zebra.\n")
    hear("Zebra.")
    assert names(find("zebra", within="memory")) == ["2026-01-02.md", "USER.md", "a.md", "b.md", "c.md"]
    assert names(find("zebra", within="wiki")) == ["0001-x.md", "AGENTS.md", "shop.md"]
    assert names(find("zebra", project="shop")) == names(find("zebra", within="wiki"))
    assert [hit.kind for hit in find("zebra", within="conversations")] == ["message"]
    assert len(find("zebra")) == 9 and len(find("zebra", 3)) == 3


def test_a_decision_record_is_to_search_what_it_is_to_the_wiki(project, find):
    records = ["docs/decision-log/madr-001-a.md", "documentación/decisiones/2-b.md", "content/adr/0000-c.md"]
    for path in [*records, "docs/decision-log/0000-template.md", "docs/decision-log/0003-chart.svg"]:
        project(path, "Zebra.\n")
    assert names(find("zebra")) == ["0000-c.md", "2-b.md", "madr-001-a.md"]


def test_a_journal_line_goes_with_its_message(world, find):
    world.say("Remember that the zebra is called Rita.", project="zoo")
    world.say("Remember that lunch is at one.")
    world.run("reflect")
    (line,) = find("zebra", within="memory", project="zoo", agent="plain", since=date(2026, 1, 5))
    assert "lunch" not in line.text
    assert find("zebra", agent="codex") == find("zebra", project="shop") == []

    (said,) = find("zebra", within="conversations")
    world.settings = {"conversations": {"exclude_conversations": [said.message.conversation]}}
    assert find("zebra") == []


def test_an_exclusion_counts_at_once_and_for_the_projects_files_too(world, hear, project, find):
    project("AGENTS.md", "Zebra.\n")
    world.write("projects/shop.md", "Zebra.\n")
    hear("Zebra.", project=str(project.root))
    hear("Zebra.", conversation="diary")
    assert len(find("zebra")) == 4
    excluded = {"exclude_projects": [project.root], "exclude_conversations": [conversation_id("plain", "diary")]}
    world.settings = {"conversations": excluded}
    assert find("zebra") == []


def test_a_withdrawn_message_is_no_hit_and_lends_no_words(hear, db, texts):
    hear("Use the zebra.", "All right.", conversation="one")
    assert len(texts("zebra")) == 2
    db.execute("UPDATE messages SET withdrawn = 1 WHERE text LIKE '%zebra%'")
    assert texts("zebra") == []


def test_a_secret_in_a_file_is_in_no_hit_and_not_in_the_index(world, find):
    key = "-----BEGIN PRIVATE KEY-----\n" + "MIIEvQIBADANBgkqhkiG9w0BAQEFAASC\n" * 3 + "-----END PRIVATE KEY-----"
    world.write("notes/keys.md", f"The zebra token is {TOKEN}\n\n{key}\n\n## Later\n\nGiraffe.\n")
    (hit,) = find("zebra")
    assert TOKEN not in hit.text and "MIIE" not in hit.text
    assert find("giraffe")[0].line == 11
    stored = b"".join(file.read_bytes() for file in world.home.glob(".local/share/repaso/search*"))
    assert b"zebra" in stored and TOKEN[4:].lower().encode() not in stored.lower()


def test_unusable_project_files_are_passed_over(world, hear, project, find):
    (world.home / "private.md").write_text("Zebra.\n")
    (project.root / "AGENTS.md").symlink_to(world.home / "private.md")
    project("docs/adr/0001-huge.md", "Zebra.\n" * 400_000)
    project("docs/adr/0002-binary.md", "Zebra.\0")
    project("docs/adr/0003-fine.md", "---\ndate: [\n---\nZebra.\n")
    os.mkfifo(project.root / "docs/adr/0004-pipe.md")
    hear("Hello.", project="/nowhere/at/all")
    assert names(find("zebra")) == ["0003-fine.md"]


def test_a_search_changes_neither_memory_nor_the_archive(world, db, find):
    world.apply(add("notes/zoo.md", "- The zebra is called Rita.", world.say("The zebra is called Rita.")))
    world.say("Another zebra.", project="new")
    before = world.files(), list(db.iterdump())
    assert len(find("zebra")) == 3
    assert (world.files(), list(db.iterdump())) == before
