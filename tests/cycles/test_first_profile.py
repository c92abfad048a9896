import pytest
from world import put

from repaso import runner
from repaso.models.backend import Unavailable
from repaso.setup.interview import archive_answers

CLAUDE_MD = """\
# My instructions

@~/dotfiles/style.md

## About me

I teach maths to twelve-year-olds in Seville.

## Git

Never:

- push to main
- rewrite history

<!-- a private aside -->

- Sign commits, as [the guide](docs/signing.md) says.
- The deploy password is hunter2!x9.

## Writing

- Answer me in metric units.
- Keep your answers short.
"""


def note(kind, text):
    return f"---\nname: a note\nmetadata:\n  type: {kind}\n---\n{text}\n"


def waiting(world):
    return [(record.path, record.item.section, record.item.proposed) for record in world.queue()]


@pytest.fixture
def written(home):
    put(home / ".claude/CLAUDE.md", CLAUDE_MD)
    put(home / "dotfiles/style.md", "- Use British spelling.\n")
    put(home / ".codex/AGENTS.md", "* keep answers short\n* Don't use British spelling in code.\n")
    put(home / ".claude/projects/-work-shop/memory/who.md", note("user", "Is colour-blind."))
    put(home / ".claude/projects/-work-shop/memory/port.md", note("project", "The shop listens on 8000."))


def test_files_and_words_are_queued_once_each(world, written):
    world.say("From now on, answer me in metric units. My name is Inés. I'm a bit lost here.")
    world.do(runner.draft_profile)
    assert waiting(world) == [
        ("AGENTS.md", "Rules", "- Answer me in metric units."),
        ("USER.md", "Who I am", "- My name is Inés."),
        ("USER.md", "Details", "I teach maths to twelve-year-olds in Seville."),
        ("AGENTS.md", "Git", "Never:\n\n- push to main\n- rewrite history\n- Sign commits, as the guide says."),
        ("AGENTS.md", "Writing", "- Keep your answers short."),
        ("AGENTS.md", "Rules", "* Don't use British spelling in code."),
        ("AGENTS.md", "Rules", "- Use British spelling."),
        ("USER.md", "Details", "Is colour-blind."),
    ]
    assert world.read("AGENTS.md") == "# How to work with me\n"
    assert "hunter2" not in world.read("proposals/latest.md")

    before = waiting(world)
    world.run("daily")
    assert waiting(world) == before
    world.approve(*(record.id for record in world.queue()))
    assert "## Git\n\nNever:\n\n- push to main\n" in world.read("AGENTS.md") and not world.queue()


def test_a_second_draft_offers_only_what_is_new(world, home, written):
    world.do(runner.draft_profile)
    first, second, *_ = world.queue()
    world.approve(first.id)
    world.reject(second.id)
    before = waiting(world)
    assert world.do(runner.draft_profile).cycles == []
    put(home / ".claude/CLAUDE.md", CLAUDE_MD + "- Cite your sources.\n")
    world.do(runner.draft_profile)
    assert waiting(world) == [*before, ("AGENTS.md", "Writing", "- Cite your sources.")]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_is_read(world, home, encoding):
    put(home / ".codex/AGENTS.md", "## Sobre mí\r\n\r\n- Vivo en Cádiz.\r\n".encode(encoding))
    world.do(runner.draft_profile)
    assert waiting(world) == [("USER.md", "Details", "- Vivo en Cádiz.")]


def test_an_introduction_needs_no_heading_and_a_stray_byte_costs_one_line(world, home):
    put(home / ".codex/AGENTS.md", "# Instructions\n\nI'm Marta, a teacher.\n\nBroken\0 line.\n")
    world.do(runner.draft_profile)
    assert waiting(world) == [("USER.md", "Details", "I'm Marta, a teacher.")]


