"""What a tiny model writes, with real quotes and a second check that upholds everything."""

import pytest
from world import add

from repaso.models.backend import Unavailable

FACT = "The staging database listens on port 5433."


@pytest.fixture
def said(world, model):
    world.settings = {"model": {"backend": "local"}}
    return world.say(FACT)


def test_the_journal_takes_no_empty_text_no_empty_quote_and_no_twin(world, model, said):
    entries = [{"kind": kind, "text": FACT, "evidence": [said]} for kind in ("fact", "idea", "lesson")]
    entries += [
        {"kind": "fact", "text": "...", "evidence": [said]},
        {"kind": "fact", "text": "The database is on fire.", "evidence": [{**said, "quote": "the"}]},
    ]
    rapport = {"trust": "low", "last_interaction": "purple", "tone": "dry", "next_need": "bananas"}
    model.on["reflect"] = {"entries": entries, "rapport": rapport}
    world.run("reflect")
    assert [line[:25] for line in world.read("journal/2026-01-05.md").splitlines()[2:]] == [f"- {FACT}"[:25]]
    assert world.read("relationship.md") == ""


def test_a_real_quote_does_not_vouch_for_something_else(world, said):
    records = world.apply(*(add(path, "- Always eat bananas.", said) for path in ("notes/food.md", "AGENTS.md")))
    assert [record.verdict for record in records] == ["Its text does not come from what it cites."] * 2


def test_lowering_the_size_of_requests_takes_effect_on_a_paused_cycle(world, model, said):
    def small_context(shown):
        if len(str(shown)) > 20_000:
            raise Unavailable("The prompt was cut. Lower request_characters.")
        return {"entries": []}

    model.on["reflect"] = small_context
    world.say("We went over it once more. " * 1_000)
    assert world.run("reflect").exit_status == 75
    world.settings["model"]["request_characters"] = 20_000
    assert world.run("reflect").exit_status == 0
