"""Links between memory files: `[text](path.md)`, `[[name]]`, `[1]: path.md`, and `href` or `src` in HTML."""

import posixpath
import re
from collections.abc import Callable
from functools import lru_cache
from itertools import chain
from typing import NamedTuple
from urllib.parse import quote, unquote

_CODE_OR_LINK = re.compile(
    r"""^[ \t]*(?P<fence>```|~~~)(?s:.*?)(?:^[ \t]*(?P=fence)|\Z) | `[^`\n]+`
    | (?<!!)\[\[(?P<name>[^\[\]|\#\n]+?)(?:\#[^\]|\n]*)?(?:\\?\|(?P<alias>[^\]\n]*))?\]\]
    | (?<!\\)\[(?P<label>(?:\\.|[^\[\]\\\n])*)\]
      \((?:<(?P<spaced>[^>\n]+)>|(?P<target>(?:[^()\s]|\([^()\s]*\))+))(?:[ ]"[^"\n]*")?\)
    | (?:^[ ]{0,3}\[[^\]^\n]+\]:[ \t]+|<(?:a|img)\b[^<>\n]{0,200}?\b(?:href|src)=")
      (?P<bare>[^\s"<>]+\.(?:md|png|jpe?g|gif|svg|pdf)(?:\#[^\s"]*)?)(?=["\s]|\Z)""",
    re.MULTILINE | re.VERBOSE,
)
_ELSEWHERE = re.compile(r"[#/~]|[\w+.-]+:")
_PIECE = 2_000
_ADDRESSES = ("spaced", "target", "bare")


class Link(NamedTuple):
    start: int
    end: int
    label: str
    target: str  # A path from the store's root, or for a wikilink the name.
    anchor: str = ""
    by_name: bool = False
    source: str = ""  # Of a wikilink, which names a note of its own store.
    around: tuple[str, str] | None = None  # What is written before and after the address.

    def leading_to(self, source: str, target: str | None) -> str:
        """The link as it is to be written in `source`, with only its address changed. For None, its text."""
        if target is None:
            return self.label
        if self.around is None:
            return link_to(source, target, self.label, self.anchor)
        return (_address(source, target) + self.anchor).join(self.around)


def has_fence(text: str) -> bool:
    # Looking for one character is many times faster than for three.
    return any(mark in text and mark * 3 in text for mark in "`~")


class _Piece(NamedTuple):
    links: tuple[Link, ...]
    targets: frozenset[str]


def links_in(path: str, text: str) -> list[Link]:
    """Links to other files. Web addresses, absolute paths and examples in code are left out."""
    return list(chain.from_iterable(piece.links for piece in _pieces(path, text)))


@lru_cache(maxsize=32)
def targets_in(path: str, text: str) -> frozenset[str]:
    return frozenset[str]().union(*(piece.targets for piece in _pieces(path, text)))


def new_links(path: str, before: str, after: str) -> list[Link]:
    """Those to a target that the text did not lead to before."""
    old = targets_in(path, before)
    changed = (piece for piece in _pieces(path, after) if not piece.targets <= old)
    return [link for piece in changed for link in piece.links if link.target not in old]


@lru_cache(maxsize=32)
def _pieces(path: str, text: str) -> list[_Piece]:
    """An index grows by a line with each new note, and then only its last piece is new. Only a fence spans lines."""
    size = len(text) if has_fence(text) else _PIECE
    pieces, start = [], 0
    while start < len(text):
        end = text.find("\n", start + size) + 1 or len(text)
        pieces.append(_piece(path, text[start:end], start))
        start = end
    return pieces


@lru_cache(maxsize=20_000)
def _piece(path: str, text: str, offset: int) -> _Piece:
    found, folder = [], posixpath.dirname(path)
    for match in _CODE_OR_LINK.finditer(text) if "[" in text or "<" in text else ():
        span = offset + match.start(), offset + match.end()
        if name := match["name"]:
            found.append(Link(*span, match["alias"] or name, name.strip(), by_name=True, source=path))
        elif (form := match.lastgroup) in _ADDRESSES and not _ELSEWHERE.match(match[form]):
            file, mark, anchor = match[form].partition("#")
            whole = posixpath.normpath(posixpath.join(folder, unquote(file)))
            around = text[match.start() : match.start(form)], text[match.end(form) : match.end()]
            # A definition, `[1]: note.md`, or an HTML tag has no text that could stand for it.
            label = match[0] if form == "bare" else match["label"]
            found.append(Link(*span, label, whole, mark + anchor, around=around))
    return _Piece(tuple(found), frozenset(link.target for link in found))


def link_name(path: str) -> str:
    """What a [[wikilink]] may call the file."""
    return posixpath.basename(path).lower().removesuffix(".md")


def _address(source: str, target: str) -> str:
    relative = posixpath.relpath(posixpath.join("/", target), posixpath.join("/", posixpath.dirname(source)))
    return re.sub(r'[\s()<>%#"]', lambda special: quote(special[0]), relative)


def whole_address(path: str) -> str:
    """Of a file in a project. It holds wherever the file that links to it, or the memory home, is moved."""
    return quote(path, errors="replace")


def link_to(source: str, target: str, label: str, anchor: str = "") -> str:
    return "[" + re.sub(r"(?<!\\)([\[\]])", r"\\\1", label) + f"]({_address(source, target)}{anchor})"


def rewrite_links(path: str, text: str, new_form: Callable[[Link], str | None]) -> str:
    """Replaces each link for which `new_form` has an answer."""
    for link in reversed(links_in(path, text)):
        if (new := new_form(link)) is not None:
            text = text[: link.start] + new + text[link.end :]
    return text


def moved_text(text: str, old: str, new: str, stays: Callable[[Link], bool] = lambda link: False) -> str:
    """The text of a file that moves, with its links still leading where they did."""
    if posixpath.dirname(old) == posixpath.dirname(new):
        return text

    def from_new_place(link: Link) -> str | None:
        if link.by_name or link.target.startswith("..") or stays(link):
            return None
        return link.leading_to(new, new if link.target == old else link.target)

    return rewrite_links(old, text, from_new_place)


def without_links(text: str) -> str:
    return rewrite_links("", text, lambda link: link.label)
