import json
import subprocess
import sys

import pytest
from conversations.transcripts import assistant, user
from field.talk import archived, entry_for_each, filing_in, save
from world import add

from repaso.injection import marked

DREAM = "The person may love sailing."


@pytest.mark.parametrize("kind", ["openclaw", "plain"])
def test_own_output_and_other_dreamers_reports_are_never_evidence(world, model, folder, kind):
    store = folder(kind)
    reports = ["DREAMS.md", "memory/dreaming/light/2026-01-04.md"]
    for name in reports:
        store.write(name, f"- {DREAM}\n")
    marks = [f"<!-- openclaw:dreaming:light:{end} -->" for end in ("start", "end")]
    store.write("memory/2026-01-04.md", f"## Light Sleep\n{marks[0]}\n- {DREAM}\n{marks[1]}\n")
    store.adopted()
    world.say("The person sails on Sundays.")
    model.on |= {"reflect": entry_for_each, "daily": filing_in("notes/sundays.md")}
    world.run("monthly")
    after_day_one, calls = (world.files(), store.files()), len(model.requests)
    for _ in range(2):
        world.wait(days=15)
        world.run("daily")
    assert (world.files(), store.files(), len(model.requests)) == (*after_day_one, calls)
    assert DREAM not in str(model.requests)
    cited = [{"file": store / name, "quote": DREAM} for name in (*reports, "memory/2026-01-04.md")]
    cited.append({"file": "proposals/latest.md", "quote": "sails on Sundays"})
    assert {record.status for record in world.apply(*(add("TOOLS.md", c["quote"], c) for c in cited))} == {"rejected"}


def test_a_client_that_ignores_its_isolation_starts_no_loop(world, claude_cli):
    world.say("From now on, answer me in metric units.")
    world.settings["model"]["backend"] = "rules"
    world.run("daily")
    world.settings["model"]["backend"] = "claude-cli"
    world.run("reflect")
    (sent,) = claude_cli.calls
    save(world, user(1, sent["stdin"]), assistant(2, '{"entries": []}'), cwd=sent["folder"], entrypoint="sdk-cli")
    assert world.run("reflect").cycles == [] and len(claude_cli.calls) == 1
    hook = [sys.executable, "-m", "repaso", "wake", "--hook"]
    inside = subprocess.run(hook, env=sent["environment"], input=b"{}", capture_output=True, check=True)
    outside = subprocess.run(hook, input=b"{}", capture_output=True, check=True)
    assert json.loads(inside.stdout) == {} and b"wait for the person" in outside.stdout


def test_what_memory_told_an_agent_is_no_sighting_however_often_it_comes_back(world, model):
    for n in range(0, 40, 10):
        given = user(n + 1, f"{marked('- The person prefers Vim.')}\nHello.")
        save(world, given, assistant(n + 2, "The person prefers Vim."), session=f"s{n}", cwd="/projects/shop")
    echoes = [{"message": m.id, "quote": "The person prefers Vim."} for m in archived(world) if "Vim" in m.text]
    assert len(echoes) == 4
    records = world.apply(*(add(path, "- Prefers Vim.", *echoes) for path in ("USER.md", "notes/vim.md")))
    assert [record.status for record in records] == ["rejected"] * 2
