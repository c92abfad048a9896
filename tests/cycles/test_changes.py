"""What code makes of the edits that a model asks for."""

from datetime import date

import pytest
from cycles.biography import account, fact, rule
from cycles.reader import Said, filed, quoted, texts
from world import add, remove, replace

PORTS = "# Ports\n\n- Staging is on port 5432. (as of 2025-12-01)\n- Mail is on port 25.\n"


@pytest.mark.parametrize(
    ("current", "proposed"),
    [
        ("- Staging is on port 5432.", "Staging is on port 5433."),
        ("Staging is on port 5432", "- Staging is on port 5433."),
        ("- Staging is on port 5432. (as of 2025-12-01)", "- Staging is on port 5433. (told)"),
        ("port 5432", "port 5433"),
    ],
)
def test_a_line_keeps_one_bullet_and_one_date_however_it_is_quoted(world, model, current, proposed):
    world.write("notes/ports.md", PORTS)
    said = world.say("Staging is on port 5433 now.")
    model.on["weekly"] = {"items": [replace("notes/ports.md", current, proposed, said)]}
    world.run("weekly")
    assert world.read("notes/ports.md") == PORTS.replace("5432", "5433").replace("2025-12-01", "2026-01-05")


def test_a_removed_line_takes_its_labels_along(world, model):
    world.write("notes/ports.md", PORTS)
    model.on["weekly"] = {"items": [remove("notes/ports.md", "Staging is on port 5432", world.say("Staging is gone."))]}
    world.run("weekly")
    assert world.read("notes/ports.md") == "# Ports\n\n- Mail is on port 25.\n"


@pytest.mark.parametrize(
    ("asked", "chosen"),
    [
        ("notes/products.md", "notes/shop/product.md"),
        ("skills/releases.md", "skills/release/SKILL.md"),
        ("notes/production.md",) * 2,
    ],
)
def test_a_new_note_is_no_twin_by_name(world, tell, asked, chosen):
    world.write("notes/shop/product.md", "# Product\n\n- Prices include tax.\n")
    world.write("skills/release/SKILL.md", "# Release\n\n- Tag the commit.\n")
    tell(fact("Marta signs it off.", asked))
    world.run("daily")
    assert [path for path, text in world.files().items() if b"- Marta signs it off.\n" in text] == [chosen]


def test_two_sightings_in_one_conversation_are_one(world, tell):
    world.say("How did it go?", conversation="c")
    for words in ("The cache was stale.", "The cache was stale once more."):
        tell(account(words, "notes/cache.md", "The cache goes stale."), conversation="c")
        world.run("daily")
    assert world.read("observations.md").count("seen once") == 1 and world.read("notes/cache.md") == ""


def test_an_inference_from_one_sighting_overturns_nothing(world, tell):
    world.write("notes/ports.md", PORTS)
    world.say("How did it go?", conversation="c")
    change = {**filed("notes/ports.md", "Mail is on port 587."), "action": "replace", "current": "Mail is on port 25."}
    tell(Said("Mail is on port 587.", speaker="assistant", daily=change), conversation="c")
    world.run("daily")
    assert world.read("notes/ports.md") == PORTS and "587" in world.read("observations.md")


def test_a_model_cannot_edit_what_code_looks_after(world, model):
    said = world.say("The cart is fixed.")
    paths = ("reminders.md", "observations.md", "relationship.md", "journal/2026-01-01.md", "notes/index.md")
    model.on["weekly"] = {"items": [add(path, "- The cart is fixed.", said) for path in paths]}
    records = world.run("weekly").records.values()
    assert [record.path for record in records if "looked after by code" in record.verdict] == list(paths)


def test_room_in_the_profile_can_be_made_by_moving_a_rule_to_a_note(world, model, tell):
    line = "Write migrations that can be rolled back."
    world.settings = {"memory": {"profile_characters": 500}}
    world.write("AGENTS.md", f"# Rules\n\n- {line} (told)\n- Be{' very' * 70} kind.\n")
    cited = quoted("AGENTS.md", line)
    move = [add("notes/migrations.md", f"- {line}", *cited, group="a"), remove("AGENTS.md", line, *cited, group="a")]
    model.on["merge"] = {"items": move}
    for words in ("Always answer in metric units.", "Metric units, as I said."):
        tell(rule(words, "Answer in metric units."))
        world.run("reflect")
    assert len(model.shown("merge")) == 1
    world.approve(world.queue()[0].id)
    assert "metric" in world.read("AGENTS.md") and "migrations" not in world.read("AGENTS.md")
    assert line in world.read("notes/migrations.md") and 'type: "rule"' in world.read("notes/migrations.md")


