"""`repaso recall` in a real process, by hand and as a hook."""

import json
import sqlite3
from contextlib import closing

import pytest

from repaso.conversations.ingest import ingest
from repaso.proposals.reads import Reader
from repaso.recall.context import recall
from repaso.recall.question import Question
from repaso.wake.hook import HOOK_BYTES


@pytest.fixture
def hook(repaso):
    def hook(prompt, *arguments, **event):
        return json.loads(repaso("recall", "--hook", *arguments, input=json.dumps({"prompt": prompt, **event})).stdout)

    return hook


@pytest.fixture
def folders(world, home):
    """Two projects that each have a checkout page."""
    text = "".join(
        f"- The checkout page is {name}-red. (told, fact, {name}, salience 3)\n" for name in ("shop", "coro")
    )
    world.write("journal/2026-01-02.md", text)
    with world.workspace() as ws:
        for name in ("shop", "coro"):
            (home / name / ".git").mkdir(parents=True)
            ws.projects.name(str(home / name))
    return home / "shop", home / "coro"


def test_the_working_folder_is_the_project_unless_one_is_named(repaso, folders):
    here = json.loads(repaso("recall", "checkout", "--budget", "120", "--json", cwd=folders[0]).stdout)
    assert "shop-red" in here["text"] and "coro" not in here["text"]
    assert 0 < here["tokens"] <= 120 and here["left_out"] == 1
    assert "coro-red" in repaso("recall", "checkout", "--budget", "120", "--project", "Coro", cwd=folders[0]).stdout


def test_mistakes_name_their_fix(repaso, folders):
    assert "from 1 up" in repaso("recall", "checkout", "--budget", "0", status=2).stderr
    assert "coro, shop" in repaso("recall", "checkout", "--project", "shp", status=2).stderr


def test_the_hook_answers_in_the_events_form_and_within_the_clients_limit(hook, world, folders):
    world.write("notes/long.md", "".join(f"- The checkout page has rule{n} and {'all ' * 90}.\n" for n in range(90)))
    event = {"cwd": str(folders[1] / "src"), "hook_event_name": "BeforeAgent"}
    answer = hook("Is the checkout page red?", "--budget", "90000", **event)["hookSpecificOutput"]
    text = answer["additionalContext"]
    assert answer["hookEventName"] == "BeforeAgent" and text.index("coro-red") < text.index("shop-red")
    assert len(text.encode()) <= HOOK_BYTES
    assert "rule" in (text := hook("checkout page", "--budget", "90000")["hookSpecificOutput"]["additionalContext"])
    assert HOOK_BYTES / 2 < len(text.encode()) <= HOOK_BYTES


@pytest.mark.parametrize("prompt", ["thanks", "Add a page for the privacy policy", "run the tests"])
def test_most_prompts_call_for_no_memory(world, folders, prompt):
    world.say("Thanks, that was quick.")
    world.say("Run the tests.")
    with world.workspace() as ws:
        assert recall(ws, Question(prompt, unasked=True), 1_000, Reader.AGENT).text == ""


def test_the_hook_leaves_out_what_was_said_in_its_own_conversation(world, home):
    said = {"type": "user", "uuid": "u1", "sessionId": "s1", "timestamp": "2026-01-05T08:00:00Z", "cwd": "/shop"}
    (folder := home / ".claude/projects/-shop").mkdir(parents=True)
    message = {"role": "user", "content": "The checkout page is red."}
    (folder / "s1.jsonl").write_text(json.dumps(said | {"message": message}) + "\n")
    with world.workspace() as ws:
        ingest(ws.db, ws.settings)
        found = [recall(ws, Question("checkout page", session=id), 1_000, Reader.AGENT).text for id in ("s1", "s2")]
    assert found[0] == "" and "is red" in found[1]


def test_the_hook_lets_the_prompt_go_on_whatever_is_wrong(repaso, hook, world, folders, home):
    assert repaso("recall", "--hook", input="not JSON", before=()).stdout == "{}\n"
    with closing(sqlite3.connect(home / ".local/share/repaso/repaso.db")) as other:
        other.executescript("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE")
        assert hook("checkout page") == {}
    (home / ".config/repaso").mkdir(parents=True)
    (home / ".config/repaso/config.toml").write_text("[broken")
    assert hook("checkout page") == {}
