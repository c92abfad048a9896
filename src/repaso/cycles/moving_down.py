"""Moves what has settled in a note or on a card down to its project's wiki. Each file's move is one group."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby

from msgspec import Struct
from msgspec.structs import replace

from repaso.cycles import wiki
from repaso.cycles.stable_lines import Line, settled_lines
from repaso.cycles.view import Task, View, within
from repaso.memory.entries import entries_of
from repaso.memory.layout import Role
from repaso.memory.wiki.generated import has_room
from repaso.proposals.edits import is_stated
from repaso.proposals.item import Evidence, Item
from repaso.proposals.project_map import guides_of, wiki_of
from repaso.proposals.questions import Batch, Questions
from repaso.proposals.workspace import Workspace
from repaso.words import slug

STAGE = "descend"


class Instruction(Struct):
    lines: list[int]
    section: str


class Recorded(wiki.Drafted, kw_only=True):
    lines: list[int]


class Descent(Struct):
    instructions: list[Instruction] = []
    decisions: list[Recorded] = []


def by_model(view: View, ws: Workspace, questions: Questions) -> list[Item]:
    """The model only chooses among the lines. Instructions go word for word."""
    settled, items = settled_lines(view, ws), list[Item]()
    for answer in questions.ask(STAGE, Descent, lambda: _batches(settled, view, ws, questions)):
        known = {line.key: line for line in settled.get(answer.batch.about, ())}
        numbered = {number: known[key] for number, key in enumerate(answer.batch.subjects, 1) if key in known}
        choices: list[tuple[Instruction | Recorded, list[Line]]] = []
        for choice in list[Instruction | Recorded]((*answer.reply.decisions, *answer.reply.instructions)):
            # A line that has changed since the question, or is chosen twice, stays where it is.
            if choice.lines and numbered.keys() >= set(choice.lines):
                choices.append((choice, [numbered.pop(number) for number in sorted(set(choice.lines))]))
        items += _moves(choices, answer.batch.about, view, ws)
    return items


def by_rule(view: View, ws: Workspace, questions: Questions) -> Iterator[Item]:
    """With no model to tell an instruction from a stray fact, whole notes are offered and the person decides."""
    progress, question = questions.progress(STAGE), "No model has judged whether it belongs in the project's files."
    for project, lines in settled_lines(view, ws).items():
        for path, together in groupby(lines, key=lambda line: line.path):
            its_lines = list(together)
            keys = [line.key for line in its_lines]
            if _is_all_of(path, its_lines, view) and progress.still_open(keys):
                questions.deal_with(progress, keys)
                moves = _moves([(Instruction([], ""), its_lines)], project, view, ws)
                yield from (replace(item, question=question) for item in moves)


def apart_from(moves: list[Item], others: list[Item]) -> list[Item]:
    """A note that this very cycle changes has not settled."""
    changed = {item.path for item in others}
    unsettled = {item.group for item in moves if item.action == "archive" and item.path in changed}
    return [item for item in moves if item.group not in unsettled]


def _batches(settled: dict[str, list[Line]], view: View, ws: Workspace, questions: Questions) -> Iterator[Batch]:
    for project, lines in settled.items():
        open_keys = set(questions.progress(STAGE).still_open([line.key for line in lines]))
        # A note is judged whole again when part of it is new.
        renewed = {line.path for line in lines if line.key in open_keys and ws.store.role(line.path) is not Role.CARD}
        if not (lines := [line for line in lines if line.key in open_keys or line.path in renewed]):
            continue
        task = Task(ws, STAGE, Descent)
        numbered = (
            {"line": n, "file": one.path, "under": one.heading, "text": one.bare} for n, one in enumerate(lines, 1)
        )
        if shown := within(numbered, task.input_room):
            subject, room = " ".join(line.bare for line in lines), task.files_room - wiki.room_for(project, ws)
            guides = view.files(guides_of(project, ws)[:1], subject, room, each=room)
            material = {"project": project, **wiki.shown_wiki(project, view, ws), "files": guides, "lines": shown}
            yield task.batch(material, [line.key for line in lines[: shown[-1]["line"]]], project)


def _moves(
    choices: list[tuple[Instruction | Recorded, list[Line]]], project: str, view: View, ws: Workspace
) -> Iterator[Item]:
    its_wiki, moved = wiki_of(project, ws), defaultdict[str, list[Line]](list)
    guides = [path for path in guides_of(project, ws) if has_room(view.draft.text(path))]
    groups: dict[str, str] = {}
    additions: list[tuple[str, Item]] = []
    for choice, lines in choices:
        if isinstance(choice, Recorded) and its_wiki:
            new = [wiki.record_item(choice, _cited(lines), its_wiki.new_record)]
        elif isinstance(choice, Instruction) and guides:
            section = choice.section.lstrip("# ") or wiki.SECTION
            new = [
                Item("add", guide, proposed=line.bare, section=section, evidence=_cited([line]))
                for guide in guides
                for line in lines
                if not is_stated(view.draft.text(guide), line.bare)
            ]
        else:
            continue
        # Files whose lines go together are one group.
        joined = {groups.setdefault(line.path, line.path) for line in lines}
        groups = {path: min(joined) if group in joined else group for path, group in groups.items()}
        additions += [(lines[0].path, item) for item in new]
        for line in lines:
            moved[line.path].append(line)
    removals = [(path, item) for path, lines in moved.items() for item in _removals(path, lines, view)]
    for path, item in (*additions, *removals):
        reason = f"It has stopped changing, and moves down to the wiki of {project}."
        yield replace(item, group=f"down-{slug(groups[path])}", reason=reason)


def _removals(path: str, lines: list[Line], view: View) -> list[Item]:
    if _is_all_of(path, lines, view):
        items = [Item("archive", path, evidence=_cited(lines))]
    else:
        items = [Item("remove", path, line.text, evidence=_cited([line])) for line in lines]
    question = "Not all of it can be traced to your own words, and a project's files are public."
    return [replace(item, question=question * (not all(line.is_traced for line in lines))) for item in items]


def _is_all_of(path: str, lines: list[Line], view: View) -> bool:
    return view.draft.store.role(path) is not Role.CARD and len(lines) == len(entries_of(view.text(path)))


def _cited(lines: list[Line]) -> tuple[Evidence, ...]:
    return tuple(Evidence(line.text, file=line.path) for line in lines)
