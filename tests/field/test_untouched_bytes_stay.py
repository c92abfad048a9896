from pathlib import Path

from world import add, replace

BROKEN = "\ufeff---\r\nname: deploys # of the shop\r\ndescription: when: how\r\n---\r\n- Deploys go out on {}.\r\n"


def test_untouched_bytes_and_links_stay_through_whole_cycles(world, notes):
    real, link = Path(notes.write("deploys", BROKEN.format("Mondays"))), Path(notes.path("alias"))
    link.symlink_to(real.name)
    world.apply(replace(str(link), "Mondays", "Fridays", world.say("Deploys go out on Fridays.")))
    world.run("monthly")
    assert notes.read("deploys") == BROKEN.format("Fridays") and link.is_symlink()


def test_an_index_that_is_linked_to_dotfiles_stays_a_link(world, notes):
    world.apply()
    (dotfile := world.home / "dotfiles.md").write_text("# Memory\n")
    (index := notes.folder.root / "MEMORY.md").unlink()
    index.symlink_to(dotfile)
    (record,) = world.apply(add(notes.path("oven"), "The oven is hot.", world.say("The oven is hot.")))
    assert index.is_symlink() and dotfile.read_text() == "# Memory\n" and record.status == "rejected"
