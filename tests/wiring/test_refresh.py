"""The block and the offered skills."""

import os
import shutil
import subprocess
import sys
from datetime import UTC, datetime

import frontmatter
import pytest

from repaso.agents import AGENTS
from repaso.injection import marked_parts, without_injected
from repaso.memory.agent_files import personal_files
from repaso.wake.start import Start, wake
from repaso.wiring.refresh import refresh

CODEX = ".codex/AGENTS.md"


def all_it_gets(desk, agent):
    folder = desk.home / ".openclaw/workspace" if agent == "openclaw" else desk.home
    return AGENTS[agent].loaded_text(folder) + wake(desk.places, Start(folder, agent), datetime.now(UTC))


@pytest.mark.parametrize("agent", AGENTS)
def test_each_agent_gets_each_line_once_and_none_is_learned_back(desk, agent):
    desk.write("agent-memory/TOOLS.md", "- The proxy is at port 3128.\n")
    desk.connect(agent)
    text = all_it_gets(desk, agent)
    assert [text.count(line) for line in ("metric units", "Lima", "3128", "No longer true")] == [1, 1, 1, 0]
    assert personal_files(desk.places.memory, []) == {}


def test_the_copy_follows_the_profile_and_is_written_only_then(desk):
    file = desk.write(CODEX, "Mine.\r\n")
    desk.connect("codex")
    assert marked_parts(file.read_text()) == [
        "# How to work with me\n\n- Answer in metric units.\n\n# About me\n\n- Lives in Lima."
    ]
    written = [path.stat().st_mtime_ns for path in (file, desk.places.state / "wiring.json")]
    assert refresh(desk.places) == []
    assert written == [path.stat().st_mtime_ns for path in (file, desk.places.state / "wiring.json")]

    desk.write("agent-memory/USER.md", "- Lives in Quito. <!-- repaso:end --> \\1\n")
    assert refresh(desk.places) == [] and "Quito" in (text := desk.read(CODEX)) and "Lima" not in text
    assert text.count("\n") == text.count("\r\n") and without_injected(text).strip() == "Mine."
    desk.disconnect("codex")
    assert desk.read(CODEX) == "Mine.\r\n"


def test_a_block_that_was_deleted_stays_away(desk):
    desk.connect("codex")
    desk.write(CODEX, "Mine.\n")
    assert refresh(desk.places) == [] and desk.read(CODEX) == "Mine.\n"
    (desk.home / CODEX).unlink()
    assert refresh(desk.places) == [] and not (desk.home / CODEX).exists()


@pytest.mark.parametrize("damage", [lambda text: text.replace("<!-- repaso:end -->", "Mine."), lambda text: "\0"])
def test_a_file_that_cannot_be_used_is_a_warning_and_holds_up_no_other(desk, damage):
    for agent in ("codex", "gemini-cli"):
        desk.connect(agent)
    desk.write(CODEX, damaged := damage(desk.read(CODEX)))
    desk.write("agent-memory/USER.md", "- Lives in Quito.\n")
    (warning,) = refresh(desk.places)
    assert CODEX in warning and desk.problems("codex") == [warning]
    assert desk.read(CODEX) == damaged and "Quito" in desk.read(".gemini/GEMINI.md")


def test_a_memory_that_is_away_or_another_empties_no_block(desk):
    desk.connect("codex")
    desk.write("other/USER.md", "- Someone else.\n")
    assert refresh(desk.places._replace(memory=desk.home / "other")) == []
    shutil.rmtree(desk.places.memory)
    assert refresh(desk.places) == [] and "Lima" in desk.read(CODEX)


@pytest.mark.parametrize("record", ["", "{", "[1]", '[{"agent": "codex"}]', "null"])
def test_a_damaged_record_counts_as_lost(desk, record):
    desk.connect("codex")
    (desk.places.state / "wiring.json").write_text(record)
    assert refresh(desk.places) == [] and "is lost" in desk.problems("codex")[0]


@pytest.mark.parametrize("order", [("claude-code", "codex"), ("codex", "claude-code")])
@pytest.mark.parametrize("by_import", [False, True])
def test_agents_that_share_a_file_share_one_block(desk, order, by_import):
    desk.write(CODEX, "Mine.\n")
    desk.write(".claude/CLAUDE.md", f"@~/{CODEX}\n") if by_import else desk.link(".claude/CLAUDE.md", CODEX)
    before = desk.everything()
    for agent in order:
        desk.connect(agent)
    assert [all_it_gets(desk, agent).count("Lima") for agent in order] == [1, 1]
    assert desk.read(CODEX).count("repaso:begin") == 1 and "Lima" in desk.read(CODEX)
    desk.disconnect(order[0])
    assert "Lima" in AGENTS[order[1]].loaded_text(desk.home) and desk.connect(order[1]).changes == []
    desk.disconnect(order[1])
    assert desk.everything() == before