def test_a_passage_keeps_all_that_gives_it_its_meaning(world, home):
    steps = "Run before each commit:\n\n    make check\n\nFollow @STYLE.md closely."
    put(home / ".codex/AGENTS.md", f"# Things to avoid\n- Emojis\n## Git\n- Force pushing\n# Steps\n{steps}\n")
    world.do(runner.draft_profile)
    assert waiting(world) == [
        ("AGENTS.md", "Things to avoid", "- Emojis"),
        ("AGENTS.md", "Things to avoid › Git", "- Force pushing"),
        ("AGENTS.md", "Steps", steps.replace("@STYLE.md", "`STYLE.md`")),
    ]


def test_the_draft_keeps_to_the_budget_and_says_so(world, home):
    world.settings = {"memory": {"profile_characters": 500}}
    put(home / ".codex/AGENTS.md", f"## Long\n\n{'Mind every word. ' * 40}\n\n## Short\n\n- Be brief.\n")
    assert world.do(runner.draft_profile).warnings[0].startswith("1 passage was left out")
    assert waiting(world) == [("AGENTS.md", "Short", "- Be brief.")]


def test_excluded_projects_and_the_memory_itself_are_no_source(world, home):
    world.settings = {"conversations": {"exclude_projects": ["/projects/shop"]}}
    put(home / ".claude/projects/-projects-shop/memory/who.md", note("user", "Is colour-blind."))
    put(home / ".claude/CLAUDE.md", "@~/agent-memory/MEMORY.md\n")
    world.write("MEMORY.md", "- The roof is being mended.\n")
    world.do(runner.draft_profile)
    assert waiting(world) == []


def test_answers_keep_their_question(world):
    with world.workspace() as ws:
        archive_answers({"about": "Inés, a teacher", "work": " ", "style": "short ones"}, ws)
    world.do(runner.draft_profile)
    assert waiting(world) == [
        ("USER.md", "Who I am", "- Inés, a teacher"),
        ("AGENTS.md", "Rules", "- How to answer me: short ones"),
    ]


def line(path, text, **evidence):
    return {"path": path, "text": text, "evidence": [evidence]}


def test_a_model_drafts_once_and_its_lines_are_checked(world, model, written):
    said = world.say("I'm colour-blind, so never use red against green.")
    world.say("Fix the build.")
    file = "~/.claude/CLAUDE.md"
    model.on["profile"] = {
        "items": [
            line("USER.md", "- I am colour-blind.", **said),
            line("USER.md", "- I'm colour-blind", **said),
            line("AGENTS.md", "- Keep answers short.", file=file, quote="Keep your answers short."),
            line("AGENTS.md", "- Push whenever you like.", file=file, quote="Push whenever you like."),
            line("AGENTS.md", "- Be root.", file="/etc/passwd", quote="root"),
        ]
    }
    world.do(runner.draft_profile)
    world.do(runner.draft_profile)
    assert [record.text for record in world.queue()] == ["- I am colour-blind. (told)", "- Keep answers short."]
    (shown,) = model.shown("profile")
    assert [message["id"] for message in shown["messages"]] == [said["message"]]
    assert "hunter2" not in str(shown) and "8000" not in str(shown)


def test_outside_files_are_evidence_for_the_first_profile_alone(world, written):
    cited = {"file": "~/.claude/CLAUDE.md", "quote": "Keep your answers short."}
    (record,) = world.apply({"action": "add", "path": "notes/a.md", "proposed": cited["quote"], "evidence": [cited]})
    assert record.status == "rejected" and "outside the memory home" in record.verdict


def test_a_draft_that_had_to_wait_is_finished_by_the_next_run(world, model, written):
    def logged_out(shown):
        raise Unavailable("Logged out.")

    model.on["profile"] = logged_out
    assert world.do(runner.draft_profile).postponed == "Logged out."
    short = line("AGENTS.md", "- Keep answers short.", file="~/.codex/AGENTS.md", quote="keep answers short")
    model.on["profile"] = {"items": [short]}
    world.run("reflect", scheduled=True)
    assert waiting(world) == [("AGENTS.md", "Rules", "- Keep answers short.")]
