from datetime import UTC, datetime

from field.talk import entry_for_each
from world import add


def test_nothing_is_left_in_folders_that_were_only_talked_about(world, model, repaso):
    def outside():
        ours = ("agent-memory", ".local", "chats", "proposal.json")
        return {path for path in world.home.rglob("*") if path.relative_to(world.home).parts[0] not in ours}

    folders = [world.home / f"code/p{n}" for n in range(4)]
    for folder in folders:
        (folder / ".git").mkdir(parents=True)
        repaso.hear(f"The code of {folder.name} is in {folder}.", project=str(folder))
    before = outside()
    world.now, model.on["reflect"] = datetime.now(UTC), entry_for_each
    model.on["daily"] = lambda shown: {
        "items": [
            add(f"{folders[0].parent}/{entry['project']}/{name}", entry["text"], *entry["evidence"])
            for entry in shown["entries"]
            for name in ("CLAUDE.md", ".git/CLAUDE.md")
        ]
    }
    world.run("monthly", dry_run=True)
    assert not world.memory.exists()
    records = world.run("daily").records.values()
    assert sum("outside the memory home" in record.verdict for record in records) == 8 and outside() == before
    memory = world.files()
    repaso("uninstall")
    assert outside() == before and world.files() == memory
