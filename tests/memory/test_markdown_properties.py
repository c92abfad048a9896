"""What holds for every edit of any Markdown text."""

import re

from hypothesis import assume, given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from repaso.memory import markdown
from repaso.memory.header import fields_of, set_fields, split_header
from repaso.memory.patches import carry_over
from repaso.memory.store import to_bytes, to_text

LINES = (
    *("", "", " ", "# Title", "## Days", "## Días", "### Deep", "Days", "===", "---", "***", "```", "~~~", "> Quoted."),
    *("- One.", "* Two.  ", "  - Nested.", "1. First.", "- [ ] Task", "Prose that", "    code", "| a | b |"),
    *("<!-- note -->", "<!--", "name: value", "\tTabbed", "Caf\udce9", "a\u2028b", "a\x0cb", "每周一"),
)
HEADERS = ("", "", "---\n---\n", "---\nname: a\n---\n", "---\nname: a: b\nmetadata:\n  type: project\n---\n")
NEW = "- Zebra quartz."
always = settings(derandomize=True, database=None, deadline=None, max_examples=100)


@st.composite
def texts(draw, holding=()):
    """With any line ends, and with or without a BOM, frontmatter and a last line end."""
    lines = draw(st.lists(st.sampled_from(LINES), max_size=10))
    for line in holding:
        lines.insert(draw(st.integers(0, len(lines))), line)
    text = draw(st.sampled_from(HEADERS)) + "\n".join(lines) + draw(st.sampled_from(["\n", ""]))
    crlfs = draw(st.sampled_from([0, -1, 2]))
    return draw(st.sampled_from(["", "\ufeff"])) + text.replace("\n", "\r\n", crlfs)


def inserted(before, after):
    """Each text that makes `after` of `before`, if put in at one place. Blanks around it do not count."""
    size = len(after) - len(before)
    return {after[n : n + size].strip() for n in range(len(before) + 1) if after[:n] + after[n + size :] == before}


def said(text):
    return [line.rstrip("\r\n") for line in markdown.lines_of(text.removeprefix("\ufeff")) if line.strip()]


@always
@given(st.binary())
def test_any_bytes_come_back_from_their_lines(content):
    assert to_bytes("".join(markdown.lines_of(to_text(content)))) == content


@always
@given(texts(), st.sampled_from(["", "Days", "dias", "Title", "Later"]), st.booleans())
def test_an_addition_changes_no_byte_and_stands_in_its_section(text, section, first):
    headed = markdown.with_section(text, section, first) if section else text
    added = markdown.append(headed, NEW, section)
    for before, after, wanted in ((text, headed, f"## {section}" * (headed != text)), (headed, added, NEW)):
        assert wanted in {re.sub(r"^(```|~~~|-->)\s+", "", piece) for piece in inserted(before, after)}
    assert NEW in said(added) and split_header(added)[0].rstrip() == split_header(text)[0].rstrip()
    assert not section or NEW in markdown.section_text(added, section)


@always
@given(texts(), st.sampled_from(["", "Days", "Later"]))
def test_an_addition_reads_as_text_and_leaves_every_heading_a_heading(text, section):
    added = markdown.append(markdown.with_section(text, section) if section else text, NEW, section)
    before, after = ([h.title for h in markdown.headings(one) if h.title != section] for one in (text, added))
    assert after == before
    assert any(token.content == NEW[2:] for token in MarkdownIt().parse(split_header(added)[1]))


@always
@given(texts(), st.sampled_from(["\n", "\r\n"]))
def test_an_addition_takes_the_files_line_ends(text, newline):
    text = re.sub(r"\r?\n", newline, f"{text}\n")
    assert set(re.findall(r"\r?\n", markdown.append(text, "- One.\r\n- Two.\n- Three.", ""))) == {newline}


@always
@given(texts(holding=[NEW]), st.sampled_from(["Zebra quartz.", NEW]))
def test_a_replacement_or_removal_changes_its_own_line_alone(text, current):
    (span,) = markdown.occurrences(text, current)
    assert markdown.replace(text, span, "- Yak.") == text.replace(NEW, "- Yak.")
    left = markdown.remove(text, span)
    assert NEW in inserted(left, text) and left.startswith("\ufeff") == text.startswith("\ufeff")


@always
@given(texts(), st.integers(0, 999))
def test_setting_a_field_keeps_the_body_and_the_other_fields(text, reads):
    stamped = set_fields(text, {"access_count": reads})
    assert split_header(stamped)[1] == split_header(text)[1] and set_fields(stamped, {"access_count": reads}) == stamped
    assert {name: str(value) for name, value in fields_of(stamped).items() if name != "access_count"} == {
        name: str(value) for name, value in fields_of(text).items()
    }
    assert str(fields_of(stamped)["access_count"]) == str(reads)


@always
@given(texts(holding=[NEW]), st.sampled_from(["", "- Yak."]), st.integers(0, 20))
def test_taking_an_edit_back_keeps_a_line_that_was_added_since(text, new, place):
    (span,) = markdown.occurrences(text, NEW)
    edited = markdown.replace(text, span, new) if new else markdown.remove(text, span)
    lines = markdown.lines_of(edited)
    assume(lines)
    at = place % len(lines)
    lines[at] = lines[at].removesuffix("\n") + "\n- Later.\n"
    restored = carry_over(edited, text, "".join(lines))
    assert restored is not None and said(restored).count("- Later.") == 1
    in_order = list if len(set(said(text))) == len(said(text)) else sorted  # Of two equal lines, either may be meant.
    assert in_order(line for line in said(restored) if line != "- Later.") == in_order(said(text))
    assert restored.count("\ufeff") == restored.startswith("\ufeff") == text.startswith("\ufeff")
