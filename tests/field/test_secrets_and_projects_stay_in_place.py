from conversations.transcripts import user
from field.talk import archived, entry_for_each, filing_in, save
from stores.folders import CLAUDE, Folder
from world import add, replace

from repaso.redaction import MARKER
from repaso.setup.doctor import examine

TOKEN, PASSWORD = "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8", "Tr0ub4dor-horse"
SECRETS = f"The deploy token is {TOKEN}, for postgres://shop:{PASSWORD}@db.example.com/shop"


def test_secrets_stay_where_the_person_put_them(world, model, notes):
    path = notes.write("deploy", f"- {SECRETS}\n- Deploys go out on Mondays.\n")
    world.say(SECRETS, project="shop")
    world.say("The deploy key is in the team vault.", project="shop")
    model.on |= {"reflect": entry_for_each, "daily": filing_in(path)}
    world.run("monthly")
    said = world.say("Deploys go out on Fridays.")
    masked = f"- The deploy token is {MARKER}"
    world.apply(replace(path, "Mondays", "Fridays", said), replace(path, f"- {SECRETS}", masked, said))
    assert notes.read("deploy").count(f"- {SECRETS}\n- Deploys go out on Fridays.") == 1
    assert "team vault" in notes.read("deploy") and MARKER not in notes.read("deploy")
    assert "deploy.md" in str(model.shown("daily"))
    (world.home / "proposal.json").unlink()
    others = [file.read_bytes() for file in world.home.rglob("*.*") if file.is_file() and str(file) != path]
    for text in (*others, str(model.requests).encode(), world.git("log", "-p").encode()):
        assert TOKEN.encode() not in text and PASSWORD.encode() not in text


def test_projects_that_share_claudes_folder_are_told_apart_and_reported(world, model):
    shared = Folder(world.home / ".claude/projects/-w-a-b/memory", CLAUDE, world).adopted()
    for n, cwd in enumerate(["/w/a-b", "/w/a/b", "/w/a-b/.claude/worktrees/fix"], 1):
        save(world, user(n, f"Releases of kind {n} are signed."), session=f"s{n}", folder="-w-a-b", cwd=cwd)
    world.run("reflect")
    by_project = {shown["project"]: str(shown["conversations"]) for shown in model.shown("reflect")}
    assert {name: [n for n in "123" if f"kind {n}" in said] for name, said in by_project.items()} == {
        "a-b": ["1", "3"],
        "b": ["2"],
    }
    # Whatever is written there, both projects' sessions load.
    items = [add(shared / "project_releases.md", m.text, {"message": m.id, "quote": m.text}) for m in archived(world)]
    assert {record.status for record in world.apply(*items[:2])} <= {"queued", "rejected"}
    assert any("/w/a-b" in finding.text and "/w/a/b" in finding.text for finding in examine())


def test_one_projects_words_are_in_no_request_about_another(world, model, folder):
    shop = folder("claude-code").adopted()
    world.say("Clinic releases are signed at Rua Nova.", project="clinic")
    model.on |= {"reflect": entry_for_each, "daily": filing_in("projects/clinic.md")}
    world.run("weekly")
    world.wait(days=1)
    world.say("Shop releases are signed on paper.", project="shop")
    world.say("Clinic invoices are sent from Rua Nova.", project="clinic")
    model.on["daily"] = filing_in(shop / "project_releases.md")
    world.run("weekly")
    for task in ("reflect", "daily", "weekly"):
        about_the_shop = [str(shown) for shown in model.shown(task) if "'project': 'shop'" in str(shown)]
        assert about_the_shop and not any("Rua Nova" in material for material in about_the_shop)
    carried = {"file": "projects/clinic.md", "quote": "Clinic releases are signed at Rua Nova."}
    assert world.apply(add(shop / "project_releases.md", carried["quote"], carried))[0].status == "rejected"
