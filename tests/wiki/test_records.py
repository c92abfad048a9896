"""Decision records are found, numbered and written as each project has them."""

from datetime import date

import pytest

from repaso.memory.wiki.decision import Decision, read_decision
from repaso.memory.wiki.listing import with_entry
from repaso.memory.wiki.records import find_folder, is_unsettled, status_of
from repaso.memory.wiki.style import Style, default_sample, next_name

TODAY = date(2026, 1, 5)
SQLITE = Decision("Use SQLite", "There is one user.", "Use SQLite, as it needs no server.", ("Postgres: too heavy.",))
NYGARD = "# 7. Use files\n\nDate: 2020-02-02\n\n## Status\n\nAccepted\n\n## Context\n\nAccepted wisdom.\n"
MADR = "---\nparent: Decisions\nnav_order: 7\nstatus: accepted\nby: Us\n---\n# Use files\n\n## Decision Outcome\n"
LISTED = "# Use files\n\n* Status: accepted\n* Date: 2020-02-02\n\n## Considered Options\n\n## Decision Outcome\n"
SITE = '---\ntitle: "ADR 007: Files"\nweight: 70\n---\n\n# ADR 007: Use files\n\n**Status:** Accepted\n\n## Context\n'
SPANISH = "# ADR-0007 Usar ficheros\n\n## Estado\n\nAceptado\n\n## Contexto\n"


@pytest.mark.parametrize(
    ("files", "folder"),
    [
        ([], "docs/adr"),
        (["doc/manual.md"], "doc/adr"),
        (["docs/architecture/decisions/0001-a.md", "docs/adr/README.md"], "docs/architecture/decisions"),
        (["docs/content/architecture-decisions/adr-001-a.md"], "docs/content/architecture-decisions"),
        (["ADRs/1-a.md"], "ADRs"),
        (["vendor/docs/adr/0001-a.md", "src/decisions/0001-a.md", "decisions/engine.py"], "docs/adr"),
    ],
)
def test_the_folder_is_found_in_the_documentation(home, files, folder):
    for name in files:
        (home / name).parent.mkdir(parents=True, exist_ok=True)
        (home / name).touch()
    assert find_folder(home) == home / folder


@pytest.mark.parametrize(("named", "folder"), [("why/records\r\n", "why/records"), ("../out", "docs/adr")])
def test_the_folder_that_adr_tools_was_given_counts(home, named, folder):
    (home / ".adr-dir").write_text(named)
    assert find_folder(home) == home / folder


@pytest.mark.parametrize(
    ("taken", "name"),
    [
        ([], "0001-use-sqlite.md"),
        (["0001-a.md", "0038-b_c.md", "0015-picture.jpg", "index.md", "9999-template.md"], "0039-use-sqlite.md"),
        (["adr-009-a.md", "adr-template.md"], "adr-010-use-sqlite.md"),
        (["9_a.md", "10_b.rst"], "11_use_sqlite.md"),
        (["20200926-a.md"], "20260105-use-sqlite.md"),
        (["0003-a.md", "2024-review.md"], "0004-use-sqlite.md"),
    ],
)
def test_the_number_is_the_highest_plus_one(taken, name):
    assert next_name(taken, "Use SQLite", TODAY) == name


def test_the_default_is_nygards_form():
    assert Style(default_sample(SQLITE)).record(SQLITE, "0001-use-sqlite.md", TODAY) == (
        "# 1. Use SQLite\n\nDate: 2026-01-05\n\n## Status\n\nProposed\n\n## Context\n\nThere is one user.\n\n"
        "## Decision\n\nUse SQLite, as it needs no server.\n\n## Rejected alternatives\n\n- Postgres: too heavy.\n\n"
        "## Consequences\n\nNot discussed yet.\n"
    )


