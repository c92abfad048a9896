"""The memory's files, as a person looks through them."""

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass
from datetime import date

from repaso.errors import UsageError
from repaso.memory.draft import Draft
from repaso.memory.header import as_date, as_number, fields_of, split_header
from repaso.memory.layout import Role, is_pinned
from repaso.memory.links import Link
from repaso.memory.pointers import links_to, listed
from repaso.memory.store import Unusable
from repaso.proposals.workspace import Workspace
from repaso.redaction import MARKER, find_secrets, redact
from repaso.state.forgotten import load_forgotten
from repaso.words import readable, visible

READABLE = frozenset(Role) - {Role.OTHER}


@dataclass(frozen=True)
class Note:
    path: str
    title: str
    summary: str
    pinned: bool
    reads: int
    last_used: date | None


def note(draft: Draft, path: str) -> Note:
    text, named = draft.text(path), listed(draft, path, path)
    fields = fields_of(text)
    reads, last_used = as_number(fields.get("access_count")), as_date(fields.get("last_accessed"))
    return Note(path, named.title, named.summary, is_pinned(text), reads, last_used)


def target_of(link: Link, draft: Draft, files: Collection[str]) -> str | None:
    """Which of these files a link leads to."""
    if link.by_name:
        return next((path for path in files if draft.leads_to(link, path)), None)
    target = draft.symlinks.get(link.target, link.target)
    return target if target in files else None


def linking_to(draft: Draft, path: str) -> list[Note]:
    return [note(draft, source) for source in draft.mentioning(path) if links_to(draft, source, path)]


def screen(ws: Workspace) -> Callable[[str], str]:
    """Blanks secrets, and forgotten text that a hand has put back."""
    forgotten = load_forgotten(ws.settings.paths.state)
    return lambda text: forgotten.mask(redact(readable(text)))


def shown_text(path: str, ws: Workspace) -> str:
    """Without frontmatter and title, and with every other line where it is in the file."""
    try:
        header, body = split_header(readable(ws.store.read(path) or ""))
    except Unusable as error:
        raise UsageError(str(error)) from None
    for secret in (secret for secret in find_secrets(body) if "\n" in secret):
        body = body.replace(secret, MARKER + "\n" * secret.count("\n"))
    body = re.sub(r"\A(\s*)# .*", r"\1", body)
    if ws.store.live_role(path) is Role.DAY:
        body = re.sub(r"(?m) <!--[^>\n]*-->(?=\r?$)", "", body)  # The ids of its messages.
    return "\n" * header.count("\n") + visible(screen(ws)(body))
