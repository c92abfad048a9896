"""Claude Code's transcripts, saved where it saves them and at the world's time."""

import json
from datetime import timedelta

from repaso.conversations.ingest import ingest


def save(world, *records, session="one", folder="-w-bakery", ago=timedelta(0), **fields):
    file = world.home / f".claude/projects/{folder}/{session}.jsonl"
    file.parent.mkdir(parents=True, exist_ok=True)
    with file.open("a") as transcript:
        for record in records:
            world.wait(seconds=1)
            own = {"sessionId": session, "timestamp": (world.now - ago).isoformat(), "entrypoint": "cli"}
            print(json.dumps(record | own | fields), file=transcript)
    return file


def archived(world):
    with world.workspace() as ws:
        ingest(ws.db, ws.settings)
        return list(ws.archive.select("1", []))


def entry_for_each(shown):
    """A model that takes down all that it is shown, whoever said it."""
    said = [message for conversation in shown["conversations"] for message in conversation["messages"]]
    return {
        "entries": [
            {"kind": "fact", "text": one["text"], "evidence": [{"message": one["id"], "quote": one["text"]}]}
            for one in said
        ]
    }


def filing_in(path):
    """A model that files each journal entry there."""
    return lambda shown: {
        "items": [
            {"action": "add", "path": path, "proposed": f"- {entry['text']}", "evidence": entry["evidence"]}
            for entry in shown["entries"]
        ]
    }