def test_a_first_record_in_spanish_has_spanish_headings():
    said = Decision("Usar SQLite", decision="Se usa SQLite porque no necesita servidor.")
    assert "## Estado\n\nPropuesta\n\n## Contexto" in Style(default_sample(said)).record(said, "0001-a.md", TODAY)


@pytest.mark.parametrize(
    ("sample", "opening"),
    [
        (NYGARD, "# 8. Use SQLite\n\nDate: 2026-01-05\n\n## Status\n\nProposed\n\n## Context\n"),
        (NYGARD.replace("\n", "\r\n"), "# 8. Use SQLite\r\n\r\nDate: 2026-01-05\r\n"),
        (MADR, "---\nparent: Decisions\nnav_order: 8\nstatus: proposed\n---\n# Use SQLite\n\n## Context"),
        (LISTED, "# Use SQLite\n\n* Status: proposed\n* Date: 2026-01-05\n\n## Context"),
        (SITE, '---\ntitle: "ADR 008: Use SQLite"\nweight: 80\n---\n\n# ADR 008: Use SQLite\n\n**Status:** Proposed\n'),
        (SPANISH, "# ADR-0008 Use SQLite\n\n## Estado\n\nPropuesta\n\n## Contexto\n"),
    ],
)
def test_a_record_is_proposed_in_the_style_of_the_latest(sample, opening):
    written = Style(sample, "0007-a.md").record(SQLITE, "0008-use-sqlite.md", TODAY)
    assert written.startswith(opening) and is_unsettled(written) and not is_unsettled(sample)
    assert all(
        part in written for part in (SQLITE.context, SQLITE.decision.partition("SQLite")[2], *SQLITE.alternatives)
    )


@pytest.mark.parametrize("sample", [NYGARD, NYGARD.replace("\n", "\r\n"), MADR, LISTED, SITE])
def test_superseding_changes_only_the_status(sample):
    after = Style(sample).superseded("0008-b.md", "8. Use SQLite")
    ((old, new),) = [pair for pair in zip(sample.split("\n"), after.split("\n"), strict=True) if len(set(pair)) > 1]
    assert "accepted" in old.lower() and "superseded by" in new.lower() and "0008-b.md" in new


def test_a_sample_status_further_down_is_not_the_records():
    assert status_of("# Add a status\n\n## Options\n\nStatus: proposed\n\n```\n## Status\n\nProposed\n```\n") is None


def test_a_proposed_text_cannot_bring_its_own_number_date_or_status():
    theirs = Style(NYGARD).record(SQLITE._replace(consequences="One file."), "0099-a.md", TODAY)
    assert read_decision(theirs.replace("Proposed", "Accepted"), "") == SQLITE._replace(consequences="One file.")
    assert read_decision(SQLITE.as_text(), "") == SQLITE
    assert read_decision("Keep to it.", "12 factors") == Decision("12 factors", decision="Keep to it.")


@pytest.mark.parametrize(
    ("line", "added"),
    [
        ("- [7. Use files](0007-a.md)", "- [8. Use SQLite](0008-b.md)"),
        ("* [ADR-0007](0007-a.md) - Use files", "* [ADR-0008](0008-b.md) - Use SQLite"),
        ("1. [Use files](./0007-a.md)", "2. [Use SQLite](0008-b.md)"),
        (
            "| [0007](0007-a.md) | Use files | Accepted | 2020-02-02 | Platform |",
            "| [0008](0008-b.md) | Use SQLite | Proposed | 2026-01-05 |  |",
        ),
    ],
)
def test_an_index_gets_a_line_like_its_last(line, added):
    record, index = Style(NYGARD).record(SQLITE, "0008-b.md", TODAY), f"# Records\n\n{line}\n\nMore.\n"
    assert with_entry(index, "0008-b.md", record, TODAY) == index.replace(line, f"{line}\n{added}")
    generated = f"<!-- adrlog -->\n{line}\n<!-- adrlogstop -->\n"
    assert with_entry(generated, "0008-b.md", record, TODAY) == generated
