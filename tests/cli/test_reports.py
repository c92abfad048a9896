"""What `run`, `log`, `status`, `why` and `stats` tell a person."""

import re

from world import add

from repaso.schedule import Setback, keep_setback
from repaso.state.lock import hold

MARKUP = "[bold red]loud[/] [link=https://example.com]here[/link] :smile: [/nothing]"
ESCAPES = "\x1b]0;title\x07\x1b[2J\x9b2J\u202e"


def test_run_ends_with_what_waits_and_says_that_there_is_no_model(repaso):
    repaso.hear("From now on, answer me in metric units. Remember that deploys go out on Fridays.")
    repaso.hear("Remember that the old server was called brezo.", days_ago=40)
    done = repaso("run", "weekly")
    assert re.search(r"(?s)1 older conversation.*--since.*applied.*Fridays.*queued.*metric.*repaso review", done.stdout)
    assert "No model" in done.stderr and "brezo" not in done.stdout
    assert repaso("run", "weekly").stdout.startswith("Nothing new.")


def test_log_folds_a_days_reflect_runs(repaso, world):
    for fact in ("deploys go out on Fridays", "the server is called brezo", "invoices are due in March"):
        world.say(f"Remember that {fact}.")
        world.run("reflect")
    world.run("daily")
    daily, reflects, hint = repaso("log").stdout.splitlines()
    assert "daily-20260105-" in daily and re.search("reflect, 3 runs +3 journal entries", reflects) and "--all" in hint
    assert repaso("log", "--all").stdout.count("reflect-20260105-") == 3


def test_log_shows_the_real_diff_of_a_cycle_or_an_item(repaso, week):
    applied, queued = week
    for id in (applied.cycle, applied.id):
        shown = repaso("log", id).stdout
        assert f"+++ b/{applied.path}" in shown and "\n+- The staging database listens on port 5433." in shown
    assert "+++" not in repaso("log", queued.id).stdout


def test_status_says_what_ran_what_is_due_and_what_waits(repaso, world, week):
    world.say("Something that has not been read yet.")
    shown = repaso("status").stdout
    for line in ("Daemon +not running", "3 messages; 1 not yet", "Weekly +last Mon 05 Jan", "Monthly +never run +due"):
        assert re.search(line, shown)
    assert "1 change to decide on" in shown


def test_status_promises_another_attempt_only_while_a_daemon_runs(repaso, home, db):
    keep_setback(db, Setback(1, "The API cannot be reached.", "2026-01-05T09:00:00.000Z"))
    assert "tries again" not in repaso("status").stdout
    with hold(home / ".local/share/repaso", "daemon"):
        assert "The API cannot be reached. The daemon tries again" in repaso("status").stdout


def test_why_gives_the_words_behind_a_line(repaso, world, week):
    applied, _ = week
    world.write(applied.path, world.read(applied.path) + "- Mine.\n")
    last = world.read(applied.path).count("\n")
    shown = repaso("why", f"{applied.path}:{last - 1}").stdout
    assert "“Remember that the staging database" in shown and applied.cycle in shown
    assert repaso.json("why", f"agent-memory/{applied.path}:{last}")["lines"][0]["item"] is None
    assert "no line 99" in repaso("why", f"{applied.path}:99", status=2).stderr


def test_stats_cuts_no_figure_short_on_a_narrow_terminal(repaso, week):
    terminal = repaso.terminal("stats", columns=40)
    assert terminal.finish() == 0 and "…" not in terminal.text
    assert re.search(r"2026-W02 +2 +0 +0 +\d+ +1 +0 +\$0.00", terminal.text)


def test_conversation_text_stays_text(repaso, world):
    said = world.say(f"I like {MARKUP} {ESCAPES} a lot.", project=f"[blink]{ESCAPES}")
    records = world.apply(
        add("USER.md", f"- Likes {MARKUP}.", said | {"quote": f"I like {MARKUP}"}, reason=MARKUP + ESCAPES),
        add(f"notes/{ESCAPES}.md", f"- Likes {ESCAPES}.", said),
    )
    world.write("notes/mine.md", MARKUP + ESCAPES)
    commands = ["messages"], ["review"], ["log", records[0].cycle], ["why", "notes/mine.md"], ["log", MARKUP + ESCAPES]
    for command in commands:
        terminal = repaso.terminal(*command, columns=300)
        if command == ["review"]:
            terminal.answer("[q]uit", "q\n")
        terminal.finish()
        assert MARKUP in terminal.text
        assert not re.search("\x1b]|\x07|\x1b\\[2J|\x9b|\u202e", terminal.raw)
