"""How an item is put to the person, the same in the proposal file, on the terminal and in the browser."""

import re
from datetime import date
from difflib import SequenceMatcher

from repaso.agents import AGENTS
from repaso.clock import Clock
from repaso.conversations.message import is_interview
from repaso.files import tidy_path
from repaso.language import t, translated
from repaso.memory.layout import day_of
from repaso.memory.links import without_links
from repaso.memory.markdown import without_bullet
from repaso.proposals.item import Record, Source
from repaso.words import clip

Pieces = list[tuple[str, bool]]  # A text in parts, each with whether it stands out.


def verb(record: Record) -> str:
    if record.item.action == "stamp" and "pinned" in record.item.fields:
        return t("Pin") if record.item.fields["pinned"] else t("Unpin")
    return {
        "add": t("Add to"),
        "replace": t("Change"),
        "remove": t("Remove from"),
        "archive": t("Archive"),
        "move": t("Move"),
        "restore": t("Bring back"),
        "recover": t("Put back in"),
        "stamp": t("Count reads of"),
        "arrange": t("Arrange"),
        "merge": t("Merge into"),
    }[record.item.action]


def reason(record: Record) -> str:
    if record.item.action == "arrange":
        return "; ".join(map(translated, record.item.reason.removesuffix(".").split("; "))) + "."
    return translated(record.item.reason)


def month_name(day: date) -> str:
    """Not by strftime, since the person's locale may not be installed."""
    names = t("January February March April May June July August September October November December")
    return names.split()[day.month - 1]


def bare(text: str) -> str:
    """A single list line without its bullet; anything longer as it is."""
    text = text.strip()
    return without_bullet(text) if "\n" not in text and re.match(r"[-*+] ", text) else text


def proposed_text(record: Record) -> str:
    text = record.text.removesuffix(f" <!-- {record.item.comment} -->") or record.item.proposed
    # A link that the person is asked to approve must show where it leads.
    return bare(without_links(text) if record.item.kind == "story" or record.item.bookkeeping else text)


def changed_words(current: str, proposed: str) -> tuple[Pieces, Pieces]:
    """Both texts, with the words that differ standing out."""
    before, after = (re.findall(r"\w+|\W", text) for text in (current, proposed))
    old: Pieces = []
    new: Pieces = []
    for tag, start, end, new_start, new_end in SequenceMatcher(None, before, after).get_opcodes():
        was, will_be = "".join(before[start:end]), "".join(after[new_start:new_end])
        # The space between two changed words would cut one change in two.
        is_gap = was == " " and start > 0 and end < len(before) and new_start > 0 and new_end < len(after)
        differs = (tag != "equal" or is_gap) and bool(before and after)
        for pieces, text in ((old, was), (new, will_be)):
            if pieces and pieces[-1][1] == differs:
                text = pieces.pop()[0] + text
            pieces += [(text, differs)] * bool(text)
    return old, new


def short_date(day: date) -> str:
    return f"{day.day} {month_name(day)[:3]} {day.year}"


def agent_title(name: str, conversation: str = "") -> str:
    if is_interview(conversation):
        return t("repaso's set-up")
    only_read = {"chatgpt": "ChatGPT", "claude-ai": "Claude.ai", "cursor": "Cursor", "antigravity": "Antigravity"}
    titles = {known: agent.title for known, agent in AGENTS.items()} | only_read | {"plain": t("a saved conversation")}
    return titles.get(name, name)


def who_and_when(source: Source, clock: Clock) -> tuple[str, str]:
    """("You said", "in Codex on 20 Dec 2026 (shop)")."""
    if source.file:
        return t("From"), tidy_path(source.file)
    agent = agent_title(source.agent, source.conversation)
    where = t("in {agent} on {day}", agent=agent, day=short_date(clock.day(source.time)))
    who = t("You said") if source.speaker == "human" else t("The assistant said")
    return who, where + f" ({source.project})" * bool(source.project)


def shown_quote(source: Source) -> str:
    return f"“{clip(source.quote, 400)}”" if source.quote else t("The words were purged with their conversation.")


def shown_sources(record: Record) -> list[Source]:
    """The words behind it. A journal line is only a go-between, so its messages are shown in its place."""
    inherited = [source for source in record.sources if source.inherited]
    sources = [source for source in record.sources if not (inherited and day_of(source.file))]
    return sorted(sources, key=lambda source: source.time)
