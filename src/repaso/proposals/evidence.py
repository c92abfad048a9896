"""Finds an item's quotes where it says they are, and works out what the item rests on."""

import re
from dataclasses import dataclass, field

import msgspec

from repaso.conversations.archive import is_excluded
from repaso.conversations.message import Message
from repaso.files import tidy_path
from repaso.memory.draft import Draft
from repaso.memory.layout import KNOWLEDGE, Role
from repaso.memory.markdown import lines_of
from repaso.memory.store import Unusable
from repaso.proposals.item import Basis, Evidence, Item, Record, Refusal, Source
from repaso.proposals.literals import literals_missing
from repaso.proposals.workspace import Workspace
from repaso.redaction import redact
from repaso.words import all_words, clip, content_words, fold, is_negated, readable, squash, stems

# Reports, such as proposals and other tools' dreams, are not among these: they would feed on themselves.
CITABLE = KNOWLEDGE - {Role.REWRITTEN} | {Role.WORKING, Role.DAY, Role.THEIRS}

_PASTED = re.compile(r"<pasted_content\b.*?(?:</pasted_content[^>]*>|\Z)", re.DOTALL)
_YES = re.compile(
    r"""\W*(?:(?:oh|ah|well|then|so|i|that|that's|this|it|all|pues|bueno|ya|eso|estoy|muy)\ )*
    (y\W*$|yes|yeah|yep|yup|ok|okay|sure|agreed?|approved?|correcto?\W*$|exactly|perfect|great|lgtm|proceed
    |((we|i)'?ll\ )?do\ (it|that|so|this|both|them)|(please|will)\ do|go\ (ahead|for|with)
    |(sounds|looks|seems)\ (good|right|fine)|(asi\ )?lo\ hare
    |good\ (idea|call|plan)|makes\ sense|that\ works|works\ for\ me|let'?s\ (do|go|use)|(we|i)'ll\ go\ with\ (that|it)
    |si(?=[,.!]|$|\ (por\ favor|hazlo|claro))|vale|dale|venga|claro|perfecto|genial|exacto|adelante|hazlo|hagamoslo
    |de\ acuerdo|me\ parece\ bien|buena\ idea|(nos\ quedamos|me\ quedo)\ con\ es[aeo])(?!\w)""",
    re.VERBOSE,
)
_NO = re.compile(r"\b(no|nope|not|never|don'?t|wait|maybe|nunca|espera|quizas?|tal vez)\b")
_PROTEST = re.compile(r"\b(stop|hold on|enough|wrong|terrible|awful|horrible|basta|mal|fatal)\b|^\W*(para|alto)!")
_TAKEN_BACK = re.compile(
    r"""\b(but|pero)\b.*\b(no|not|never|don'?t|nunca)\b | ,\ (no|not\ now|wait|espera)\b(?!\ \w) | que\ no\b
    | \bdo\ (it|that|this)\ (myself|ourselves|differently|(my|our|another|the\ other)\ way)\b
    | \blo\ hare\ (de\ otr[ao]|a\ mi)\b""",
    re.VERBOSE,
)


@dataclass
class Support:
    basis: Basis
    sources: list[Source] = field(default_factory=list)
    messages: list[Message] = field(default_factory=list)

    @property
    def text(self) -> str:
        """All that the new text may draw on."""
        quotes = [f"{source.file} {source.quote}" for source in self.sources if source.file]
        return "\n".join([*quotes, *(f"{typed(m)}\n{m.project or ''}" for m in self.messages)])

    @property
    def sightings(self) -> int:
        return len({message.conversation for message in self.messages})


def typed(message: Message, gap: str = " ") -> str:
    return _PASTED.sub(gap, message.text)


def accepts(reply: str) -> bool:
    """Whether a clause of the first sentence opens with a yes that is no question, and is not taken back.

    Exclamations may come before that sentence, unless they protest: "It works! OK, I'll do that."
    """
    for sentence in re.split(r"(?<=[.!?])\s", fold(squash(reply))[:120]):
        for clause in re.split(r"(?<=[,;:])\s|\s-\s", sentence):
            if _YES.match(clause) and not clause.endswith("?"):
                return not _TAKEN_BACK.search(sentence)
            if _NO.search(clause):
                return False
        if not sentence.endswith("!") or _PROTEST.search(sentence):
            break
    return False


def weigh(item: Item, ws: Workspace, draft: Draft) -> Support:
    if not item.evidence:
        raise Refusal("It cites no message and no file.")
    said = [_find_message(cited, ws) for cited in item.evidence if cited.message or not cited.file]
    parts = [_find_file(cited, ws, draft) for cited in item.evidence if cited.file and not cited.message]
    if said:
        parts.append(_weigh_messages(item, said, ws))
    strengths = list(Basis)
    # File text beside the person's words, as in a correction that is also a merge, does not weaken them.
    bases: list[Basis] = [part.basis for part in parts if part.basis is not Basis.CARRIED] or [Basis.CARRIED]
    basis = min([*bases, *[Basis.OBSERVED] * item.observed], key=strengths.index)
    sources = dict.fromkeys(source for part in parts for source in part.sources)
    return Support(basis, list(sources), list(dict.fromkeys(message for part in parts for message in part.messages)))


