"""The short cuts that long indexes get must find what the long way does."""

from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from repaso.memory.links import links_in
from repaso.memory.markdown import headings

RUN = "- One\n- [Two](two.md)\n- Three\n- [four]: four.md"
LINES = [RUN, "- a -->", "", "# Title", "  # Inside", "Words", "===", "  ---", "```", "<!--", "-->", "<div>", "[r]:"]


@settings(deadline=None, max_examples=300)
@given(st.lists(st.sampled_from(LINES), max_size=10), st.sampled_from(["\n", "\r\n"]))
def test_headings_are_those_of_the_whole_text(parts, newline):
    text = "\n".join(parts).replace("\n", newline)
    lines, tokens = text.splitlines(keepends=True), MarkdownIt("commonmark").parse(text)
    wanted = [token.map for token in tokens if token.type == "heading_open" and token.level == 0]
    assert [[found.start, found.end] for found in headings(text)] == [
        [len("".join(lines[:line])) for line in span] for span in wanted
    ]


def test_each_link_of_a_long_index_is_found_in_its_place_unless_it_is_fenced():
    written = [f"[Note {n}](note-{n}.md)" for n in range(500)]
    text = "".join(f"- {link}\n" for link in written)
    assert [text[link.start : link.end] for link in links_in("notes/index.md", text)] == written
    assert [link.target for link in links_in("index.md", f"```\n{text}```\n[Out](out.md)")] == ["out.md"]
