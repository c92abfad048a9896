"""Which of the messages that search found are worth quoting, and how much."""

import re
from dataclasses import dataclass, replace

from repaso.agents import AGENTS
from repaso.conversations.message import Message, conversation_id
from repaso.recall.pieces import Piece
from repaso.recall.question import Question, Subject
from repaso.recall.shelf import Shelf
from repaso.search.terms import query_words
from repaso.search.wording import sentences
from repaso.words import clip, fold

ENOUGH_WORDS = 3
# What is left of its score for a message that only stands beside the question's words.
BESIDE = 0.5
ASKED_CHARACTERS = 200
_TELLS_POLITELY = re.compile(
    r"\b(?:(?:you|please) (?:remember|note|keep in mind) that|(?:recordar|apuntar|en cuenta) que)\b"
)


@dataclass(frozen=True)
class Quotes:
    shelf: Shelf
    question: Question
    subject: Subject
    most_shared: int  # How many of the question's words the best hits have.

    def of(self, message: Message, project: str, score: float) -> Piece | None:
        is_present = any(conversation_id(agent, self.question.session) == message.conversation for agent in AGENTS)
        if is_present or not (piece := self.shelf.said(message, project)):
            return None
        # To have asked the same before is no answer.
        told = " ".join(sentence for sentence in sentences(piece.text) if not _only_asks(sentence))
        if set(query_words(told)) <= set(query_words(self.question.text)):
            return None
        shared, asked = self.subject.shared(told), self.shelf.question_before(message)
        if (with_question := self.subject.shared(f"{asked} {told}")) > shared:
            piece, shared = replace(piece, text=f"{piece.text} (asked: {clip(asked, ASKED_CHARACTERS)})"), with_question
        if not shared and len(query_words(told)) < ENOUGH_WORDS:
            return None
        # Search scores a message with those around it, so here its own words have to count as well.
        enough = min(self.most_shared, ENOUGH_WORDS) or 1
        return replace(piece, relevance=score * (BESIDE + (1 - BESIDE) * min(shared / enough, 1)))


def _only_asks(sentence: str) -> bool:
    return sentence.endswith(("?", "？")) and not _TELLS_POLITELY.search(fold(sentence))
