"""The first profile, drafted from what the person has already written and said. All of it goes to the queue."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Literal

from msgspec import Struct

from repaso.conversations.archive import is_excluded
from repaso.conversations.message import Message, digest, is_interview
from repaso.cycles.backlog import learning_since
from repaso.cycles.changes import Quote, completed, evidence_of
from repaso.cycles.copying import copied
from repaso.cycles.view import Task, View, within
from repaso.language import t, tn
from repaso.memory.agent_files import personal_files
from repaso.memory.labels import without_labels
from repaso.memory.layout import PROFILE, RULES, USER, WHO_I_AM
from repaso.memory.markdown import statements
from repaso.models.sentences import own_sentences
from repaso.models.statements import find_statements
from repaso.proposals.evidence import typed
from repaso.proposals.fit import profile_size
from repaso.proposals.item import Evidence, Item, Record
from repaso.proposals.questions import Batch, Questions
from repaso.proposals.verify import Proposal
from repaso.proposals.workspace import Workspace
from repaso.words import alike, clip, fold

KIND = "profile"
MESSAGE_CHARACTERS = 600

_CONVERSATIONS = "conversations"
_INTRODUCTION = re.compile(r"(my name is|i work (as|at)|i teach|me llamo|mi nombre es|trabajo (como|de)|doy clases?) ")
_PERSONAL = re.compile(
    r"\b(i'?m|i am|i (?:work|teach|live|like|hate|prefer|use|want)|i|me|my|always|never|from now on|don'?t"
    r"|soy|trabajo|vivo|prefiero|me gusta|quiero|uso|mis?|siempre|nunca|a partir de ahora)\b"
)


class Line(Struct):
    evidence: list[Quote]
    path: Literal["USER.md", "AGENTS.md", "SOUL.md"]
    text: str


class Profile(Struct):
    items: list[Line]


def with_personal_files(ws: Workspace) -> Workspace:
    left_out = ws.settings.conversations
    return replace(ws, outside=personal_files(ws.store.root, left_out.exclude_projects, left_out.exclude_agents))


def propose(ws: Workspace, questions: Questions) -> Proposal:
    view, progress = View(ws), questions.progress(KIND)
    said = [
        message
        for message in ws.archive.select("speaker = 'human' AND time BETWEEN ? AND ?", [learning_since(ws), ws.horizon])
        if not is_excluded(message, ws.exclusions)
    ]
    answers = [message for message in said if is_interview(message.conversation)]
    # Each file and the conversations are drafted from once, so that a second init asks nothing and pays nothing.
    versions = {digest(path, text): path for path, text in ws.outside.items()}
    subjects = progress.still_open([*versions, *[_CONVERSATIONS] * (len(said) > len(answers))])
    files = {versions[subject]: ws.outside[versions[subject]] for subject in subjects if subject in versions}
    said = [message for message in said if _CONVERSATIONS in subjects and message not in answers]
    drafted = _Drafted(ws, view)
    items = drafted.new(map(_answered, answers))
    if questions.judged:
        for answer in questions.ask(KIND, Profile, lambda: _batches(files, said, subjects, drafted, ws)):
            items += drafted.new(map(_item, answer.reply.items))
    else:
        # The person's words go first: the daily cycle will come upon them again, and knows its twins by their quotes.
        items += drafted.new(item for message in reversed(said) for item in _stated(message))
        items += drafted.new(item for path, text in files.items() for item in copied(path, text, drafted.has, ws))
        questions.deal_with(progress, subjects)
    if drafted.left_out:
        ws.warn(
            tn(
                "{n} passage was left out of the draft, to keep the profile within profile_characters.",
                "{n} passages were left out of the draft, to keep the profile within profile_characters.",
                drafted.left_out,
            )
        )
    return Proposal([completed(item, view, ws) for item in items])


def ever_offered(ws: Workspace) -> list[Record]:
    return ws.ledger.select("role = 'profile' AND id IN (SELECT item FROM events WHERE status = 'queued')")


class _Drafted:
    """The lines that the profile has, or that were ever put to the person for it."""

    def __init__(self, ws: Workspace, view: View) -> None:
        offered = ever_offered(ws)
        texts = [*map(view.draft.standard, PROFILE), *(record.item.proposed for record in offered)]
        self.lines = [without_labels(line) for text in texts for line in statements(text)]
        waiting = sum(len(record.text) for record in offered if record.alive)
        self.room = ws.settings.memory.profile_characters - profile_size(view.draft) - waiting
        self.left_out = 0

    def has(self, text: str, pending: Iterable[str] = ()) -> bool:
        known = [*self.lines, *(line for block in pending for line in statements(block))]
        return all(any(alike(line, other) for other in known) for line in statements(text))

    def new(self, items: Iterable[Item]) -> list[Item]:
        taken = []
        for item in (item for item in items if not self.has(item.proposed)):
            if len(item.proposed) > self.room:
                self.left_out += 1
                continue
            self.room -= len(item.proposed) + len(item.section) + len(" (told)\n")
            self.lines += statements(item.proposed)
            taken.append(item)
        return taken


def _told(message: Message, text: str, quote: str, is_rule: bool) -> Item:
    place = (RULES, "") if is_rule else (USER, WHO_I_AM)
    reason = "You said how you want things done." if is_rule else "You said this about yourself."
    cited = (Evidence(quote, message.id),)
    return Item("add", place[0], "", f"- {' '.join(text.split())}", place[1], reason=reason, evidence=cited)


def _answered(message: Message) -> Item:
    """An answer such as "short ones" means nothing without its question."""
    topic = str(message.source_id).partition("-")[0]
    opening = {"work": t("What I use AI agents for:"), "style": t("How to answer me:")}.get(topic, "")
    return _told(message, f"{opening} {message.text}", message.text, is_rule=topic == "style")


def _stated(message: Message) -> Iterator[Item]:
    for statement in find_statements(words := typed(message)):
        if statement.kind == "preference":
            yield _told(message, statement.text, statement.quote, is_rule=True)
    for sentence in own_sentences(words):
        if _INTRODUCTION.match(fold(sentence.masked)) and len(sentence.text) < 200 and "?" not in sentence.text:
            yield _told(message, sentence.text, sentence.text, is_rule=False)


def _item(line: Line) -> Item:
    return Item(
        "add", line.path, "", line.text, reason="It is part of your first profile.", evidence=evidence_of(line.evidence)
    )


def _batches(
    files: dict[str, str], said: list[Message], subjects: list[str], drafted: _Drafted, ws: Workspace
) -> Iterator[Batch]:
    task, texts = Task(ws, KIND, Profile), {message: clip(typed(message), MESSAGE_CHARACTERS) for message in said}
    shown = ({"path": path, "text": clip(text, task.files_room // 2)} for path, text in files.items())
    weights = {message: len(set(_PERSONAL.findall(fold(text).replace("’", "'")))) for message, text in texts.items()}
    personal = sorted((message for message in reversed(said) if weights[message]), key=lambda m: -weights[m])
    material = {
        "characters": max(drafted.room, 0),
        "known": within(drafted.lines, task.lists_room),
        "files": within(shown, task.input_room),
        "messages": within(
            (
                {"id": m.id, "day": str(ws.clock.day(m.time)), "project": ws.projects.name(m.project), "text": texts[m]}
                for m in personal
            ),
            task.files_room,
        ),
    }
    if material["files"] or material["messages"]:
        yield task.batch(material, subjects)
