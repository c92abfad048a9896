"""What repaso writes in a store looks as if its owner had written it."""

import re

import pytest
from world import add, archive, remove, replace

KILN = "The kiln is fired on Fridays."


def test_a_new_claude_note_has_its_neighbours_frontmatter_and_an_index_line(world, claude):
    world.apply(add(claude / "project_kiln.md", KILN, world.say(KILN)))
    header = f'---\nname: "kiln"\ndescription: {KILN}\nmetadata:\n  type: project\n---\n\n'
    assert claude.read("project_kiln.md") == f"{header}# Kiln\n\n{KILN}\n"
    assert claude.read("MEMORY.md").endswith(f"who she is\n- [Kiln](project_kiln.md) — {KILN}\n")


@pytest.mark.parametrize(
    ("header", "opening"), [("---\ndescription: d\ntype: project\n---\n", "\ntype: "), ("", "# Kiln")]
)
def test_flat_frontmatter_and_none_are_followed_too(world, claude, header, opening):
    for name in ("project_releases.md", "reference_staging.md"):
        claude.write(name, f"{header}Something.\n")
    world.apply(add(claude / "kiln.md", KILN, world.say(KILN)))
    assert opening in (text := claude.read("kiln.md")) and text.startswith("---") == bool(header)


def test_archiving_a_claude_note_mends_the_links_that_use_its_frontmatter_name(world, claude):
    before, said = claude.files(), world.say("We stopped doing shop releases.")
    (record,) = world.apply(archive(claude / "project_releases.md", said))
    assert "Release day" not in claude.read("MEMORY.md")
    for name in ("MEMORY.md", "reference_staging.md"):
        assert "[release-day](archive/project_releases.md)" in claude.read(name)
    world.undo(record.id)
    assert claude.files() == before


def test_a_claude_note_about_the_person_is_profile(world, claude):
    (record,) = world.apply(replace(claude / "user_role.md", "checkout", "search", world.say("I lead search now.")))
    assert record.status == "queued" and "checkout" in claude.read("user_role.md")


def test_a_full_claude_index_takes_no_more(world, claude):
    claude.write("MEMORY.md", "<!--\n" + "unseen\n" * 50 + "-->\n" + "- A line.\n" * 199)
    first, second = (world.apply(add(claude / f"{n}.md", f"- Oven {n}.", world.say(f"Oven {n}.")))[0] for n in (1, 2))
    assert first.status == "applied" and "would grow past" in second.verdict and not claude.read("2.md")


def test_a_claude_note_that_its_index_lacks_gets_a_line(world, claude):
    claude.write("ovens.md", "---\ndescription: Which oven is hot\n---\nThe left one.\n")
    world.run("daily")
    assert claude.read("MEMORY.md").endswith("- [Ovens](ovens.md) — Which oven is hot\n")


def test_an_edit_may_not_break_frontmatter(world, claude):
    said = world.say("When: the shop ships: Fridays")
    (record,) = world.apply(replace(claude / "project_releases.md", "When the shop ships", said["quote"], said))
    assert "break the frontmatter" in record.verdict


def test_one_projects_words_stay_out_of_anothers_notes(world, claude):
    for project, status in (("blog", "rejected"), ("shop", "applied")):
        said = world.say("Releases go out on Fridays.", project=project)
        assert world.apply(replace(claude / "project_releases.md", "Thursdays", "Fridays", said))[0].status == status


def test_openclaws_marks_stay_with_their_lines_and_its_own_blocks_are_left_alone(world, folder, model):
    claw = folder("openclaw").adopted()
    april, bins = world.say("The boiler is serviced in April."), world.say("Bins are not collected on Monday now.")
    model.on["weekly"] = {
        "items": [
            replace(claw / "MEMORY.md", "The boiler is serviced in March.", april["quote"], april),
            remove(claw / "MEMORY.md", "Bins go out on Monday.", bins),
        ]
    }
    world.run("weekly")
    assert "in April. (as of 2026-01-05) <!-- importance: 6 -->\n" in claw.read("MEMORY.md")
    assert "promotion" not in claw.read("MEMORY.md") and "Miso" not in str(model.requests)
    cat = world.say("The cat is called Mochi.")
    refused = world.apply(
        replace(claw / "MEMORY.md", "Miso", "Mochi", cat),
        add(claw / "MEMORY.md", "- The cat is called Mochi.", cat),
        add(claw / "DREAMS.md", "- The cat is called Mochi.", cat),
        add("notes/cat.md", "- The cat is called Miso.", {"file": claw / "MEMORY.md", "quote": "cat is called Miso"}),
        add("notes/sea.md", "- May love sailing.", {"file": claw / "DREAMS.md", "quote": "may love sailing"}),
    )
    assert [record.status for record in refused] == ["rejected"] * 5


