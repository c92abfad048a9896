"""A note that has stopped changing moves down to its project's wiki."""

import pytest
from snapshots import once
from world import add

GUIDE = "# Shop\n\n## Releases\n\n- Tag first.\n"
STEPS = ["Publish with `make release`.", "Update the changelog before a release."]
NOTE = "notes/releases.md"


@pytest.fixture
@once
def shop(world, repository):
    shop = repository({"AGENTS.md": GUIDE}).adopt()
    world.write(NOTE, "---\nproject: shop\n---\n# Releases\n")
    tell(shop, NOTE, *STEPS)
    return shop


def tell(shop, path, *facts):
    shop.world.apply(*(add(path, f"- {fact}", shop.say(fact)) for fact in facts))


def moves_all(shown):
    return {"instructions": [{"lines": [line["line"] for line in shown["lines"]], "section": "Releases"}]}


def test_it_moves_once_settled_as_one_group(world, shop, model):
    model.on["descend"] = moves_all
    world.write(NOTE, world.read(NOTE) + "\n## Related\n\n- [shop](../projects/shop.md)\n")
    world.wait(days=13)
    world.run("weekly")
    assert model.shown("descend") == []
    world.wait(days=1)
    moved = [record for record in world.run("weekly").records.values() if record.item.group]
    assert [(record.item.action, record.status) for record in moved] == [("add", "applied")] * 2 + [
        ("archive", "applied")
    ]
    assert shop.read("AGENTS.md") == GUIDE + "".join(f"- {step}\n" for step in STEPS)
    assert not world.read(NOTE) and NOTE not in world.read("MEMORY.md")

    world.undo(moved[0].id)
    world.run("weekly")
    assert shop.changed() == [] and STEPS[0] in world.read(NOTE) and len(model.shown("descend")) == 1


def test_what_is_personal_or_inferred_is_not_even_offered(world, shop, model):
    kept = ["Marta signs off each release.", "A release costs 40 euros."]
    tell(shop, NOTE, *kept)
    world.write("projects/shop.md", "# shop\n\n- Builds are slow. (inferred)\n")
    model.on["descend"] = moves_all
    for _ in range(2):
        world.run("weekly")
        world.wait(days=15)
    assert [line["text"] for line in model.shown("descend")[0]["lines"]] == [f"- {step}" for step in STEPS]
    assert world.read(NOTE).endswith("# Releases\n\n" + "".join(f"- {fact}\n" for fact in kept))
    assert shop.read("AGENTS.md") == GUIDE + "".join(f"- {step}\n" for step in STEPS)


def test_if_the_wiki_cannot_take_it_the_note_stays_whole(world, shop, model):
    shop.write("AGENTS.md", GUIDE + "x" * (32 * 1024 - len(GUIDE) - 45) + "\n")
    shop.commit()
    model.on["descend"] = moves_all
    world.wait(days=15)
    outcome = world.run("weekly")
    assert any("grow past what agents load" in record.verdict for record in outcome.records.values())
    assert shop.changed() == [] and all(step in world.read(NOTE) for step in STEPS)


def test_a_decision_on_the_card_becomes_a_record(world, shop, model):
    choice = "Jobs wait in Postgres, as it needs no second server."
    tell(shop, "projects/shop.md", choice)
    world.wait(days=15)
    tell(shop, "projects/shop.md", "The logo is green.")
    model.on["descend"] = {"decisions": [{"lines": [3], "title": "Jobs wait in Postgres", "decision": choice}]}
    world.run("weekly")
    assert len(model.shown("descend")[0]["lines"]) == 3
    assert choice in shop.read("docs/adr/0001-jobs-wait-in-postgres.md")
    card = world.read("projects/shop.md")
    assert choice not in card and "green" in card and "0001-jobs-wait-in-postgres.md)" in card


def test_a_line_written_by_hand_starts_the_wait_again_and_needs_a_yes(world, shop, model):
    model.on["descend"] = moves_all
    world.wait(days=15)
    world.write(NOTE, world.read(NOTE) + "- Sign the wheel.\n")
    world.run("weekly")
    assert model.shown("descend") == []
    world.wait(days=15)
    world.run("weekly")
    assert shop.changed() == []
    world.approve(world.queue()[0].id)
    assert shop.read("AGENTS.md").endswith("- Sign the wheel.\n") and not world.read(NOTE)


def test_with_no_model_the_person_is_asked_once(world, shop):
    world.wait(days=15)
    world.run("weekly")
    assert [record.item.action for record in world.queue()] == ["add", "add", "archive"] and shop.changed() == []
    world.reject(world.queue()[0].id)
    assert world.run("weekly").records == {}
