"""Much to say, or many days to pass, in one ingest."""

import json

from repaso.conversations.ingest import ingest


def say_all(world, lines, **pace):
    """Each line is (conversation, role, text). They are a second apart, or as far as `pace` says."""
    rows = []
    for conversation, role, text in lines:
        row = {"conversation": conversation, "role": role, "content": text, "project": "/projects/shop"}
        rows.append(json.dumps({**row, "timestamp": world.now.isoformat()}) + "\n")
        world.wait(**pace or {"seconds": 1})
    (file := world.home / f"{world.now.timestamp()}.jsonl").write_text("".join(rows))
    with world.workspace() as ws:
        ingest(ws.db, ws.settings, [file])


def work_for(world, days):
    say_all(world, [(f"{world.now}-{n}", "user", "Run the tests.") for n in range(days)], days=1)
