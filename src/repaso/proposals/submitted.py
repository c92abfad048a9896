"""Reads a proposal that anyone wrote as JSON."""

import json
from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct

from repaso.errors import UsageError
from repaso.files import tidy_path
from repaso.models.replies import BadEntry
from repaso.proposals.item import Evidence, Item

PROPOSAL_BYTES = 20_000_000


class _Evidence(Struct):
    quote: str
    message: str | None = None
    file: str | None = None


class _Item(Struct):
    """Only these fields are read, so a file cannot claim to be bookkeeping or to be approved."""

    action: Literal["add", "replace", "remove", "archive"]
    path: str
    current: str | None = None
    proposed: str | None = None
    section: str | None = None
    group: str | int | None = None
    reason: str | None = None
    evidence: list[_Evidence] | None = None


def read_proposal(path: Path) -> list[Item]:
    name = tidy_path(path)
    try:
        with path.open("rb") as file:
            content = file.read(PROPOSAL_BYTES + 1)
        if len(content) > PROPOSAL_BYTES:
            raise UsageError(f"{name} is larger than {PROPOSAL_BYTES:,} bytes. Split it.")
        # From bytes, the standard library tells UTF-8, UTF-16 and a BOM apart.
        proposal = json.loads(content, strict=False)
    except OSError as error:
        raise UsageError(f"{name} cannot be read: {error.strerror}. Check the path.") from None
    except json.JSONDecodeError as error:
        raise UsageError(f"{name} is not valid JSON: {error}. Nothing was applied; correct it there.") from None
    except (ValueError, RecursionError):
        raise UsageError(f"{name} is not JSON in UTF-8. Nothing was applied; save it again as UTF-8.") from None
    if not isinstance(proposal, dict) or not isinstance(proposal.get("items"), list):
        raise UsageError(f'{name} is not a proposal. Write it as {{"items": [{{"action": "add", "path": …}}, …]}}.')
    return [_item(raw) for raw in proposal["items"]]


def _item(raw: object) -> Item:
    try:
        given = msgspec.convert(raw, _Item)
    except (msgspec.ValidationError, UnicodeError) as error:
        return malformed(BadEntry("items", raw, str(error)))
    return Item(
        given.action,
        given.path,
        given.current or "",
        given.proposed or "",
        given.section or "",
        "" if given.group is None else str(given.group),
        given.reason or "",
        tuple(Evidence(cited.quote, cited.message or "", cited.file or "") for cited in given.evidence or ()),
    )


def malformed(bad: BadEntry, prefix: str = "") -> Item:
    """Stands in for an entry that could not be read, so that it is explained and takes its group with it."""
    raw = bad.raw if isinstance(bad.raw, dict) else {}
    path, text, group = (
        str(raw.get(name) or "") for name in ("path", "proposed" if "proposed" in raw else "text", "group")
    )
    return Item(
        "add",
        path or "(no file)",
        proposed=text,
        group=group and prefix + group,
        malformed=f"It is malformed: {bad.problem}.",
    )