def test_openclaws_user_file_stays_within_what_it_loads(world, folder):
    claw = folder("openclaw").adopted()
    claw.write("USER.md", "# USER.md\n\n" + "x" * 3_980 + "\n")
    assert "would grow past" in world.apply(add(claw / "USER.md", KILN, world.say(KILN)))[0].verdict


def test_buddys_working_memory_is_memory_and_the_rest_of_its_agents_file_is_profile(world, folder):
    buddy, said = folder("buddy").adopted(), world.say("Moving office. Ask twice.")
    records = world.apply(
        replace(buddy / "AGENTS.md", "Moving house", "Moving office", said),
        replace(buddy / "AGENTS.md", "Ask first", "Ask twice", said),
        add(
            buddy / "AGENTS.md", "## Office\n\nThe office is far.", world.say("The office is far."), section="Right now"
        ),
        add(buddy / "user/inbox.md", "- Moving office.", said),
    )
    assert [record.status for record in records] == ["applied", "queued", "queued", "rejected"]


def test_a_buddy_folder_gets_its_hub_at_three_notes(world, folder):
    buddy = folder("buddy").adopted()
    for name, has_hub in (("kiln", False), ("glaze", True)):
        world.apply(
            add(buddy / f"agent_brain/concepts/{name}.md", f"- The {name} is new.", world.say(f"The {name} is new."))
        )
        assert bool(buddy.read("agent_brain/concepts/index.md")) == has_hub
    assert re.findall(r"\((\w+)\.md\)", buddy.read("agent_brain/concepts/index.md")) == ["glaze", "kiln", "sourdough"]
    assert buddy.read("agent_brain/concepts/kiln.md").startswith("---\nlast_accessed: 2026-01-05\naccess_count: 0\n")


def test_a_note_that_is_named_by_its_bare_path_is_not_moved_unasked(world, folder):
    claw = folder("openclaw").adopted()
    claw.write("AGENTS.md", "Read `memory/garden.md` each morning.\n")
    (record,) = world.apply(archive(claw / "memory/garden.md", world.say("I gave up the garden.")))
    assert record.status == "queued" and "plain text" in record.verdict


def test_codex_is_corrected_only_by_a_note(world, folder):
    before = (codex := folder("codex").in_git().adopted()).files()
    said = world.say("Images are built with Buildah. I prefer short answers.")
    change = replace(codex / "MEMORY.md", "Images are built with Podman.", "Images are built with Buildah.", said)
    applied, queued, refused = world.apply(
        change,
        replace(codex / "memory_summary.md", "long", "short", said),
        add(codex / "MEMORY.md", "- Buildah.", said),
    )
    assert (applied.status, queued.status, refused.status) == ("applied", "queued", "rejected")
    (name,) = codex.files().keys() - before.keys()
    assert re.fullmatch(r"extensions/ad_hoc/notes/2026-01-05T09-\d\d-\d\d-[a-z0-9-]+\.md", name)
    assert "Podman" in codex.read(name) and "Buildah" in codex.read(name)
    assert codex.files().items() > before.items() and codex.git("status", "--short") == "?? extensions/\n"
    assert world.apply(change)[0].known
    world.undo(applied.id)
    assert codex.files() == before


def test_a_vault_keeps_its_wikilinks_and_the_counts_in_its_index(world, folder):
    kyoto = (vault := folder("plain").adopted()).read("places/Kyoto.md")
    world.apply(add(vault / "places/Vigo.md", "The ferry leaves hourly.", world.say("The ferry leaves hourly.")))
    assert vault.read("places/Vigo.md") == "# Vigo\n\nThe ferry leaves hourly.\n"
    assert "## Places (3)" in vault.read("index.md") and "(places/Vigo.md)\n\n## People" in vault.read("index.md")
    world.apply(archive(vault / "places/Porto.md", world.say("Porto is off.")))
    assert "## Places (2)" in vault.read("index.md") and vault.read("places/Kyoto.md") == kyoto
    assert world.apply(add(vault / "Templates/Trip.md", KILN, world.say(KILN)))[0].status == "rejected"


def test_an_addition_stays_above_a_closing_remark(world, folder):
    (claw := folder("openclaw").adopted()).write(
        "MEMORY.md", "# Memory\n\n## Facts\n\n- One.\n\n---\n\n*Kept by a bot.*\n"
    )
    world.apply(add(claw / "MEMORY.md", f"- {KILN}", world.say(KILN), section="Facts"))
    assert claw.read("MEMORY.md") == f"# Memory\n\n## Facts\n\n- One.\n- {KILN}\n\n---\n\n*Kept by a bot.*\n"
