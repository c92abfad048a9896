"""The projects' cards, the suggestion to adopt one, and what wake says of edits to a project."""

import pytest
from world import add

from repaso.memory.markdown import section_text
from repaso.wake.start import Start, wake

RULE = "Run `make lint` before every commit."
PAGE = "proposals/latest.md"


def the_map(world, name="shop"):
    return section_text(world.read(f"projects/{name}.md"), "Map").strip().splitlines()


def test_a_card_has_state_topics_and_links_and_the_folder_is_untouched(world, repository):
    shop = repository({"AGENTS.md": "# Shop\n", "docs/adr/0001-use-go.md": "# 1. Use Go\n"})
    shop.say("Remember that refunds need an invoice number.", below="src")
    shop.say("Remember that a Stripe webhook confirms each invoice.")
    world.write("notes/carts.md", "---\nproject: shop\n---\n# Carts\n\n- They expire.\n")
    world.run("daily")
    state, folder, topics, *links = the_map(world)
    assert (state, folder) == ("- State: active", "- Folder: `~/shop`")
    assert topics.startswith("- Topics: Carts, ") and "invoice" in topics
    assert links == [
        f"- Instructions: [AGENTS.md]({shop.root}/AGENTS.md)",
        f"- Decision records: 1 in [docs/adr]({shop.root}/docs/adr); the latest: "
        f"[no. 1]({shop.root}/docs/adr/0001-use-go.md)",
    ]
    assert "(projects/shop.md)" in world.read("MEMORY.md")
    assert shop.changed() == [] and world.run("daily").records == {}


def test_same_named_repositories_get_a_card_each_and_other_folders_none(world, repository):
    for name in ("ana/web", "work/web", "secret"):
        repository(name=name).say("Hello there.")
    for folder in (world.home, world.memory, "/not/here"):
        world.say("Hello there.", project=folder)
    world.settings["conversations"] = {"exclude_projects": [world.home / "secret"]}
    world.run("daily")
    assert sorted(path for path in world.files() if "projects/" in path) == ["projects/web.md", "projects/work-web.md"]
    assert "- Folder: `~/work/web`" in the_map(world, "work-web")


def test_the_map_follows_the_project_and_keeps_the_persons_lines(world, repository):
    shop = repository({"AGENTS.md": "# Shop\n"})
    shop.say("Hello there.")
    world.run("daily")
    world.write("projects/shop.md", world.read("projects/shop.md").replace("- Folder", "- Mine.\n- Folder"))
    world.apply(add("projects/shop.md", "- It sells tea.", shop.say("It sells tea.")))
    (shop.root / "AGENTS.md").unlink()
    shop.adopt()
    world.settings["memory"] = {"warm_days": 1}
    for _ in range(2):
        world.wait(days=1)
        world.say("Something else.")
    world.run("daily")
    assert the_map(world) == ["- State: paused since 2026-01-05", "- Mine.", "- Folder: `~/shop`, adopted"]


def test_a_deleted_card_stays_gone_until_the_project_goes_on(world, repository):
    (shop := repository()).say("Hello there.")
    world.run("daily")
    (world.memory / "projects/shop.md").unlink()
    world.run("daily")
    assert not the_map(world)
    world.wait(days=1)
    shop.say("Hello again.")
    world.run("daily")
    assert the_map(world)


def test_the_weekly_file_suggests_adopting_the_active_ones(world, repository):
    shop, once = repository(name="my shop"), repository(name="once")
    for project in (shop, shop, once):
        project.say("Hello there.")
    world.run("weekly")
    assert "- `repaso adopt ~/'my shop'` (2 recent conversations)\n\n" in world.read(PAGE)
    shop.adopt()
    world.run("weekly")
    assert "repaso adopt" not in world.read(PAGE)


@pytest.mark.parametrize("files", [{}, {"AGENTS.md": "# Shop\n"}])
def test_wake_mentions_edits_until_they_are_committed(world, repository, files):
    def woken(folder):
        with world.workspace() as ws:
            return wake(ws.settings.places, Start(folder), world.now)

    shop, other = repository(files).adopt(), repository(name="other")
    other.say("Hello there.")
    world.apply(add(shop.path("AGENTS.md"), f"- {RULE}", shop.say(RULE)))
    assert "not committed yet: ~/shop/AGENTS.md." in woken(shop.root / "src")
    assert "not committed" not in woken(other.root)
    shop.commit()
    shop.write("AGENTS.md", shop.read("AGENTS.md") + "- The person's own line.\n")
    assert "not committed" not in woken(shop.root)


def test_undoing_a_record_takes_its_link_off_the_card(world, repository):
    shop = repository({"docs/adr/0001-use-go.md": "# 1. Use Go\n", "docs/adr/9999-my-template.md": "# N\n"}).adopt()
    said = shop.say("Use SQLite, as it needs no server.")
    (record,) = world.apply(add(shop.path("docs/adr"), "# Use SQLite\n\nIt needs no server.", said))
    daily = world.run("daily").records.values()
    assert "0002-use-sqlite.md" in the_map(world)[-1]
    world.undo(record.id)
    assert "0002" not in world.read("projects/shop.md")
    world.undo(next(item.id for item in daily if item.item.kind == "map"))
    world.wait(days=1)
    shop.say("Carry on again.")
    world.run("daily")
    assert the_map(world)[-1].startswith("- Decision records: 1 in")
