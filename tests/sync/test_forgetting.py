"""What one machine forgets, the other forgets too, and neither gets it back."""

import pytest
from machines import Machine, bare, in_step
from privacy.traces import forget, search, traces

from repaso.forgetting.findings import find, hash_of
from repaso.forgetting.remains import what_remains
from repaso.places import Places
from repaso.setup.backup.afresh import start_afresh

FACT = "The quokka sleeps in the shed."


def test_the_other_machine_forgets_it_at_its_next_sync(pair):
    laptop, desktop = pair
    desktop.learn("notes/deploys.md", FACT)
    in_step(desktop, laptop)
    assert search(desktop, "quokka") and traces(laptop, "quokka")
    forget(laptop, "quokka")
    with laptop.workspace() as ws:
        left = what_remains(sought := hash_of("quokka"), find("quokka", sought, ws), ws)
    assert any("other machines (desktop)" in line for line in left.elsewhere)
    laptop.sync(), desktop.sync()
    assert "forgotten on another machine" in desktop.warnings[0]
    in_step(laptop, desktop)
    assert traces(laptop, "quokka") == traces(desktop, "quokka") == []
    assert "Thursdays" in desktop.read("notes/deploys.md") and not laptop.queue() and not desktop.queue()
    assert desktop.learn("notes/deploys.md", FACT).status == "rejected"


def test_what_the_other_machine_had_pushed_before_it_heard_does_not_arrive(pair):
    laptop, desktop = pair
    desktop.learn("notes/deploys.md", FACT), desktop.learn("notes/quokka.md", "The quokka eats leaves.")
    desktop.write("notes/quokka-friends.md", "---\ntags: [quokka]\n---\n# Friends\n\nOne is a cat. One is a quokka.\n")
    desktop.sync()
    forget(laptop, "quokka")
    laptop.sync()
    assert traces(laptop, "quokka") == []
    in_step(desktop, laptop)
    assert traces(laptop, "quokka") == traces(desktop, "quokka") == []
    assert b"".join(laptop.files().values()).count(b"One is a cat.") == 1
    assert not laptop.queue() and not desktop.queue()


def test_a_note_named_after_it_keeps_its_other_lines_from_both_machines(pair):
    laptop, desktop = pair
    laptop.write("notes/quokka.md", "# Pets\n\n- The cat eats at six.\n")
    in_step(laptop, desktop)
    desktop.learn("notes/quokka.md", "The dog walks at nine.")
    desktop.write("notes/quokka-vet.md", "# Vet\n\n- The vet opens on Mondays.\n")
    desktop.sync()
    forget(laptop, "quokka")
    laptop.sync()
    assert traces(laptop, "quokka") == []
    in_step(desktop, laptop)
    assert traces(laptop, "quokka") == traces(desktop, "quokka") == []
    memory = b"".join(laptop.files().values())
    assert [memory.count(line) for line in (b"cat eats", b"dog walks", b"vet opens")] == [1, 1, 1]
    assert not laptop.queue() and not desktop.queue()


def history(machine, *selection):
    return machine.git("log", "-p", *selection).lower()


@pytest.mark.parametrize("where", ["here", "there"])
def test_what_was_never_sent_does_not_reach_the_remote_in_old_commits(pair, where):
    laptop, desktop = pair
    laptop.learn("notes/quokka.md", FACT), laptop.learn("notes/deploys.md", "Releases are tagged.")
    forget(laptop if where == "here" else desktop, "quokka")
    desktop.sync(), laptop.sync()
    assert "on the branch unsent/" in laptop.warnings[-1] and "quokka" in history(laptop, "--branches=unsent")
    in_step(desktop, laptop)
    assert "quokka" not in history(desktop, "--all") and "Releases are tagged." in desktop.read("notes/deploys.md")


def test_nor_does_a_first_sync_send_it(home):
    laptop = Machine(home / "laptop")
    laptop.learn("notes/shed.md", FACT), laptop.learn("notes/shed.md", "The roof is red.")
    forget(laptop, "quokka")
    laptop.join(bare(home / "remote.git"))
    assert "quokka" not in history(laptop, "--remotes") and "roof is red" in history(laptop, "--remotes")


def test_no_commit_is_left_behind_for_a_text_that_was_sent_before_or_written_again(pair):
    laptop, _ = pair
    laptop.learn("notes/deploys.md", FACT), laptop.sync()
    forget(laptop, "quokka")
    laptop.write("notes/zoo.md", "# Zoo\n\n- It has a quokka.\n")
    laptop.sync()
    assert not laptop.git("branch", "--list", "unsent/*") and "forget: " in history(laptop, "--remotes")


def test_forgetting_a_machines_name_breaks_nothing_and_says_where_it_stays(pair):
    laptop, desktop = pair
    forget(laptop, "desktop")
    with laptop.workspace() as ws:
        left = what_remains(sought := hash_of("desktop"), find("desktop", sought, ws), ws)
    assert list(left.files) == ["desktop"] and "sync --name" in left.files["desktop"]
    in_step(laptop, desktop)
    assert desktop.standing().me.name == "desktop"


def test_a_machine_that_lost_its_database_is_still_itself(pair):
    laptop, desktop = pair
    start_afresh(Places(laptop.memory, laptop.home / "state"), even_if_sound=True)
    in_step(laptop, desktop)
    assert laptop.standing().main == laptop.standing().me
    assert [other.name for other in desktop.standing().others] == ["laptop"]
