"""What is written in an adopted project, and what never is."""

import pytest
from cycles.reader import Reader, Said
from world import add, remove, replace

from repaso.memory.layouts import detect
from repaso.search.documents import project_documents

GUIDE = "# Shop\n\n## Testing\n\n- Run `make test`.\n\n## Style\n\n- Use tabs.\n"
RULE = "Run `make lint` before every commit."
OLD = "# 7. Use Redis for jobs\n\nDate: 2024-03-01\n\n## Status\n\nAccepted\n\n## Decision\n\nJobs wait in Redis.\n"
CHOICE = "We keep jobs in Postgres, as it needs no second server. Kafka is too heavy."
RECORD = "# Keep jobs in Postgres\n\nWe keep jobs in Postgres, as it needs no second server."
DECIDED = {
    "title": "Keep jobs in Postgres",
    "decision": "We keep jobs in Postgres, as it needs no second server.",
    "alternatives": ["Kafka is too heavy."],
}


def entry(model, said, kind="fact"):
    model.on["reflect"] = {"entries": [{"kind": kind, "text": said["quote"], "salience": 3, "evidence": [said]}]}


@pytest.mark.parametrize(
    ("files", "layout"),
    [
        ([".claude/settings.json"], "project"),
        ([".git/HEAD", "README.md"], "project"),
        ([".git/HEAD", "README.md", "NOTES.md", "app/main.c", "app/util.c"], "project"),
        ([".git/HEAD", "README.md", "trips/kyoto.md", "trips/porto.md", "trips/map.png"], "plain"),
        ([".obsidian/app.json", "CLAUDE.md", "kyoto.md"], "plain"),
        (["CLAUDE.md", ".claude/settings.json", "kyoto.md", "trips/porto.md"], "plain"),
        ([".git/HEAD", "kyoto.md", "img/1.png", "img/2.png"], "plain"),
        ([".git/HEAD", "CLAUDE.md", "kyoto.md", "trips/porto.md"], "project"),
        (["AGENTS.md", "docs/install.md", "docs/use.md"], "project"),
        (["README.md", "main.py"], "project"),
        ([".obsidian/app.json", "package.json", "src/app.ts", "README.md"], "project"),
        ([".obsidian/app.json", "package.json", "kyoto.md", "porto.md"], "plain"),
        (["SOUL.md", "memory/alloc.c", "Makefile"], "project"),
        (["SOUL.md", "memory/2026-01-05.md", "package.json"], "openclaw"),
        (["agent_brain/__init__.py", "pyproject.toml"], "project"),
        (["memory_summary.md", "package.json"], "project"),
    ],
)
def test_a_project_is_told_from_a_folder_of_notes(home, files, layout):
    for name in files:
        (home / "it" / name).parent.mkdir(parents=True, exist_ok=True)
        (home / "it" / name).write_text("")
    assert detect(home / "it") == layout


def test_an_instruction_is_written_bare_left_uncommitted_and_can_be_undone(world, model, repository):
    shop = repository({"AGENTS.md": GUIDE.replace("\n", "\r\n")}).adopt()
    entry(model, said := shop.say(RULE, below="src/api"))
    model.on["daily"] = {"items": [add("~/shop/AGENTS.md", f"- {RULE}", said, section="Testing")]}
    outcome = world.run("daily")
    assert model.shown("daily")[0]["wiki"] == {"instructions": "~/shop/AGENTS.md", "records": []}
    assert shop.read("AGENTS.md") == GUIDE.replace("test`.\n", f"test`.\n- {RULE}\n").replace("\n", "\r\n")
    assert shop.changed() == [" M AGENTS.md"]
    world.undo(outcome.cycles[-1].id)
    assert shop.changed() == []


@pytest.mark.parametrize(
    ("files", "link", "aimed", "written"),
    [
        ({}, None, "CLAUDE.md", "?? AGENTS.md"),
        ({"CLAUDE.md": GUIDE}, None, "AGENTS.md", " M CLAUDE.md"),
        ({"AGENTS.md": GUIDE, "CLAUDE.md": "@AGENTS.md\n"}, None, "CLAUDE.md", " M AGENTS.md"),
        ({"AGENTS.md": GUIDE}, ("CLAUDE.md", "AGENTS.md"), "CLAUDE.md", " M AGENTS.md"),
        ({"docs/agents.md": GUIDE}, ("AGENTS.md", "docs/agents.md"), "AGENTS.md", " M docs/agents.md"),
    ],
)
def test_it_goes_to_the_file_that_agents_load(world, repository, files, link, aimed, written):
    shop = repository(files)
    if link:
        (shop.root / link[0]).symlink_to(link[1])
        shop.commit()
    (record,) = world.apply(add(shop.adopt().path(aimed), f"- {RULE}", shop.say(RULE)))
    assert shop.changed() == [written] and shop.read(written[3:]).endswith(f"- {RULE}\n")
    world.undo(record.id)
    assert shop.changed() == []


