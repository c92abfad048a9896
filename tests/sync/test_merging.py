"""The merge of one file's text."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from repaso.memory.layout import Role
from repaso.sync.blocks import without_markers
from repaso.sync.lines import merge_text

NOTE = "# Deploys\n\n- Deploys go out on Thursdays.\n- Staging is reset at night.\n"


def merged(base, ours, theirs, role=Role.NOTE):
    text, conflicts = merge_text("notes/deploys.md", role, base, ours, theirs)
    assert conflicts == []
    return text


def header(**fields):
    return "---\n" + "".join(f"{name}: {value}\n" for name, value in fields.items()) + "---\n"


def test_lines_that_both_added_stay_and_one_that_both_added_stands_once():
    ours, theirs = NOTE + "- Tag first. (told)\n- Ours.\n", NOTE + "- Theirs.\n- tag first\n"
    assert merged(NOTE, ours, theirs) == NOTE + "- Tag first. (told)\n- Ours.\n- Theirs.\n"


def test_changes_to_neighbouring_lines_are_both_made():
    ours, theirs = NOTE.replace("Thursdays", "Fridays"), NOTE.replace("night", "noon")
    assert merged(NOTE, ours, theirs) == ours.replace("night", "noon")


def test_an_addition_stays_in_its_section_and_under_its_item():
    ours = NOTE + "- Ours.\n\n## Story\n\nWe began.\n\n## Related\n\n- [A](a.md)\n"
    theirs = NOTE + "  - At two.\n- Theirs.\n\n## Related\n\n- [A, again](a.md)\n- [B](b.md)\n"
    assert merged(NOTE, ours, theirs) == (
        NOTE
        + "  - At two.\n- Ours.\n- Theirs.\n\n## Story\n\nWe began.\n\n## Related\n\n- [A, again](a.md)\n- [B](b.md)\n"
    )


def test_fenced_code_and_tables_are_not_interleaved():
    ours, theirs = (f"\n```sh\nset -e\n{name}\n```\n\n| {name} |\n|---|\n| 1 |\n" for name in ("make", "just"))
    assert merged(NOTE, NOTE + ours, NOTE + theirs) == NOTE + ours + theirs


@pytest.mark.parametrize(("ours", "theirs", "reads"), [(5, 4, 6), (4, 4, 5), (3, 9, 9)])
def test_reads_add_up_and_the_later_day_counts(ours, theirs, reads):
    texts = [
        header(last_accessed=f"2026-01-0{day}", access_count=count) + NOTE
        for day, count in ((1, 3), (2, ours), (5, theirs))
    ]
    assert merged(*texts) == header(last_accessed="2026-01-05", access_count=reads) + NOTE


def test_a_file_that_both_created_has_one_header_and_one_title():
    ours = header(created="2026-01-06", access_count=2) + "# Deploys\n\n- Ours.\n"
    theirs = header(created="2026-01-05", access_count=2, project="shop") + "# Deploy\n\n- Theirs.\n"
    expected = header(created="2026-01-05", access_count=2, project="shop") + "# Deploys\n\n- Ours.\n- Theirs.\n"
    assert merged(None, ours, theirs) == expected


@pytest.mark.parametrize(
    ("ours", "theirs", "result"),
    [
        ("[x] 2026-01-09: Pay", "[ ] 2026-01-09: Pay (snoozed until 2026-01-12)", 0),
        ("[ ] 2026-01-09: Pay (snoozed until 2026-01-10)", "[ ] 2026-01-09: Pay (snoozed until 2026-01-12)", 1),
    ],
)
def test_a_reminder_is_as_far_on_as_either_machine_has_it(ours, theirs, result):
    base, *sides = (f"# Reminders\n\n- {line}\n" for line in ("[ ] 2026-01-09: Pay", ours, theirs))
    assert merged(base, *sides, Role.REMINDERS) == merged(base, *sides[::-1], Role.REMINDERS) == sides[result]


def test_the_summary_of_the_later_conversation_stands():
    base, ours, theirs = (f"- Trust: {day}\n- Last interaction: 2026-01-0{day}, a talk\n" for day in (1, 2, 3))
    assert merged(base, ours, theirs, Role.RELATIONSHIP) == theirs


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [("- Deploys go out on Fridays.", "- Ship on Mondays."), ("", "- Deploy on Mondays."), ("- A.", "")],
)
def test_where_both_changed_one_line_ours_stays_and_the_rest_is_merged(ours, theirs):
    mine, other = (NOTE.replace("- Deploys go out on Thursdays.\n", line and f"{line}\n") for line in (ours, theirs))
    text, (conflict,) = merge_text("notes/deploys.md", Role.NOTE, NOTE, mine, other + "- Theirs.\n")
    assert (text, conflict.ours, conflict.theirs) == (mine + "- Theirs.\n", ours, theirs)


def test_a_mended_link_gives_way_to_a_real_change():
    base, ours, theirs = "- See [CI](ci.md) first.\n", "- See [CI](../archive/ci.md) first.\n", "- Skip CI.\n"
    assert merged(base, ours, theirs) == merged(base, theirs, ours) == theirs


def test_what_one_took_out_stays_out_though_the_other_moved_it():
    base = "## A\n\n- One.\n- Two.\n\n## B\n\n- Three.\n- Four.\n"
    without = base.replace("- One.\n", "")
    assert merged(base, without, without + "- One.\n") == merged(base, without + "- One.\n", without) == without


def test_our_line_ends_and_mark_of_encoding_stay():
    ours = "\ufeff" + (NOTE + "- Ours.").replace("\n", "\r\n")
    assert merged(NOTE, ours, NOTE + "- Theirs.\n") == ours + "\r\n- Theirs.\r\n"


def test_markers_that_someone_committed_are_dropped_unless_they_are_an_example():
    conflict = "<<<<<<< HEAD\n- Ours.\n||||||| base\n- Old.\n=======\n- Theirs.\n>>>>>>> origin/main\n"
    example = f"```\n{conflict}```\n"
    assert without_markers(NOTE + conflict + example) == NOTE + "- Ours.\n- Theirs.\n" + example


@st.composite
def edited(draw, base, name):
    lines = [line for line in base if draw(st.integers(0, 4))]
    for number in range(draw(st.integers(0, 4))):
        shape = draw(st.sampled_from(["- {}", "  - {}", "\n{}\n", "\n## {}\n", "```\n{}\n```"]))
        lines.insert(draw(st.integers(0, len(lines))), shape.format(f"{name}{number}"))
    return lines


BASE = ["# Title\n", "- base1", "- base2", "\n## Section\n", "- base3", "\nbase4\n"]


@settings(max_examples=120, derandomize=True, deadline=None, database=None)
@given(edited(BASE, "ours"), edited(BASE, "theirs"), st.sampled_from([Role.NOTE, Role.DAY]))
def test_whatever_either_added_is_in_the_file_once_or_in_a_conflict(ours, theirs, role):
    base, mine, other = ("".join(f"{line}\n" for line in lines) for lines in (BASE, ours, theirs))
    text, conflicts = merge_text("notes/a.md", role, base, mine, other)
    everything = (text + " ".join(conflict.theirs for conflict in conflicts)).split()
    for word in {*mine.split(), *other.split()} - {"-", "#", "##", "```", "Title", "Section"}:
        is_wanted = word not in base.split() or (word in mine.split() and word in other.split())
        assert everything.count(word) == is_wanted
