"""Writes the lines that fit the budget as one text."""

from dataclasses import dataclass, field
from datetime import date

from repaso.clock import week_of
from repaso.files import tidy_path
from repaso.injection import marked, marked_parts
from repaso.memory.layout import Role
from repaso.proposals.reads import Reader
from repaso.proposals.workspace import Workspace
from repaso.recall.budget import Block, Claim, granted, tokens
from repaso.recall.counting import count_as_used
from repaso.recall.gathering import Gathering
from repaso.recall.pieces import Piece
from repaso.recall.question import Question
from repaso.recall.ranking import ranked
from repaso.recall.steering import Steering
from repaso.words import excerpt, visible

LINE_CHARACTERS = (600, 300, 150, 75)
DOUBT = "No line is a close match, so these may not answer it.\n"


@dataclass(frozen=True)
class Context:
    text: str = ""
    tokens: int = 0
    left_out: int = 0  # Relevant lines for which there was no room.
    files: list[str] = field(default_factory=list)

    @property
    def why_empty(self) -> str:
        return (
            "The budget is too small for even one line. Raise it."
            if self.left_out
            else "Nothing on that is remembered."
        )


def recall(ws: Workspace, question: Question, budget: int, reader: Reader) -> Context:
    gathering = Gathering(ws, question)
    steering = Steering(ws.clock.today(), question.goal, gathering.project)
    order = ranked(gathering.pieces(), steering, gathering.is_close)
    pieces = [one.piece for one in order]
    opening = f"From the person's memory in {tidy_path(ws.store.root)}. Where lines disagree, the later holds.\n"
    opening += DOUBT * (not gathering.is_close)
    room = budget - tokens(marked(opening))
    # The best line is cut short rather than left out.
    sizes = (n for n in LINE_CHARACTERS for p in pieces[:1] if tokens(p.block.heading + _line(p, question, n)) <= room)
    size = next(sizes, LINE_CHARACTERS[-1])
    lines = [_line(piece, question, size) for piece in pieces]
    kept = granted(
        [Claim(p.block, tokens(line), is_spare) for (p, is_spare), line in zip(order, lines, strict=True)], room
    )
    if not kept:
        return Context(left_out=len(pieces))
    kept.sort(key=lambda at: _place_in_story(pieces[at]))
    blocks = {block: "".join(lines[at] for at in kept if pieces[at].block is block) for block in Block}
    text = marked(opening + "".join(block.heading + body for block, body in blocks.items() if body))
    paths = sorted({pieces[at].path for at in kept} - {""})
    relevant = {at for at, piece in enumerate(pieces) if piece.block is not Block.BACKGROUND}
    count_as_used(ws, {pieces[at].path for at in relevant.intersection(kept)} - {""}, reader)
    return Context(text, tokens(text), len(relevant.difference(kept)), [str(ws.store.root / path) for path in paths])


def _place_in_story(piece: Piece) -> tuple[int, date]:
    """Months, then weeks, each in the order of time. Other blocks stay best first."""
    if piece.block is not Block.SUMMARIES or not piece.when:
        return 0, date.min
    first, last = piece.when
    return -((last - first).days // 7 + (last > first)), first


def _line(piece: Piece, question: Question, size: int) -> str:
    text = piece.text.removesuffix(" (told)").removesuffix(f" (as of {_date(piece)})") if piece.path else piece.text
    text = text if len(text) <= size else excerpt(text, question.text[:size], size)
    text = (text if piece.path else f'"{text}"').replace("\n", "\n  ")
    project = piece.project * (piece.role is not Role.CARD)  # A card is named after its own.
    source = ", ".join(filter(None, (piece.source, piece.kind, project)))
    line = f"- {_date(piece)}: {'[no longer true] ' * piece.superseded}{text} ({source})"
    # Marking changes any tag in the text, and the line has to be counted as it will stand.
    return marked_parts(marked(visible(line)))[0] + "\n"


def _date(piece: Piece) -> str:
    if not piece.when:
        return "undated"
    first, last = piece.when
    return str(first) if first == last else week_of(first) if (last - first).days < 7 else f"{first:%Y-%m}"
