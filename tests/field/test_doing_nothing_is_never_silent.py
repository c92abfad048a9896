import json
from datetime import UTC, datetime, timedelta

import pytest
from field.talk import entry_for_each, filing_in
from world import add

from repaso.reports.status import status
from repaso.setup.doctor import examine


def problems(world):
    with world.workspace() as ws:
        return " ".join(status(ws).problems)


@pytest.mark.parametrize("journal_grows", [False, True])
def test_doing_nothing_is_never_silent(world, model, journal_grows):
    def with_a_number(shown):
        return {"entries": [entry | {"text": "Chose 7."} for entry in entry_for_each(shown)["entries"]]}

    world.now = datetime.now(UTC) - timedelta(days=7)
    model.on |= {"reflect": entry_for_each if journal_grows else with_a_number, "daily": filing_in("user/mine.md")}
    for word in ("apple", "brick", "cloud", "dune", "ember", "fjord", "grape"):
        assert problems(world) == ""
        world.say(f"We chose the {word} design.")
        assert world.run("daily").exit_status == 0
        world.wait(hours=23)
    reason = "7 × Files such as those under user/" if journal_grows else "7 × “…” is not in what it cites"
    assert reason in problems(world) and any(reason in finding.text for finding in examine())
    model.on |= {"reflect": entry_for_each, "daily": filing_in("notes/designs.md")}
    world.say("We chose the hinge design.")
    world.run("daily")
    assert problems(world) == ""


def test_a_lock_file_is_no_proof_of_a_run(world):
    world.say("Remember that deploys go from the release branch.")
    world.apply()
    for lock in (locks := list((world.home / ".local/share/repaso").glob("*.lock"))):
        lock.write_text("1\n")
    world.run("daily")
    assert locks and "release branch" in world.read("notes/deploys-go-release.md")


def test_one_bad_item_is_explained_and_the_other_nine_land(world, model):
    said = [world.say(f"Server {n} is up.") for n in range(10)]
    said[4]["message"] = said[4]["message"][:8]
    items = [add("notes/servers.md", f"- {cited['quote']}", cited) for cited in said]
    model.on["weekly"] = f"```json\n{json.dumps({'items': items})}\n```"
    world.run("weekly")
    assert world.read("notes/servers.md").count("is up") == 9
    assert "not in the archive" in world.read("proposals/latest.md")
