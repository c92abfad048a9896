"""Edits to Markdown text touch nothing but their own place."""

import tarfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from repaso.memory import markdown
from repaso.memory.header import fields_of, set_fields, split_header
from repaso.memory.layout import marks_itself_profile
from repaso.memory.links import links_in, moved_text
from repaso.memory.patches import carry_over
from repaso.memory.store import to_bytes, to_text


@pytest.mark.parametrize(
    ("text", "section", "result"),
    [
        ("- a", "", "- a\n- new\n"),
        ("\ufeff", "", "\ufeff- new\n"),
        ("# T\r\n", "", "# T\r\n\r\n- new\r\n"),
        ("## Qué\n- a\n\n## B\n", "que", "## Qué\n- a\n- new\n\n## B\n"),
        ("```\n## A\n```\n## A\n## B\n", "A", "```\n## A\n```\n## A\n\n- new\n\n## B\n"),
        ("````sh\nmake", "", "````sh\nmake\n````\n\n- new\n"),
        ("\ufeff- a\n", "", "\ufeff- a\n- new\n"),
        ("---\n# A\n---\n# A\n", "A", "---\n# A\n---\n# A\n\n- new\n"),
    ],
)
def test_an_addition_lands_at_the_end_of_its_section(text, section, result):
    assert markdown.append(text, "- new", section) == result


@pytest.mark.parametrize(
    ("text", "current", "new", "result"),
    [
        ("a \r\n \r\nb\r\nc\r\n", "a\n\nb", "x\ny", "x\r\ny\r\nc\r\n"),
        ("El\u00a0an\u0303o.", "El año", "Hoy", "Hoy."),
        ("* old\n", "old", "- new", "* new\n"),
        ("\ufeff* old\n", "old", "- new", "\ufeff* new\n"),
        ("每周一部署", "周一", "周五", "每周五部署"),
        ("- a\n- old\n- b\n", "old", "", "- a\n- b\n"),
        ("One. Old. Two.\n", "Old.", "", "One. Two.\n"),
        ("\ufeffold\r\nb", "old", "", "\ufeffb"),
    ],
)
def test_replacing_and_removing(text, current, new, result):
    (span,) = markdown.occurrences(text, current)
    assert (markdown.replace(text, span, new) if new else markdown.remove(text, span)) == result


@pytest.mark.parametrize(
    ("text", "profile"),
    [
        ("\ufeff---\r\ntype: User\r\n---\r\n", True),
        ("---\ntype: project\nmetadata:\n  type: 'user'\n---\n", True),
        ("---\ndescription: a: b\npinned: true # mine\n---\n", True),
        ("---\npinned: true\nmetadata:\n  pinned: false\n---\n", True),
        ("---\nmetadata: {pinned: true}\n---\n", True),
        ("---\nname: a\n---\n---\ntype: user\n---\n", True),
        ("\n---\npinned: yes\n---\n", True),
        ("---\npinned: true\n\nNever closed.\n", True),
        ("---\ntype: user-guide\npinned: false\n---\n", False),
        ("---\npinned: null\n---\n# T\n```\n---\ntype: user\n---\n```\n", False),
    ],
)
def test_a_note_marks_itself_as_profile_even_in_broken_frontmatter(text, profile):
    assert marks_itself_profile(text) == profile


@given(st.text(st.characters(exclude_categories=["Cs", "Cc", "Cn", "Zl", "Zp"], include_characters="\n")))
def test_a_value_stays_one_value_in_frontmatter(value):
    assert fields_of(set_fields("Body.\n", {"title": f"a{value}"})) == {"title": f"a{value}"}


def test_links_keep_their_targets_when_a_file_moves():
    text = "[a](b%20c.md#d) [[name]] [web](https://example.com/a.md) `[code](x.md)`"
    moved = moved_text(text, "notes/a.md", "archive/notes/a.md")
    assert moved == text.replace("(b%20", "(../../notes/b%20")
    assert [link.target for link in links_in("archive/notes/a.md", moved)] == ["notes/b c.md", "name"]


def test_edits_keep_every_byte_of_real_memory_files(shared):
    with tarfile.open(shared / "memory-files.tar") as tar:
        files = {m.name: tar.extractfile(m).read() for m in tar if m.isfile() and m.name.endswith(".md")}
    assert len(files) > 70
    for name, content in files.items():
        text = to_text(content)
        assert to_bytes(text) == content
        assert split_header(set_fields(text, {"access_count": 7}))[1] == split_header(text)[1], name
        for section in ("", *(heading.title for heading in markdown.headings(text)[:3])):
            added = markdown.append(text, "- Zqx.", section)
            kept = [line for line in markdown.lines_of(added) if line.strip() not in ("", "- Zqx.")]
            assert "".join(kept).rstrip() == "".join(filter(str.strip, markdown.lines_of(text))).rstrip(), name
            if len(content) < 20_000:
                assert carry_over(added, text, added + "\nLater.\n").split() == [*text.split(), "Later."], name
