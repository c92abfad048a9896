"""What one machine forgets, the other forgets too, and neither gets it back."""

from machines import in_step
from privacy.traces import forget, search, traces

from repaso.forgetting.findings import find, hash_of
from repaso.forgetting.remains import what_remains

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
