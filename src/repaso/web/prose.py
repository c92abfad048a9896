"""A note's Markdown as HTML. HTML in it stays text, no picture is loaded, and only web and memory links are links."""

from collections.abc import Callable, Iterator
from urllib.parse import quote, unquote

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup

_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"]).disable("image")
_NOTE = "note:"


def note_link(label: str, path: str) -> str:
    """Markdown for a link to another memory file."""
    return f"[{label}]({_NOTE}{quote(path)})"


def as_html(text: str, url: Callable[..., str], beside: Callable[[int, int], str]) -> Markup:
    """`beside` is given the first and last line of each paragraph, row or block of code, and has the HTML to add."""
    tokens = _MARKDOWN.parse(text)
    for token in tokens:
        if token.type in ("heading_open", "heading_close"):
            token.tag = f"h{max(int(token.tag[1]), 2)}"
        elif token.type in ("th_open", "td_open"):
            token.attrs = {}
        elif token.type == "inline":
            token.children = list(_with_safe_links(token.children or [], url))
    return Markup(_MARKDOWN.renderer.render(list(_annotated(tokens, beside)), _MARKDOWN.options, {}))


def _annotated(tokens: list[Token], beside: Callable[[int, int], str]) -> Iterator[Token]:
    lines = [0, 0]
    for token in tokens:
        if token.map and token.type in ("paragraph_open", "tr_open", "fence", "code_block"):
            lines = token.map
        if token.type in ("paragraph_open", "paragraph_close"):
            # What is added may be a block, which a <p> cannot hold.
            token.tag, token.hidden, token.attrs = "div", False, {"class": "line"} if token.nesting > 0 else {}
        if token.type == "paragraph_close":
            yield _raw(beside(lines[0] + 1, lines[1]))
        elif token.type == "tr_close":
            yield _raw(f'<td class="line">{beside(lines[0] + 1, lines[1])}</td>')
        if token.type in ("fence", "code_block"):
            yield from (_raw('<div class="line">'), token, _raw(f"{beside(lines[0] + 1, lines[1])}</div>"))
        else:
            yield token


def _with_safe_links(tokens: list[Token], url: Callable[..., str]) -> Iterator[Token]:
    is_link = False
    for token in tokens:
        if token.type == "link_open":
            target = str(token.attrs["href"])
            if is_link := target.startswith(_NOTE):
                token.attrs = {"href": url("/memory/note", path=unquote(target.removeprefix(_NOTE)))}
            elif is_link := target.startswith(("https://", "http://", "mailto:")):
                token.attrs = {"href": target, "title": target, "rel": "noreferrer", "target": "_blank"}
        if is_link or token.type not in ("link_open", "link_close"):
            yield token


def _raw(html: str) -> Token:
    return Token("html_inline", "", 0, content=html)
