from world import add, replace

from repaso.setup.doctor import examine

FACT = "Deploys go out on Fridays."


def test_others_work_survives_a_cycle_that_began_before_it(world, model, notes):
    path = notes.write("deploys", "- Deploys go out on Mondays.\n")
    upholds = model.on["check"]

    def while_the_model_thinks(shown):
        notes.write("deploys", "- An agent's new line.\n" + notes.read("deploys") + "- The person's.\n")
        return upholds(shown)

    model.on["check"] = while_the_model_thinks
    (record,) = world.apply(replace(path, "Mondays", "Fridays", world.say(FACT)))
    assert notes.read("deploys") == f"- An agent's new line.\n- {FACT}\n- The person's.\n"
    world.undo(record.id)
    assert notes.read("deploys") == "- An agent's new line.\n- Deploys go out on Mondays.\n- The person's.\n"


def test_an_ignored_note_stays_out_of_git_and_can_be_undone(world, folder):
    store = folder("openclaw")
    store.write(".gitignore", "memory/\n")
    store.in_git().adopted()
    before = store.files()
    (record,) = world.apply(add(store / "memory/garden.md", FACT, world.say(FACT)))
    assert record.status == "applied" and store.git("ls-files", "memory") == ""
    world.undo(record.id)
    assert store.files() == before


def test_looking_at_a_repository_never_takes_its_index(world, folder):
    store = folder("openclaw").in_git().adopted()
    world.apply()
    indexes = [root / ".git/index" for root in (store.root, world.memory)]
    # With a file touched, a plain `git status` would write the index anew.
    for root in (store.root, world.memory):
        (root / "SOUL.md").write_bytes((root / "SOUL.md").read_bytes())
    before = [index.stat().st_ino for index in indexes]
    world.run("daily")
    examine()
    assert [index.stat().st_ino for index in indexes] == before