def test_two_separate_files_each_get_it_where_both_agents_work(world, model, repository, db):
    shop = repository({"AGENTS.md": GUIDE, "CLAUDE.md": "# Claude\n\n- Be brief.\n"}).adopt()
    db.execute("UPDATE messages SET agent = 'claude-code' WHERE id = ?", [shop.say("Hello there.")["message"]])
    entry(model, said := shop.say(RULE))
    model.on["daily"] = {"items": [add("~/shop/CLAUDE.md", f"- {RULE}", said)]}
    world.run("daily")
    assert all(shop.read(name).endswith(f"## Conventions\n\n- {RULE}\n") for name in ("AGENTS.md", "CLAUDE.md"))


def test_generated_blocks_are_left_alone(world, repository):
    block = "<!-- BEGIN:tool -->\n## Testing\n\n- Run the tool.\n<!-- END:tool -->\n"
    shop = repository({"AGENTS.md": block}).adopt()
    said, path = shop.say(RULE), shop.path("AGENTS.md")
    records = world.apply(replace(path, "Run the tool.", RULE, said), add(path, f"- {RULE}", said, section="Testing"))
    assert [record.status for record in records] == ["rejected", "applied"]
    assert shop.read("AGENTS.md") == f"{block}\n## Testing\n\n- {RULE}\n"


@pytest.mark.parametrize("name", ["README.md", "main.py", "src/AGENTS.md", "docs/guide.md", ".github/notes.md"])
def test_nothing_else_in_it_is_written(world, repository, name):
    shop = repository({"README.md": "# Shop\n"}).adopt()
    (record,) = world.apply(add(shop.path(name), f"- {RULE}", shop.say(RULE)))
    assert "only the instruction file" in record.verdict and shop.changed() == []


@pytest.mark.parametrize("name", ["AGENTS.md", "agents.md", "CLAUDE.md"])
def test_an_instruction_file_in_lower_case_is_refused_with_the_fix(world, repository, name):
    shop = repository({"agents.md": GUIDE}).adopt()
    (record,) = world.apply(add(shop.path(name), f"- {RULE}", shop.say(RULE)))
    assert record.verdict == "Agents look for AGENTS.md, and may miss agents.md. Rename it with git mv."
    assert shop.changed() == []


def test_until_it_is_adopted_its_knowledge_stays_on_its_card(world, model, repository):
    shop = repository({"AGENTS.md": GUIDE})
    entry(model, said := shop.say(CHOICE), "decision")
    model.on["daily"] = {
        "items": [add(shop.path("AGENTS.md"), "- Kafka is too heavy.", said)],
        "decisions": [{**DECIDED, "evidence": [said]}],
    }
    world.run("weekly")
    assert "wiki" not in model.shown("daily")[0] and shop.changed() == []
    assert f"## Decisions\n\n- {DECIDED['decision']}\n" in world.read("projects/shop.md")


@pytest.mark.parametrize(
    "text",
    [
        "Mail ops@shop.example.org before a release.",
        "Staging is at 10.0.4.12.",
        "The data is in /home/ana/dumps.",
        "Ask Marta before a release.",
        "Ship the samples to 42 Larch Avenue.",
        "Releases need Xiadani on hand.",
        "The build server costs $400 a month.",
        "No releases on my wife's birthday.",
    ],
)
def test_nothing_personal_goes_in(world, repository, text):
    shop = repository({"AGENTS.md": GUIDE}).adopt()
    world.write("USER.md", "# About me\n\n- **Name:** Xiadani Cruz\n")
    said = shop.say(text)
    records = world.apply(
        add(shop.path("AGENTS.md"), f"- {text}", said), add(shop.path("docs/adr/x.md"), f"# Releases\n\n{text}", said)
    )
    assert [record.verdict.partition(",")[0] for record in records] == ["A project's files are public"] * 2
    assert shop.changed() == []


def test_what_may_not_be_public_is_kept_on_the_card(world, model, repository):
    shop = repository({"AGENTS.md": GUIDE}).adopt()
    entry(model, said := shop.say("Ask Marta before a release. We host on Fly, as it costs 30 euros."))
    model.on["daily"] = {
        "items": [add("~/shop/AGENTS.md", "- Ask Marta before a release.", said)],
        "decisions": [
            {"title": "Host on Fly", "decision": "We host on Fly, as it costs 30 euros.", "evidence": [said]}
        ],
    }
    world.run("daily")
    assert shop.changed() == [] and all(word in world.read("projects/shop.md") for word in ("Marta", "30 euros"))


