"""The person's own instruction files as items for their profile: word for word, a passage an item."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import reduce
from pathlib import PurePosixPath

from repaso.agents import IMPORT
from repaso.files import tidy_path
from repaso.language import t, translated
from repaso.memory.entries import Entry, entries_of
from repaso.memory.layout import RULES, USER, has_type
from repaso.memory.links import without_links
from repaso.memory.markdown import append
from repaso.proposals.form import check_text
from repaso.proposals.item import Evidence, Item, Refusal
from repaso.proposals.workspace import Workspace
from repaso.words import all_words, fold

_ABOUT_THE_PERSON = re.compile(r"\b(about me|who i am|background|sobre mi|quien soy|acerca de mi)\b")
_FIRST_PERSON = re.compile(r"\W*(i['’]?m|i am|my name|i work|i teach|soy|me llamo|trabajo) ")
# A title of only such words names the file. Any other, such as "Things to avoid", gives the lines their meaning.
_NAMING = """my me global personal user claude code codex gemini agent agents md instructions rules guidelines
preferences memory for mis instrucciones reglas globales preferencias"""


def copied(path: str, text: str, is_known: Callable[[str, list[str]], bool], ws: Workspace) -> Iterator[Item]:
    """Telling which of an agent's feedback notes are general takes a model, so they give nothing."""
    passages: dict[tuple[str, str], list[str]] = defaultdict(list)
    spans: dict[tuple[str, str], tuple[int, int]] = {}
    end = 0
    for entry in () if has_type(text, "feedback") else entries_of(text, _names_the_file):
        start = end
        for line in entry.text.split("\n"):
            end = text.index(line, end) + len(line)
        is_about = _describes_the_person(entry) or has_type(text, "user") or PurePosixPath(path).name == USER
        place = (USER, "") if is_about else (RULES, entry.heading)
        if (kept := _usable(entry.text, path, ws)) and not is_known(kept, passages[place]):
            passages[place].append(kept)
            spans[place] = (spans.get(place, (start,))[0], end)
    reason = f"It stands in {tidy_path(path)}, where only one agent reads it."
    for (target, section), span in spans.items():
        proposed, cited = reduce(append, passages[target, section], "").strip(), Evidence(text[slice(*span)], file=path)
        yield Item("add", target, "", proposed, section, reason=reason, evidence=(cited,))


def _names_the_file(title: str) -> bool:
    return set(all_words(title)) <= set(_NAMING.split())


def _describes_the_person(entry: Entry) -> bool:
    return bool(_ABOUT_THE_PERSON.search(fold(entry.heading)) or _FIRST_PERSON.match(fold(entry.text)))


def _usable(text: str, path: str, ws: Workspace) -> str:
    """One line with a secret, say, must not sink the rest of its passage."""
    if not all_words(IMPORT.sub("", text)) or tidy_path(ws.settings.paths.memory) in text:
        return ""  # It only leads to other files.
    try:
        check_text(text)
    except Refusal as refusal:
        ws.warn(t("A passage of {file} was left out of the draft: {why}", file=path, why=translated(str(refusal))))
        return ""
    return IMPORT.sub(r"`\1`", without_links(text))