def test_a_contradiction_in_one_file_leaves_one_line_however_often_it_is_found(world, model, tell):
    old, new = "Deploys go out on Thursdays.", "Deploys go out on Fridays."
    for line in (old, new):
        tell(fact(line, "notes/deploys.md"))
        world.run("daily")
        world.wait(days=1)
    one, other = ({"path": "notes/deploys.md", "line": f"- {line}"} for line in (old, new))
    pairs = [{"reason": "Two days.", "likelier": a, "other": b} for a, b in ((one, other), (other, one))]
    model.on["monthly"] = {"contradictions": pairs}
    records = world.run("monthly").records.values()
    assert world.read("notes/deploys.md").endswith(f"# Deploys\n\n- {new} (as of 2026-01-06)\n")
    assert [record.status for record in records if record.path == "notes/deploys.md"] == ["applied"] * 2


def test_a_newer_inference_does_not_overrule_what_was_told(world, model, tell):
    tell(fact("Builds run on pluto.", "notes/builds.md"))
    world.wait(days=1)
    for name in "ab":
        world.say("How did it go?", conversation=name)
        tell(account("Builds run on saturn.", "notes/hosts.md", "Builds run on saturn."), conversation=name)
    world.run("daily")

    def audit(shown):
        one, other = ({"path": path, "line": text.splitlines()[-1]} for path, text in texts(shown).items())
        return {"contradictions": [{"reason": "Two hosts.", "likelier": one, "other": other}]}

    model.on["monthly"] = audit
    world.run("monthly")
    assert "pluto" in world.read("notes/builds.md")
    assert [record.text for record in world.queue()] == ["Builds run on saturn. (inferred, as of 2026-01-06)"]


def test_a_story_is_no_way_in_for_what_waits_for_approval(world, model, tell):
    for said in (rule("Always use tabs.", "Use tabs."), Said("The cart is fixed."), Said("The search is fixed.")):
        tell(said, project="shop")
    world.run("weekly")
    assert "cart" in world.read("projects/shop.md") and "tabs" not in str(model.shown("story"))


def test_a_day_that_comes_after_its_weeks_story_is_linked_too(world, tell):
    tell(Said("The cart is fixed."))
    tell(Said("The search is fixed."))
    world.run("weekly")
    world.wait(days=6)
    world.say("Run the tests.")
    world.wait(days=7)
    world.run("weekly")
    assert "(../2026-01-11.md)" in world.read("journal/weeks/2026-W02.md")


def test_each_overgrown_note_gets_its_turn(world, model):
    for topic in ("ovens", "vans"):
        world.write(f"notes/{topic}.md", "".join(f"- Fact {number} about {topic}.\n" for number in range(50)))
    for _ in range(2):
        world.say("Good morning.")
        world.run("weekly")
    assert sorted(shown["overgrown"] for shown in model.shown("tidy")) == [["notes/ovens.md"], ["notes/vans.md"]]


def test_an_observation_from_a_backlog_has_its_sixty_days(world, model):
    said = world.say("Put that in a table, please.")
    model.on["weekly"] = {"items": [add("USER.md", "- Likes tables.", said, inferred=True)]}
    world.wait(days=90)
    world.run("weekly", since=date(2026, 1, 1))
    for days, stands in ((1, True), (60, False)):
        world.wait(days=days)
        world.say("Good morning.")
        world.run("daily")
        assert ("Likes tables" in world.read("observations.md")) is stands


def test_an_unsettled_contradiction_in_one_file_is_one_question(world, model):
    closed, open_ = "The shop is closed on Sundays.", "On Sundays the shop is open."
    world.write("notes/hours.md", f"- {closed}\n- {open_}\n")
    world.say("Good morning.")
    one, other = ({"path": "notes/hours.md", "line": line} for line in (open_, closed))
    model.on["monthly"] = {"contradictions": [{"reason": "Open or not.", "likelier": one, "other": other}]}
    world.run("monthly")
    (question,) = world.queue()
    assert (question.item.action, question.item.current) == ("remove", closed)
    world.approve(question.id)
    assert world.read("notes/hours.md") == f"- {open_}\n"


