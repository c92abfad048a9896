"""What may not go into a project's files, which anyone with its repository can read."""

import re
from pathlib import PurePosixPath

from repaso.files import tidy_path
from repaso.memory.draft import Draft
from repaso.memory.header import fields_of
from repaso.memory.layout import USER, Role
from repaso.memory.wiki.people import names_in
from repaso.memory.wiki.personal import Kind, personal_in
from repaso.proposals.evidence import Support
from repaso.proposals.item import Item
from repaso.proposals.workspace import Workspace

_OWN_NAME = re.compile(r"(?i:\bname(?:\W{0,4}:\W*| is )|\bnombre\W{0,4}:\W*|\bme llamo )((?:[A-ZÀ-Þ]\w+ ?)+)")


def why_not_public(item: Item, support: Support, ws: Workspace, draft: Draft) -> str:
    if support.basis.inferred:
        return "It is inferred. A project's files take only what you said or agreed to."
    owner = ws.project_of(item.path)
    for path in (source.file for source in support.sources if source.file and item.proposed):
        if draft.is_profile(path) or ws.store.role(path) is Role.THEIRS:
            return f"It comes from {tidy_path(path)}, which is about you, and a project's files are public."
        if (other := str(fields_of(draft.text(path)).get("project") or owner)).lower() != owner:
            return f"It would put words said in the project {other} in the files of {owner}."
    speakers = [message.name for message in support.messages if message.speaker == "human" and message.name]
    # A new note's file name also becomes its title and its line in the index.
    is_new_note = ws.store.role(item.path) is Role.NOTE and not draft.exists(item.path)
    words = re.split(r"[-_ ]+", PurePosixPath(item.path).stem) * is_new_note
    name = "\n".join((" ".join(words), *map(str.title, words)))
    return why_personal(f"{name}\n{item.title}\n{item.section}\n{item.proposed}", draft, speakers, but_for=item.current)


def why_personal(text: str, draft: Draft, speakers: list[str] | None = None, but_for: str = "") -> str:
    """`but_for` is the text that it replaces: what stands in the file already is not given away."""
    profile = draft.standard(USER)
    people = [*(speakers or ()), *_OWN_NAME.findall(profile), *names_in(profile)]
    standing = personal_in(but_for, people)
    for kind, found in personal_in(text, people):
        if (kind, found) not in standing:
            return _verdict(kind, found)
    return ""


def _verdict(kind: Kind, found: str) -> str:
    return {
        Kind.EMAIL: f"A project's files are public, and “{found}” is an e-mail address.",
        Kind.ADDRESS: f"A project's files are public, and “{found}” is a private IP address.",
        Kind.HOME: f"A project's files are public, and “{found}” is a path in a home folder.",
        Kind.PHONE: f"A project's files are public, and “{found}” is a phone number.",
        Kind.MONEY: f"A project's files are public, and “{found}” is an amount of money.",
        Kind.NAME: f"A project's files are public, and “{found}” looks like a person's name.",
        Kind.MATTER: f"A project's files are public, and “{found}” is a personal matter.",
    }[kind]