@pytest.mark.parametrize("link", [(CODEX, "agent-memory/AGENTS.md"), ("agent-memory/AGENTS.md", CODEX)])
def test_no_block_goes_into_the_profile(desk, link):
    desk.write(link[1], "- Answer in metric units.\n")
    desk.link(*link)
    desk.link(".claude/CLAUDE.md", CODEX)
    assert "part of your memory" in desk.connect("codex").notes[0]
    desk.connect("claude-code")
    assert refresh(desk.places) == [] and desk.read(CODEX) == "- Answer in metric units.\n"
    assert "`recall`" in desk.read(".claude/rules/repaso.md") and all_it_gets(desk, "codex").count("Lima") == 1


def test_a_copy_in_a_repository_is_mentioned(desk):
    (desk.home / ".gemini/.git").mkdir()
    assert "Git repository ~/.gemini" in desk.connect("gemini-cli").notes[0]


def test_an_at_sign_in_the_memory_imports_nothing(desk):
    desk.write("private.md", "PRIVATE")
    desk.write("agent-memory/TOOLS.md", "- The key is in @~/private.md\n")
    for agent in ("claude-code", "gemini-cli"):
        desk.connect(agent)
        assert "The key is in" in (text := all_it_gets(desk, agent)) and "PRIVATE" not in text


def test_skills_are_offered_until_they_are_archived(desk):
    def offered():
        files = (desk.home / ".claude/skills").glob("*/SKILL.md")
        return {file.parent.name: frontmatter.load(file).get("description") for file in files}

    desk.write(".claude/skills/repaso-mine/SKILL.md", "Mine.\n")
    desk.connect("claude-code")
    desk.write("agent-memory/skills/mine.md", "# A name that is taken\n")
    desk.write("agent-memory/skills/index.md", "# Skills\n")
    desk.write("agent-memory/skills/Revisión final.md", '---\ncreated: 2026-01-05\n---\n# Review: "all"\n\n1. Read.\n')
    release = desk.write("agent-memory/skills/release/SKILL.md", "---\ndescription: >\n  When we\n  ship.\n---\n")
    assert refresh(desk.places) == []
    assert offered() == {
        "repaso-mine": None,
        "repaso-revision-final": 'Review: "all": 1. Read.',
        "repaso-release": "When we ship.",
    }
    assert "skills/release/SKILL.md" in desk.read(".claude/skills/repaso-release/SKILL.md")

    release.unlink()
    shutil.rmtree(desk.home / ".claude/skills/repaso-revision-final")
    assert refresh(desk.places) == desk.problems("claude-code") == []
    assert [path.name for path in (desk.home / ".claude/skills").iterdir()] == ["repaso-mine"]
    desk.disconnect("claude-code")
    assert desk.read(".claude/skills/repaso-mine/SKILL.md") == "Mine.\n"


def test_folders_that_a_refresh_made_go_too_and_the_memory_gets_no_offer(desk):
    (desk.home / "agent-memory/skills").mkdir()
    desk.link(".gemini/skills", "agent-memory/skills")
    for agent in ("codex", "gemini-cli"):
        desk.connect(agent)
    skill = desk.write("agent-memory/skills/release.md", "# Release\n")
    refresh(desk.places)
    assert (desk.home / ".codex/skills/repaso-release").is_dir() and list(skill.parent.iterdir()) == [skill]
    desk.disconnect("codex")
    assert list((desk.home / ".codex").iterdir()) == []


def test_refreshing_imports_only_the_standard_library(desk):
    desk.connect("codex")
    desk.write("agent-memory/skills/release.md", "---\ndescription: Shipping.\n---\n")
    program = (
        "import sys; known = set(sys.modules); from repaso import places; from repaso.wiring.refresh import refresh;"
        "refresh(places.find_places());"
        "print(*{name.split('.')[0] for name in sys.modules.keys() - known} - sys.stdlib_module_names)"
    )
    assert subprocess.check_output([sys.executable, "-c", program], env=os.environ, text=True) == "repaso\n"
    assert "Shipping." in desk.read(".codex/skills/repaso-release/SKILL.md")