def test_it_takes_only_the_persons_words_in_that_project(world, repository):
    shop, other = repository(name="ana/shop").adopt(), repository(name="work/shop")
    path = shop.path("AGENTS.md")
    world.write("USER.md", f"- {RULE}\n")
    world.write("notes/lint.md", f"---\nproject: mill\n---\n- {RULE}\n")
    records = world.apply(
        add(path, RULE, shop.say(RULE, role="assistant"), shop.say(RULE, role="assistant")),
        add(path, RULE, other.say(RULE)),
        add(path, RULE, {"file": "USER.md", "quote": RULE}),
        add(path, RULE, {"file": "notes/lint.md", "quote": RULE}),
    )
    for record, why in zip(records, ("inferred", "project work-shop", "about you", "project mill"), strict=True):
        assert why in record.verdict
    assert shop.changed() == []


def test_a_first_record_is_in_nygards_form(world, model, repository):
    shop = repository().adopt()
    entry(model, said := shop.say(CHOICE), "decision")
    model.on["daily"] = {"items": [], "decisions": [{**DECIDED, "evidence": [said]}]}
    world.wait(days=3)
    world.run("daily")
    assert shop.read("docs/adr/0001-keep-jobs-in-postgres.md") == (
        "# 1. Keep jobs in Postgres\n\nDate: 2026-01-05\n\n## Status\n\nProposed\n\n"
        "## Context\n\nNot discussed yet.\n\n"
        f"## Decision\n\n{DECIDED['decision']}\n\n## Rejected alternatives\n\n- Kafka is too heavy.\n\n"
        "## Consequences\n\nNot discussed yet.\n"
    )
    (again,) = world.apply(add(shop.path("docs/adr/again.md"), RECORD, shop.say(CHOICE)))
    assert again.known and len(shop.changed()) == 1


def test_a_madr_outcome_names_the_choice_once_and_a_deleted_record_stays_gone(world, repository):
    shop = repository({"docs/decisions/0001-go.md": "# Use Go\n\n## Decision Outcome\n\nGo.\n"}).adopt()
    proposal = add(shop.path("docs/decisions"), RECORD, shop.say(CHOICE))
    (record,) = world.apply(proposal)
    assert shop.read(record.path).endswith('Chosen option: "Keep jobs in Postgres", as it needs no second server.\n')
    (shop.root / record.path).unlink()
    (again,) = world.apply(proposal)
    assert again.verdict.startswith("You took out this") and shop.changed() == []


def test_code_numbers_the_records_that_pass_and_lists_them(world, repository):
    index = "# Decisions\n\n- [7. Use Redis for jobs](0007-redis.md)\n"
    shop = repository({"doc/decisions/0007-redis.md": OLD, "doc/decisions/README.md": index}).adopt()
    said = shop.say(CHOICE)
    records = world.apply(
        add(shop.path("docs/adr/0001-a.md"), "# Keep 9 jobs\n\nWe keep jobs.", said),
        add(shop.path("docs/adr/0001-b.md"), RECORD, said),
        add(shop.path("doc/decisions"), "# No Kafka\n\nKafka is too heavy.", said),
    )
    names = ["0008-keep-jobs-in-postgres.md", "0009-no-kafka.md"]
    assert [record.path for record in records[1:]] == [shop.path(f"doc/decisions/{name}") for name in names]
    assert shop.read("doc/decisions/README.md").endswith(f"({names[0]})\n- [9. No Kafka]({names[1]})\n")
    world.undo(records[0].cycle)
    assert shop.changed() == []


def test_an_accepted_record_is_superseded_and_never_rewritten(world, repository):
    shop = repository({"docs/adr/0007-redis.md": OLD}).adopt()
    old, said, new = shop.path("docs/adr/0007-redis.md"), shop.say(CHOICE), "docs/adr/0008-keep-jobs-in-postgres.md"
    records = world.apply(
        replace(old, "Jobs wait in Redis.", "Jobs wait in Postgres.", said),
        add(old, "Kafka is too heavy.", said),
        remove(old, "Jobs wait in Redis.", said),
        replace(old, "Accepted", "Kafka", said),
        add(shop.path("docs/adr/new.md"), f"{RECORD}\n\nSupersedes ADR 3", said),
        add(shop.path("docs/adr/new.md"), f"{RECORD}\n\nSupersedes ADR 7", said),
    )
    assert [record.status for record in records] == ["rejected"] * 5 + ["applied"]
    assert "Proposed\n\nSupersedes [7. Use Redis for jobs](0007-redis.md)\n" in shop.read(new)
    world.run("daily")
    assert shop.read(old) == OLD

    shop.write(new, shop.read(new).replace("Proposed", "Accepted"))
    world.run("daily")
    by = "Superseded by [8. Keep jobs in Postgres](0008-keep-jobs-in-postgres.md)"
    assert shop.read(old) == OLD.replace("Accepted", by)
    assert world.run("daily").records == {}


