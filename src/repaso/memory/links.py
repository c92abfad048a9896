"""Links between memory files: `[text](path.md)` and `[[name]]`."""

import posixpath
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from urllib.parse import quote, unquote

_CODE_OR_LINK = re.compile(
    r"""^[ \t]*(?P<fence>```|~~~)(?s:.*?)(?:^[ \t]*(?P=fence)|\Z) | `[^`\n]+`
    | (?<!!)\[\[(?P<name>[^\[\]|\#\n]+)(?:\#[^\]|\n]*)?(?:\|(?P<alias>[^\]\n]*))?\]\]
    | (?<!\\)\[(?P<label>(?:\\.|[^\[\]\\\n])*)\]\((?:<(?P<spaced>[^>\n]+)>|(?P<target>[^)\s]+))(?:[ ]"[^"\n]*")?\)""",
    re.MULTILINE | re.VERBOSE,
)


@dataclass(frozen=True)
class Link:
    start: int
    end: int
    label: str
    target: str  # A path from the store's root, or for a wikilink the name.
    anchor: str = ""
    by_name: bool = False
    source: str = ""  # Of a wikilink, which names a note of its own store.


@lru_cache(maxsize=20_000)
def links_in(path: str, text: str) -> tuple[Link, ...]:
    """Links to other files. Web addresses, absolute paths and examples in code are left out."""
    found = []
    for match in _CODE_OR_LINK.finditer(text) if "[" in text else ():
        if name := match["name"]:
            found.append(Link(*match.span(), match["alias"] or name, name.strip(), by_name=True, source=path))
        elif (target := match["spaced"] or match["target"]) and not re.match(r"[#/~]|[\w+.-]+:", target):
            file, mark, anchor = target.partition("#")
            whole = posixpath.normpath(posixpath.join(posixpath.dirname(path), unquote(file)))
            found.append(Link(*match.span(), match["label"], whole, mark + anchor))
    return tuple(found)


def link_name(path: str) -> str:
    """What a [[wikilink]] may call the file."""
    return posixpath.basename(path).lower().removesuffix(".md")


def link_to(source: str, target: str, label: str, anchor: str = "") -> str:
    relative = posixpath.relpath(posixpath.join("/", target), posixpath.join("/", posixpath.dirname(source)))
    address = re.sub(r"[\s()<>%#]", lambda special: quote(special[0]), relative)
    return "[" + re.sub(r"(?<!\\)([\[\]])", r"\\\1", label) + f"]({address}{anchor})"


def rewrite_links(path: str, text: str, new_form: Callable[[Link], str | None]) -> str:
    """Replaces each link for which `new_form` has an answer."""
    for link in reversed(links_in(path, text)):
        if (new := new_form(link)) is not None:
            text = text[: link.start] + new + text[link.end :]
    return text


def moved_text(text: str, old: str, new: str) -> str:
    """The text of a file that moves, with its links still leading where they did."""
    if posixpath.dirname(old) == posixpath.dirname(new):
        return text

    def from_new_place(link: Link) -> str | None:
        if link.by_name or link.target.startswith(".."):
            return None
        return link_to(new, new if link.target == old else link.target, link.label, link.anchor)

    return rewrite_links(old, text, from_new_place)


def without_links(text: str) -> str:
    return rewrite_links("", text, lambda link: link.label)
