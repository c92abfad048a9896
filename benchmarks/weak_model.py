"""Shows what the checks make of a local model's proposals. With a very small model, those are mostly nonsense.

    python benchmarks/weak_model.py BASE_URL [DAYS]

The demo's first DAYS of conversations are saved in a scratch home, and one weekly run learns from them. Prints how the
replies and their items fared, then every item that was applied or queued, to be read against its quotes.
"""

import re
import sys
import tempfile
from collections import Counter
from dataclasses import replace
from datetime import UTC, datetime, time, timedelta
from pathlib import Path

from repaso import runner
from repaso.clock import Clock
from repaso.conversations.ingest import ingest
from repaso.demo.life import isolated
from repaso.demo.script import load_script
from repaso.demo.transcripts import write_conversation
from repaso.logs import configure_logging
from repaso.models.backend import Answer, Request
from repaso.models.local import Local
from repaso.proposals.item import Status
from repaso.proposals.workspace import open_workspace
from repaso.settings import Settings

MONDAY = datetime(2026, 1, 5, tzinfo=UTC)


class Helped(Local):
    """Left alone, a tiny model repeats itself until it is cut off and cites no real message, so the later checks
    would see nothing. Here the schema holds it to short lists, and to the ids in its material."""

    def answer(self, request: Request) -> Answer:
        ids = re.findall(r'"id": "(m\w+)"', request.material)
        return super().answer(replace(request, schema=narrowed(request.schema, ids, longest=3)))


def narrowed(schema: dict, ids: list[str], longest: int) -> dict:
    if "items" in schema:
        return schema | {"items": narrowed(schema["items"], ids, longest=1), "maxItems": longest}
    fields = {name: narrowed(field, ids, longest) for name, field in schema.get("properties", {}).items()}
    if "message" in fields and ids:
        fields["message"] = {"enum": ids}
    return schema | {"properties": fields} if fields else schema


def main(home: Path, base_url: str, days: int) -> None:
    for conversation in (conversation for conversation in load_script() if conversation.day < days):
        day = MONDAY + timedelta(conversation.day)
        write_conversation(home, conversation, datetime.combine(day, conversation.at, UTC))
    settings = Settings(model={"base_url": base_url, "reply_tokens": 1_000, "request_characters": 20_000})
    configure_logging(settings.paths.state, to_stderr=False)
    with open_workspace(settings, Clock(UTC, datetime.combine(MONDAY + timedelta(days), time(4), UTC))) as ws:
        ingest(ws.db, settings)
        with runner.open_session(ws, backend=Helped(settings.model)) as session:
            runner.run(session, "weekly")
        calls, valid = (ws.db.execute(f"SELECT count(*) FROM {table}").fetchone()[0] for table in ("calls", "replies"))
    outcome = session.outcome
    print(f"{calls} calls, {valid} valid replies.", *outcome.problems, outcome.postponed, sep="\n")
    records = [record for record in outcome.records.values() if not record.item.bookkeeping]
    print(f"{len(records)} items: {dict(Counter(str(record.status) for record in records))}")
    for reason, times in Counter(r.verdict for r in records if r.status is Status.REJECTED).most_common():
        print(f"{times:4} rejected: {reason}")
    for record in (record for record in records if record.status is not Status.REJECTED):
        print(f"\n{record.status} in {record.path}: {record.item.proposed}")
        print(*(f"  quoting: {source.quote}" for source in record.sources), sep="\n")


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as scratch, isolated(Path(scratch)):
        main(Path(scratch), sys.argv[1], int(sys.argv[2]) if sys.argv[2:] else 7)
