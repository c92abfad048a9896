"""Links in other programs' folders hold when a note moves, and an undo gives back every byte."""

import pytest
from world import add, archive

PORTO = "places/Porto (old).md"


@pytest.fixture
def vault(folder):
    vault = folder("plain")
    vault.write(PORTO, "The tram is gone.\n")
    return vault.adopted()


def put_away(world, path):
    (record,) = world.apply(archive(path, world.say("The tram is gone, so archive that note.")))
    return record


@pytest.mark.parametrize(
    "form", ["[a]({})", '[a]({} "Its title")', "[a](<{}>)", "[a][1]\n\n[1]: {}", '<a href="{}#top">a</a>']
)
def test_each_form_of_link_follows_its_note_and_keeps_its_form(world, vault, form):
    vault.write("places/Trips.md", form.format("Porto%20(old).md") + "\n")
    before, record = vault.files(), put_away(world, vault / PORTO)
    assert vault.read("places/Trips.md") == form.format("../archive/places/Porto%20%28old%29.md") + "\n"
    world.undo(record.id)
    assert vault.files() == before


@pytest.mark.parametrize(
    ("file", "address"),
    [
        ("places/Trips.md", "/places/Porto%20(old).md"),
        ("places/Trips.md", "places/Porto%20(old).md"),
        ("places/Trips.md", "Porto%20(old)"),
        ("user/mine.md", "../places/Porto%20(old).md"),
    ],
)
def test_a_link_that_cannot_be_mended_is_asked_about(world, vault, file, address):
    vault.write(file, f"[a]({address})\n")
    record = put_away(world, vault / PORTO)
    assert record.status == "queued" and file in record.verdict


def test_a_notes_pictures_are_still_found_from_the_archive(world, vault):
    vault.write("places/map(1).png", "")
    vault.write("files/tram.png", "")
    vault.write(PORTO, "The tram is gone. ![](map(1).png) ![](tram.png)\n")
    put_away(world, vault / PORTO)
    assert vault.read(f"archive/{PORTO}") == "The tram is gone. ![](../../places/map%281%29.png) ![](tram.png)\n"


def test_undoing_a_new_note_leaves_the_links_that_waited_for_it(world, vault):
    vault.write("places/Trips.md", "Next: [[Vigo]], or [there](Vigo.md).\n")
    before = vault.files()
    (record,) = world.apply(add(vault / "places/Vigo.md", "- The ferry is hourly.", world.say("The ferry is hourly.")))
    world.undo(record.id)
    assert vault.files() == before


def test_undoing_an_archiving_gives_wikilinks_back(world, claude):
    claude.write("tram.md", "The tram is gone.\n")
    claude.write("trips.md", "See [[tram]].\n")
    before = claude.files()
    world.undo(put_away(world, claude / "tram.md").id)
    assert claude.files() == before
