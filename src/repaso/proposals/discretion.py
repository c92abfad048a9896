"""Other people's health, grades and money stay out of memory, unless the person asks for them to be kept."""

import re
from collections.abc import Iterator

from repaso.conversations.message import Message
from repaso.memory.affairs import Affair, affairs_in, sentences_of
from repaso.proposals.evidence import Support, typed
from repaso.proposals.item import Evidence, Record, Refusal
from repaso.words import fold

WITHHELD = "[withheld]"

_ASKS = re.compile(
    r"""(?:^|[,:;(-]|\b(?:please|and|also|so|but|just|ok|to|(?:can|could|will)\ you|y|pero|favor|puedes|que))\W*
    (?:remember|keep\ in\ mind|bear\ in\ mind|(?:make\ a\ )?note\ (?:that|this|down|of)
    |(?:save|keep|write)\ (?:this|that|it)|(?:don.?t|do\ not|never)\ forget|remind\ me|from\ now\ on
    |recuerda(?:me|lo)?|recuerdes|recordar|acuerdate|ten(?:lo)?\ en\ cuenta|(?:apunta|anota|guarda)(?:lo|te)?
    |no\ (?:lo\ |te\ )?olvides|a\ partir\ de\ ahora)\b""",
    re.VERBOSE,
)
_DECLINES = re.compile(
    r"\b(?:don.?t|do not|never|no need to|not to|no|nunca) (?:lo |want you to |hace falta que |quiero que )?"
    r"(?:remember|save|keep|write|note|recuerdes|guardes|apuntes|anotes)\b"
)


def keep_others_out(record: Record, support: Support) -> None:
    """A rejected item is stored and shown too, so this one loses its words first."""
    item = record.item
    if item.action not in ("add", "replace") or not support.messages or record.only_carries:
        return
    # What the line said already was let in before.
    new = set(affairs_in(f"{item.title}\n{item.proposed}"))
    known = {affair.matter for affair in affairs_in(item.current) if affair.owner in ("another", "named")}
    for affair in sorted(new):
        if affair.matter not in known and _is_anothers(affair, support) and not _was_asked_for(affair, support):
            evidence = tuple(Evidence(WITHHELD, cited.message) for cited in item.evidence)
            record.amend(proposed=WITHHELD, title="", section="", reason="", cues="", evidence=evidence)
            record.sources = ()
            raise Refusal(
                f"It tells of another person's {affair.matter}. To have that kept, say “remember that …” to your agent."
            )


def _is_anothers(affair: Affair, support: Support) -> bool:
    """A note speaks of the person by name or with no subject at all, so their own words tell who is meant."""
    if affair.owner == "own":
        return False
    quoted = "\n".join(source.quote for source in support.sources if source.speaker == "human")
    for text in (quoted, "\n".join(map(typed, _the_persons(support)))):
        if owners := {said.owner for said in affairs_in(text) if said.matter == affair.matter} - {"nobody"}:
            return "own" not in owners or (affair.owner == "another" and "another" in owners)
    return affair.owner != "nobody"


def _was_asked_for(affair: Affair, support: Support) -> bool:
    """In the sentence that tells of it, or in one beside that: a long message may ask for something else."""
    for message in _the_persons(support):
        sentences = [fold(sentence) for sentence in sentences_of(typed(message))]
        places = [said.sentence for said in affairs_in(typed(message)) if said.matter == affair.matter]
        for near in [sentences[max(0, at - 1) : at + 2] for at in places] or [sentences]:
            if any(map(_ASKS.search, near)) and not any(map(_DECLINES.search, near)):
                return True
    return False


def _the_persons(support: Support) -> Iterator[Message]:
    return (message for message in support.messages if message.speaker == "human")