def test_it_waits_for_a_rebase(world, repository):
    shop = repository({"AGENTS.md": GUIDE}).adopt()
    (shop.root / ".git/rebase-merge").mkdir()
    (record,) = world.apply(add(shop.path("AGENTS.md"), f"- {RULE}", shop.say(RULE)))
    assert record.status == "deferred" and shop.read("AGENTS.md") == GUIDE
    (shop.root / ".git/rebase-merge").rmdir()
    world.run("reflect")
    assert RULE in shop.read("AGENTS.md")


def test_it_commits_its_own_files_only_if_the_settings_say_so(world, repository):
    shop = repository({"AGENTS.md": GUIDE}).adopt()
    world.settings["projects"] = {"commit": True}
    shop.write("main.py", "staged = True\n")
    shop.git("add", "main.py")
    said = shop.say(f"{RULE} {CHOICE}")
    world.apply(add(shop.path("AGENTS.md"), f"- {RULE}", said), add(shop.path("docs/adr"), RECORD, said))
    assert shop.changed() == ["M  main.py"] and shop.git("log", "-1", "--format=%an: %s") == "repaso: apply: 2 files\n"

    shop.git("checkout", "--detach")
    world.apply(add(shop.path("AGENTS.md"), "- Kafka is too heavy.", said))
    assert shop.changed() == [" M AGENTS.md", "M  main.py"]


def test_search_finds_the_files_under_their_own_names(world, repository):
    shop = repository({"CLAUDE.md": GUIDE, ".adr-dir": "why\n", "why/0007-redis.md": OLD})
    found = {document.path for document in project_documents({str(shop.root): "shop"})}
    assert found == {shop.path("CLAUDE.md"), shop.path("why/0007-redis.md")}


def test_a_worktree_or_a_package_may_be_what_is_adopted(world, repository):
    shop = repository({"api/AGENTS.md": GUIDE}).adopt("api")
    shop.git("worktree", "add", "../hotfix")
    (record,) = world.apply(add(shop.path("api/AGENTS.md"), f"- {RULE}", shop.say(RULE, below="../hotfix/api")))
    assert record.status == "applied"


def test_a_public_notes_file_name_is_held_to_the_same_rule_as_its_text(world, repository):
    shop = repository({".claude/memory/MEMORY.md": "# Memory\n"}).adopt()
    said = shop.say("Releases wait until spring.")
    names = ("marta-review.md", "my_divorce.md", "email-templates.md")
    records = world.apply(*(add(shop.path(f".claude/memory/{name}"), said["quote"], said) for name in names))
    assert [record.status for record in records] == ["rejected", "rejected", "applied"]


def test_a_generated_block_is_safe_in_a_file_whose_lines_end_in_cr(world, repository):
    shop = repository({"AGENTS.md": "# Shop\r<!-- BEGIN tool -->\r- Use port 80.\r<!-- END tool -->\r"}).adopt()
    (record,) = world.apply(replace(shop.path("AGENTS.md"), "port 80", "port 81", shop.say("Use port 81.")))
    assert "end in CR alone" in record.verdict and not shop.changed()


def test_a_record_whose_lines_end_in_cr_still_gives_the_form(world, repository):
    shop = repository({"docs/adr/0007-redis.md": OLD.replace("\n", "\r")}).adopt()
    (record,) = world.apply(add(shop.path("docs/adr"), RECORD, shop.say(CHOICE)))
    assert shop.read(record.path).startswith("# 8. Keep jobs in Postgres\n\nDate: 2026-01-05\n")


def test_a_project_with_a_wiki_shares_no_daily_request(world, model, repository):
    shop, reader = repository().adopt(), Reader(model)
    world.say(reader.learn(Said("The kiln needs an hour.")), project="studio")
    world.say(reader.learn(Said("The feed uses Atom.")), project="blog")
    shop.say(reader.learn(Said("The cart uses Redis.")))
    world.run("daily")
    asked = [([entry["project"] for entry in shown["entries"]], "wiki" in shown) for shown in model.shown("daily")]
    assert asked == [(["studio", "blog"], False), (["shop"], True)]