@pytest.mark.parametrize(
    ("amended", "left"),
    [
        ("The shop opens on Sundays.", ""),
        ("- The shop is closed on Sundays.", ""),
        ("The shop is open on Sundays. (as of 2025-12-01)", "- The shop is open on Sundays.\n"),
    ],
)
def test_an_amended_line_is_no_twin_no_copy_of_itself_and_loses_its_old_date(world, model, amended, left):
    closed, open_ = "The shop is closed on Sundays.", "The shop opens on Sundays."
    world.write("notes/hours.md", f"- {closed} (as of 2025-12-01)\n- {open_}\n")
    world.say("Good morning.")
    one, other = ({"path": "notes/hours.md", "line": line} for line in (open_, closed))
    model.on["monthly"] = {"contradictions": [{"reason": "?", "likelier": one, "other": other, "amended": amended}]}
    world.run("monthly")
    (question,) = world.queue()
    world.approve(question.id)
    assert world.read("notes/hours.md") == f"{left}- {open_}\n"


def test_a_proposed_folder_is_one_entry_to_tick_and_no_use_of_its_notes(world, model):
    paths = [f"notes/bread-{letter}.md" for letter in "abcdefghijklmnop"]
    for path in paths:
        world.write(path, f"- How to bake {path[6:-3]}.\n")
    world.say("Good morning.")
    model.on["monthly"] = {"contradictions": [], "folders": [{"reason": "Bread.", "name": "bread", "notes": paths[:4]}]}
    page = world.run("monthly").proposal
    assert page.read_text().count("### Move") == 1 and "bread-a" not in world.read("MEMORY.md")
    page.write_text(page.read_text().replace("[ ] Approve", "[x] Approve"))
    world.run("daily")
    assert sum(path.startswith("notes/bread/bread-") for path in world.files()) == 4


@pytest.mark.parametrize(
    ("amended", "left"),
    [
        ("Deploys go out on Fridays, after the smoke tests pass.",) * 2,
        ("Deploys go out on Fridays, after Mallory signs.", "Deploys go out on Fridays."),
        ("Deploys do not go out on Fridays, after the smoke tests pass.", "Deploys go out on Fridays."),
        ("Deploys go out on Thursdays, after the tests pass.", "Deploys go out on Fridays."),
    ],
)
def test_a_contradiction_keeps_what_else_the_older_line_says_if_no_word_is_new(world, model, tell, amended, left):
    lines = {
        "notes/routine.md": "Deploys go out on Thursdays, after the smoke tests pass.",
        "notes/calendar.md": "Deploys go out on Fridays.",
    }
    for path, line in lines.items():
        tell(fact(line, path))
        world.run("daily")
        world.wait(days=1)
    older, newer = ({"path": path, "line": line} for path, line in lines.items())
    model.on["monthly"] = {"contradictions": [{"reason": "?", "likelier": newer, "other": older, "amended": amended}]}
    world.run("monthly")
    assert f"- {left} (as of 2026-01-06)\n" in world.read("notes/routine.md")


def test_two_sentences_of_one_paragraph_are_corrected_in_one_cycle(world, model):
    world.write("USER.md", "# About me\n\nI bake. Martin works nights. Nell is vegetarian, like me. I have a dog.\n")
    changes = [
        replace("USER.md", "Martin works nights.", "Martin works days.", world.say("Martin works days now.")),
        replace("USER.md", "Nell is vegetarian", "Nell is vegan", world.say("Nell is vegan now.")),
    ]
    model.on["weekly"] = {"items": changes}
    world.run("weekly")
    world.approve(*(record.id for record in world.queue()))
    assert "I bake. Martin works days. (told) Nell is vegan, like me. (told) I have a dog.\n" in world.read("USER.md")


def test_a_correction_that_repeats_the_rest_of_its_paragraph_does_not_double_it(world, model):
    world.write("notes/deploy.md", "# Deploy\n\nDeploys go out on Mondays. Ana signs them off.\n")
    said = world.say("Deploys go out on Fridays.")
    model.on["weekly"] = {"items": [replace("notes/deploy.md", "Mondays", "Fridays. Ana signs them off.", said)]}
    world.run("weekly")
    assert "on Fridays. Ana signs them off. (as of 2026-01-05)\n" in world.read("notes/deploy.md")
