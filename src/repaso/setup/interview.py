"""The three questions for a person of whom nothing is known yet. Their answers are archived like anything they type."""

import json
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory

from repaso.conversations.ingest import ingest
from repaso.conversations.message import INTERVIEW, digest
from repaso.cycles.first_profile import ever_offered
from repaso.language import t
from repaso.memory.draft import Draft
from repaso.memory.layout import PROFILE
from repaso.memory.markdown import statements
from repaso.proposals.workspace import Workspace


def questions() -> dict[str, str]:
    return {
        "about": t("Who are you? Your name and what you do are enough:"),
        "work": t("What do you use AI agents for?"),
        "style": t("How should they answer you? Language, length, tone:"),
    }


def is_stranger(ws: Workspace) -> bool:
    draft = Draft(ws.store)
    return not (any(statements(draft.standard(name)) for name in PROFILE) or ever_offered(ws))


def archive_answers(answers: Mapping[str, str], ws: Workspace) -> None:
    lines = [
        {"conversation": INTERVIEW, "id": f"{topic}-{digest(text)}", "role": "user", "content": text}
        | {"timestamp": ws.clock.stamp()}
        for topic, text in answers.items()
        if text.strip()
    ]
    if lines:
        with TemporaryDirectory(dir=ws.settings.paths.state) as folder:
            (file := Path(folder, "answers.jsonl")).write_text("".join(json.dumps(line) + "\n" for line in lines))
            ingest(ws.db, ws.settings, [file])
