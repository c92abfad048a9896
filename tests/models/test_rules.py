import json
import re
from typing import Any

import msgspec

from repaso.models.backend import Request


class Reply(msgspec.Struct):
    entries: list[dict[str, Any]] = []
    items: list[dict[str, Any]] = []


def answer(start, task, material):
    (result,) = start("rules").ask([Request(task, "", json.dumps(material), {}, "cheap")], Reply, "c")
    return result


def reflect(start, *texts, speaker="person"):
    messages = [{"id": f"m{number}", "speaker": speaker, "text": text} for number, text in enumerate(texts)]
    return answer(start, "reflect", {"conversations": [{"messages": messages}]}).reply.entries


def daily(start, entries, files=None):
    files = [{"path": path, "text": text} for path, text in (files or {}).items()]
    return answer(start, "daily", {"project": None, "entries": entries, "files": files}).reply.items


def test_reflect_takes_the_persons_statements_and_not_the_assistants(start):
    said = "Remember that the shop closes at six."
    assert reflect(start, said, speaker="assistant") == []
    assert reflect(start, "Hello.", f"Good. {said}") == [
        {
            "kind": "fact",
            "text": "The shop closes at six.",
            "salience": 3,
            "evidence": [{"message": "m1", "quote": said}],
        }
    ]


def test_rules_leave_no_call_and_no_saved_reply(start, db):
    assert reflect(start, "Remember that the shop closes at six.")
    assert db.execute("SELECT task FROM calls UNION SELECT task FROM replies").fetchall() == []


def test_preferences_go_to_the_profile_once_each(start):
    items = daily(start, reflect(start, "From now on:\n- use pnpm\n- never push to main", "Use pnpm from now on."))
    assert [(item["path"], item["section"], item["proposed"]) for item in items] == [
        ("AGENTS.md", "Rules", "- Use pnpm."),
        ("AGENTS.md", "Rules", "- Never push to main."),
    ]
    assert "not by a model" in items[0]["reason"]


def test_a_fact_joins_a_note_only_when_it_clearly_covers_the_topic(start):
    files = {
        "USER.md": "The staging database backup runs nightly.",
        "notes/staging.md": "The staging database has a backup in Dublin.",
    }
    said = [
        "Remember that the staging database backup runs nightly.",
        "Recuerda que la reunión de staging es el lunes.",
    ]
    paths = [item["path"] for item in daily(start, reflect(start, *said), files)]
    assert paths == ["notes/staging.md", "notes/reunion-staging-lunes.md"]


def test_a_fact_joins_a_note_made_earlier_in_the_same_reply(start):
    said = ["Remember that the staging database is on port 5433.", "Remember that port 5433 of staging needs TLS."]
    assert [item["path"] for item in daily(start, reflect(start, *said))] == ["notes/staging-database-port.md"] * 2


def test_a_fact_in_another_script_still_gets_a_plain_file_name(start):
    items = daily(start, reflect(start, "Remember that сервер стоит в Риге.", "Remember: 会議は月曜日です"))
    assert len({item["path"] for item in items}) == 2
    assert all(re.fullmatch(r"notes/[a-z0-9-]+\.md", item["path"]) for item in items)


def test_of_a_models_entries_only_the_persons_explicit_words_are_taken(start):
    def entry(quote):
        return {"kind": "fact", "text": "Ana loves pnpm.", "evidence": [{"message": "m1", "quote": quote}]}

    items = daily(start, [entry("pnpm is nice"), entry("From now on, use pnpm.")])
    assert [(item["path"], item["proposed"]) for item in items] == [("AGENTS.md", "- Use pnpm.")]


def test_a_task_that_needs_judgement_is_declined(start):
    assert "needs a model" in answer(start, "weekly", {}).error
