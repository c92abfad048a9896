"""Reads a proposal that anyone wrote as JSON."""

import json
from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct

from repaso.errors import UsageError
from repaso.files import tidy_path
from repaso.limits import (
    ITEM_TOO_LONG,
    LARGEST_PROPOSAL,
    LONGEST_ITEM,
    MOST_ITEMS,
    PROPOSAL_TOO_LARGE,
    TOO_MANY_ITEMS,
    excess_of_json,
)
from repaso.models.replies import BadEntry
from repaso.proposals.item import Evidence, Item

# Of a path or a group, in an item that is too long to be kept.
LONGEST_NAME = 1_000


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
            content = file.read(LARGEST_PROPOSAL + 1)
        if len(content) > LARGEST_PROPOSAL:
            raise UsageError(f"{name} {PROPOSAL_TOO_LARGE}. Nothing was applied; split it.")
        text = content.decode(json.detect_encoding(content), "surrogatepass")
        if excess := excess_of_json(text):
            raise UsageError(f"{name} {excess}. Nothing was applied; correct it.")
        proposal = json.loads(text, strict=False)
    except OSError as error:
        raise UsageError(f"{name} cannot be read: {error.strerror}. Check the path.") from None
    except json.JSONDecodeError as error:
        raise UsageError(f"{name} is not valid JSON: {error}. Nothing was applied; correct it there.") from None
    except ValueError:
        raise UsageError(f"{name} is not JSON in UTF-8. Nothing was applied; save it again as UTF-8.") from None
    if not isinstance(proposal, dict) or not isinstance(proposal.get("items"), list):
        raise UsageError(f'{name} is not a proposal. Write it as {{"items": [{{"action": "add", "path": …}}, …]}}.')
    if len(proposal["items"]) > MOST_ITEMS:
        raise UsageError(f"{name} {TOO_MANY_ITEMS}. Nothing was applied; split it.")
    return [_item(raw) for raw in proposal["items"]]


def _item(raw: object) -> Item:
    if len(json.dumps(raw, ensure_ascii=False)) > LONGEST_ITEM:
        # Its texts are dropped rather than cut, as half a secret would not be recognised.
        fields = raw.items() if isinstance(raw, dict) else ()
        names = {key: value for key, value in fields if key in ("path", "group") and len(str(value)) <= LONGEST_NAME}
        return msgspec.structs.replace(malformed(BadEntry("items", names, "")), malformed=f"It {ITEM_TOO_LONG}.")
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
