"""Context for a question, within a budget."""

import re
from dataclasses import dataclass, field
from datetime import date

from repaso.clock import week_of
from repaso.files import tidy_path
from repaso.injection import marked, marked_parts
from repaso.proposals.reads import Reader
from repaso.proposals.workspace import Workspace
from repaso.recall.budget import Block, Claim, granted, tokens
from repaso.recall.counting import count_as_used
from repaso.recall.gathering import Gathering, Question
from repaso.recall.holds import repeats
from repaso.recall.pieces import Piece
from repaso.recall.steering import Steering
from repaso.words import all_words, excerpt, visible

LINE_CHARACTERS = (600, 300, 150, 75)
MOST_LINES = 600
_CUE = re.compile(r"(?i)^\W*(?:please )?(?:remember|recuerda) (?:that|que) ")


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
    pieces = _ranked(gathering.pieces(), steering)
    opening = f"From the person's memory in {tidy_path(ws.store.root)}. Where lines disagree, the later holds.\n"
    room = budget - tokens(marked(opening))
    # The best line is cut short rather than left out.
    sizes = (n for n in LINE_CHARACTERS for p in pieces[:1] if tokens(p.block.heading + _line(p, question, n)) <= room)
    size = next(sizes, LINE_CHARACTERS[-1])
    lines = [_line(piece, question, size) for piece in pieces]
    kept = granted([Claim(piece.block, tokens(line)) for piece, line in zip(pieces, lines, strict=True)], room)
    if not kept:
        return Context(left_out=len(pieces))
    kept.sort(key=lambda at: _place_in_story(pieces[at]))
    blocks = {block: "".join(lines[at] for at in kept if pieces[at].block is block) for block in Block}
    text = marked(opening + "".join(block.heading + body for block, body in blocks.items() if body))
    paths = sorted({pieces[at].path for at in kept} - {""})
    count_as_used(ws, paths, reader)
    return Context(text, tokens(text), len(pieces) - len(kept), [str(ws.store.root / path) for path in paths])


def _ranked(pieces: list[Piece], steering: Steering) -> list[Piece]:
    """Best first, what is no longer true last, and each thing once: by its note, else the journal, else its words."""
    worths = sorted(((steering.worth(piece), piece) for piece in pieces), key=lambda pair: -pair[0])[:MOST_LINES]
    kept: dict[Piece, float] = {}
    holding: dict[str, list[Piece]] = {}
    for worth, piece in sorted(worths, key=lambda pair: (pair[1].is_history, not pair[1].path)):
        words = all_words(said := _CUE.sub("", piece.text))
        rivals = min((holding.get(word, []) for word in words), key=len, default=[])
        twin = next((other for other in rivals if _stands_for(other, piece) and repeats(said, other.text)), piece)
        kept[twin] = max(kept.get(twin, 0), worth)
        for word in set(words) if twin is piece else ():
            holding.setdefault(word, []).append(piece)
    return sorted(kept, key=lambda piece: (piece.superseded, -kept[piece]))


def _stands_for(one: Piece, other: Piece) -> bool:
    """A story does not stand for its episodes, which have their days; nor one project's words for another's."""
    same_project = one.project == other.project or not (one.project and other.project)
    return same_project and (one.block is Block.SUMMARIES) == (other.block is Block.SUMMARIES)


def _place_in_story(piece: Piece) -> tuple[int, date]:
    """Months, then weeks, each in the order of time. Other blocks stay best first."""
    if piece.block is not Block.SUMMARIES or not piece.when:
        return 0, date.min
    first, last = piece.when
    return -((last - first).days // 7 + (last > first)), first


def _line(piece: Piece, question: Question, size: int) -> str:
    text = piece.text if len(piece.text) <= size else excerpt(piece.text, question.text[:size], size)
    text = (text if piece.path else f'"{text}"').replace("\n", "\n  ")
    source = ", ".join(filter(None, (piece.source, piece.kind, piece.project)))
    line = f"- {_date(piece)}: {'[no longer true] ' * piece.superseded}{text} ({source})"
    # Marking changes any tag in the text, and the line has to be counted as it will stand.
    return marked_parts(marked(visible(line)))[0] + "\n"


def _date(piece: Piece) -> str:
    if not piece.when:
        return "undated"
    first, last = piece.when
    return str(first) if first == last else week_of(first) if (last - first).days < 7 else f"{first:%Y-%m}"
