import json
import shutil

import pytest
from typer.testing import CliRunner
from world import add, replace

from repaso.cli.commands import app
from repaso.errors import RepasoError, UsageError
from repaso.memory import adopted
from repaso.setup import agent_checks
from repaso.wiring import connections

KINDS = ["claude-code", "openclaw", "buddy", "codex", "plain"]


def adopt(*arguments):
    return CliRunner().invoke(app, ["adopt", *map(str, arguments)], catch_exceptions=False).stdout


def roots(world):
    with world.workspace() as ws:
        return [store.root for store in adopted.load(ws.settings.paths.state).stores]


@pytest.mark.parametrize("kind", KINDS)
def test_a_folder_is_known_by_its_files_and_adopting_changes_none(world, folder, kind):
    before = (there := folder(kind, "somewhere/else")).files()
    (store,) = json.loads(adopt(there.root, "--json"))["stores"]
    assert (store["path"], store["layout"]) == (str(there.root), kind)
    world.say("Remember that the kiln is fired on Fridays.")
    world.run("monthly")
    assert there.files() == before


def test_the_seven_files_of_an_older_workspace_are_enough(world):
    (old := world.home / "clawd").mkdir()
    for name in ("AGENTS", "SOUL", "TOOLS", "IDENTITY", "USER", "HEARTBEAT", "MEMORY"):
        (old / f"{name}.md").write_text(f"# {name}\n")
    assert "an OpenClaw workspace, 7 files" in adopt(old)


def test_a_folder_is_written_only_while_it_is_adopted(world, folder):
    vault, said = folder("plain"), world.say("The tram is number 22.")
    change = replace(vault / "places/Porto.md", "number 1", "number 22", said)
    assert "nothing was adopted" in adopt(vault.root, "--dry-run")
    assert "outside the memory home" in world.apply(change)[0].verdict
    adopt(vault.root)
    assert "adopted already" in adopt(vault.root) and "~/vault" in adopt()
    (record,) = world.apply(change)
    adopt("--release", vault.root)
    with pytest.raises(RepasoError, match="outside the memory home"):
        world.undo(record.id)
    assert vault.read("places/Porto.md") == "The tram is number 22.\n"


@pytest.mark.parametrize(
    ("place", "cause"),
    [
        ("missing", "does not exist"),
        ("vault/index.md", "Name its folder"),
        ("", "holds all of your files"),
        ("agent-memory/notes", "memory home"),
        (".local", "private state"),
        ("empty", "--as"),
    ],
)
def test_what_cannot_be_adopted_is_refused_with_the_cause(world, folder, place, cause):
    folder("plain")
    world.write("notes/a.md", "- A.\n")
    (world.home / "empty").mkdir()
    with pytest.raises(UsageError, match=cause):
        adopt(world.home / place)
    assert roots(world) == []


def test_connecting_takes_on_the_agents_folders_as_they_appear_until_it_is_disconnected(world, folder):
    shop, named = folder("claude-code"), folder("claude-code", ".claude/agent-memory/reviewer").adopted()
    with world.workspace() as ws:
        plan = connections.plan("claude-code", places := ws.settings.places)
    assert plan.stores == [str(shop.root)]
    connections.connect(plan, places)
    blog = folder("claude-code", ".claude/projects/-projects-blog/memory")
    adopt("--release", shop.root)
    world.run("reflect")
    assert roots(world) == [str(named.root), str(blog.root)]
    connections.disconnect("claude-code", places)
    world.run("reflect")
    assert roots(world) == [str(named.root)]


def test_a_connection_from_before_adoption_takes_on_nothing_and_doctor_says_how(world, folder):
    folder("claude-code")
    with world.workspace() as ws:
        connections.connect(connections.plan("claude-code", places := ws.settings.places), places)
        assert "memory of its own" not in str(list(agent_checks.wiring(ws)))
        (places.state / adopted.FILE).unlink()
        assert "memory of its own" in str(list(agent_checks.wiring(ws)))
    world.run("reflect")
    assert roots(world) == []


def test_an_excluded_projects_notes_are_left_alone(world, claude):
    world.settings["conversations"] = {"exclude_projects": ["/projects/shop"]}
    (record,) = world.apply(
        add(claude / "project_releases.md", "- Hotfixes are fine.", world.say("Hotfixes are fine."))
    )
    assert record.status == "rejected"


def test_a_disk_that_is_away_loses_nothing(world, folder):
    vault = folder("plain").adopted()
    (record,) = world.apply(add(vault / "places/Porto.md", "- Port is sweet.", world.say("Port is sweet.")))
    shutil.move(vault.root, world.home / "unplugged")
    assert "--release ~/vault" in world.run("monthly").warnings[0]
    assert not vault.root.exists() and world.queue() == []
    shutil.move(world.home / "unplugged", vault.root)
    world.undo(record.id)
    assert vault.read("places/Porto.md") == "The tram is number 1.\n"


def test_a_symlink_in_a_store_leads_no_edit_out_of_it(world, claude):
    (secret := world.home / "diary.md").write_text("- Private.\n")
    (claude.root / "diary.md").symlink_to(secret)
    said = world.say("The kiln is fired on Fridays.")
    for path in (claude / "diary.md", claude / "../notes.md", claude / ".hidden/a.md", claude / "run.sh"):
        assert world.apply(add(path, "- The kiln is fired on Fridays.", said))[0].status == "rejected"
    assert secret.read_text() == "- Private.\n"


@pytest.mark.parametrize(
    ("place", "beside", "kind", "layout"),
    [
        ("copy", "MEMORY.md", "feedback", "claude-code"),
        ("shelf", "dune.md", "book", "plain"),
        ("vault", ".obsidian/app.json", "project", "plain"),
        ("site", "package.json", "reference", "project"),
        ("projects/thesis/memory", "b.md", "book", "plain"),
        ("elsewhere/projects/-home-kit-shop/memory", "b.md", "book", "claude-code"),
    ],
)
def test_a_description_and_a_type_do_not_make_any_folder_claude_codes(world, place, beside, kind, layout):
    (file := world.home / place / beside).parent.mkdir(parents=True)
    file.touch()
    (world.home / place / "a.md").write_text(f"---\ndescription: A page\ntype: {kind}\n---\n")
    assert json.loads(adopt(world.home / place, "--json"))["stores"][0]["layout"] == layout


def test_a_project_of_mostly_markdown_says_how_to_adopt_it_as_notes(world, folder):
    vault = folder("plain").in_git()
    shutil.rmtree(vault.root / ".obsidian")
    vault.write("CLAUDE.md", "Be brief.\n")
    assert "--as plain" in CliRunner().invoke(app, ["adopt", str(vault.root)]).output