def _span(quote: str, text: str) -> tuple[int, int] | None:
    wanted = squash(quote).lower()
    start = squash(text).lower().find(wanted)
    return (start, start + len(wanted)) if start >= 0 and re.search(r"\w", wanted) else None


def _find_message(cited: Evidence, ws: Workspace) -> tuple[Source, Message]:
    message = ws.archive.get(cited.message.strip().lower())
    if message is None or message.time > ws.horizon:
        raise Refusal(f"It cites a message that is not in the archive: {clip(cited.message, 40) or 'no id'}.")
    if message.withdrawn or is_excluded(message, ws.exclusions):
        raise Refusal("It cites a message that was taken back or is excluded.")
    if message.speaker == "scripted":
        raise Refusal("It cites a script's prompt, which the person may not have written.")
    span = _span(cited.quote, typed(message))
    if span is None:
        pasted = _span(cited.quote, message.text)
        raise Refusal(
            "Its quote was pasted, not typed."
            if pasted
            else f"Its quote is not in the message: “{clip(cited.quote, 120)}”"
        )
    # Any message has a "the". A bare answer, though, is all that there is to quote.
    is_answer = accepts(cited.quote) or is_negated(cited.quote) or all_words(cited.quote) == all_words(typed(message))
    if not (content_words(cited.quote) or is_answer):
        raise Refusal(f"Its quote shows nothing: “{clip(cited.quote, 120)}”")
    project = ws.projects.name(message.project)
    where = (message.id, "", message.speaker, message.agent, message.conversation, project, message.time)
    return Source(squash(cited.quote), *span, *where), message


def _weigh_messages(item: Item, said: list[tuple[Source, Message]], ws: Workspace) -> Support:
    human = [message for _, message in said if message.speaker == "human"]
    accepted = {turn.id for reply in human if accepts(typed(reply)) for turn in _turn_before(reply, ws)}
    firm = [(source, message) for source, message in said if message in human or message.id in accepted]
    own = Support(Basis.TOLD, [source for source, _ in firm], [message for _, message in firm])
    if len(firm) > len(human):
        own.basis = Basis.AGREED
    everything = Support(Basis.REPORTED, [source for source, _ in said], [message for _, message in said])
    if len(firm) == len(said):
        return own
    # The assistant may be cited only as context, such as the question that the person answers.
    wanted, theirs = stems(item.proposed or item.current), stems(own.text)
    borrowed = wanted & stems(everything.text) - theirs - stems(item.current if item.proposed else "")
    borrows_literals = literals_missing(item.proposed, f"{own.text}\n{item.current}", own.messages, ws.clock)
    return own if human and len(borrowed) < len(wanted & theirs) and not borrows_literals else everything


def _turn_before(reply: Message, ws: Workspace) -> list[Message]:
    turn = [reply]
    while (earlier := ws.archive.previous(turn[-1])) and earlier.speaker == "assistant":
        turn.append(earlier)
    return turn[1:]


def _citable(file: str, ws: Workspace, draft: Draft) -> tuple[str, str]:
    """Its real path, and its text."""
    if file in ws.outside:
        return file, ws.outside[file]
    try:
        path = ws.store.locate(file)
    except Unusable as error:
        raise Refusal(f"It cites a file that cannot be used. {error}") from None
    if ws.store.role(path) not in CITABLE:
        raise Refusal(f"It cites {tidy_path(path)}, which is not a note, a journal day or part of the profile.")
    return path, redact(readable(draft.own_words(path)))


def _find_file(cited: Evidence, ws: Workspace, draft: Draft) -> Support:
    path, text = _citable(cited.file, ws, draft)
    span = _span(cited.quote, text)
    if span is None:
        raise Refusal(f"Its quote is not in {tidy_path(path)}: “{clip(cited.quote, 120)}”")
    support = Support(Basis.CARRIED, [Source(squash(cited.quote), *span, file=path)])
    behind = records_behind(cited.quote, path, ws)
    for source in (source for record in behind for source in record.sources if source.message):
        if (message := ws.archive.get(source.message)) and message.text and not is_excluded(message, ws.exclusions):
            support.sources.append(msgspec.structs.replace(source, inherited=True))
            support.messages.append(message)
    # Text of several lines has its mark after the last one only.
    marked = [record.basis for record in behind if record.basis.inferred and squash(record.text) in squash(text)]
    if marked or any("inferred" in line and _shares_text(line, cited.quote) for line in lines_of(text)):
        support.basis = Basis.OBSERVED if marked and Basis.REPORTED not in marked else Basis.REPORTED
    elif ws.store.role(path) is Role.DAY and behind:
        support.basis = min((record.basis for record in behind), key=list(Basis).index)
    return support


def _shares_text(one: str, other: str) -> bool:
    one, other = (squash(text).lower().lstrip("-*+ ") for text in (one, other))
    return bool(one and other) and (one in other or other in one)


def records_behind(text: str, path: str, ws: Workspace) -> list[Record]:
    """The applied items that wrote this text, or some of it, in that file."""
    written = (record for record in ws.ledger.in_effect(path) if not record.item.bookkeeping)
    return [record for record in written if _shares_text(record.text, text)]
