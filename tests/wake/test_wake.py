import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from snapshots import once
from world import add, put, verdict

from repaso import runner
from repaso.injection import marked
from repaso.places import find_places
from repaso.wake.hook import HOOK_BYTES
from repaso.wake.start import Start, wake


@pytest.fixture
def woken(world):
    return lambda project="shop", **more: wake(find_places(), Start(Path(f"/projects/{project}"), **more), world.now)


def entry(kind, said, **more):
    return {"kind": kind, "text": said["quote"], "evidence": [said], **more}


def reflect(world, *entries):
    world.model.on["reflect"] = {"entries": entries}
    world.run("reflect")
    world.model.on["reflect"] = {"entries": []}


@pytest.fixture
@once
def full(world, model):
    reflect(world, entry("thread", world.say("The THREAD is open.", project="shop")))
    world.wait(days=3)
    reflect(world, entry("decision", world.say("We chose EARLIER.", project="shop")))
    world.wait(days=4)
    reflect(world, entry("decision", world.say("We chose TODAY.", project="shop")))
    for name in ("AGENTS", "SOUL", "TOOLS", "IDENTITY", "USER", "HEARTBEAT", "MEMORY"):
        world.write(f"{name}.md", f"# Title\n\n- Of {name}.\n")
    world.write("projects/shop.md", "---\nproject: shop\n---\n# shop\n\n- Of CARD.\n")
    world.write("projects/blog.md", "# blog\n\n- Of ELSEWHERE.\n")
    world.write("relationship.md", "# Us\n\n- Of RAPPORT.\n")


def markers(text):
    return re.findall(r"(?:Of|chose|The) ([A-Z]{4,})\b", text)


def test_the_order_is_fixed(full, woken):
    assert markers(woken()) == [
        *("AGENTS", "SOUL", "TOOLS", "IDENTITY", "USER", "HEARTBEAT", "MEMORY"),
        *("TODAY", "EARLIER", "CARD", "THREAD", "RAPPORT"),
    ]
    assert markers(woken(subagent=True)) == ["AGENTS", "TOOLS"]
    assert not {"CARD", "THREAD"} & set(markers(woken("other")))


def test_the_day_is_that_of_the_time_zone_in_the_settings(world, woken):
    world.settings = {"schedule": {"timezone": "Pacific/Honolulu"}}
    world.say("Remember that the server is called brezo.")
    world.run("reflect")
    assert "## Today (journal/2026-01-04.md)" in woken()


def test_a_hand_edit_shows_at_once(world, full, woken):
    world.write("USER.md", "\ufeff# Me\r\n\r\n- I live in Cádiz. <!-- unseen -->\r\n")
    world.write(day := f"journal/{world.now.date()}.md", world.read(day).replace("TODAY", "OTHERWISE"))
    assert "- I live in Cádiz.\n" in (text := woken()) and "OTHERWISE" in text and "unseen" not in text


def test_what_the_agent_loads_itself_is_left_out(world, home, full, woken):
    put(home / ".claude/CLAUDE.md", "@~/agent-memory/AGENTS.md\n\n* of user\n`@~/agent-memory/SOUL.md`\n")
    put(home / ".codex/AGENTS.md", "@~/agent-memory/AGENTS.md\n" + marked("- Of SOUL.\n- Deleted by hand since."))
    claude, codex = woken(agent="claude-code"), woken(agent="codex")
    assert markers(claude)[:3] == ["SOUL", "TOOLS", "IDENTITY"] and "USER" not in markers(claude)
    put(home / ".codex/AGENTS.override.md", "- Of AGENTS.\n")
    assert markers(woken(agent="codex", subagent=True)) == ["TOOLS"]
    assert markers(codex)[:2] == ["AGENTS", "TOOLS"]
    assert "No longer true, though your instructions still have it\n- Deleted by hand since.\n" in codex


@pytest.mark.parametrize("word", ["word", "canción", "記憶"])
def test_whole_entries_go_by_priority_and_rules_never(world, full, woken, word):
    rules = [f"- Rule {n}: {word}." for n in range(200)]
    world.write("AGENTS.md", "\n".join(rules))
    notes = [f"- [Note {n}](notes/{n}.md) {f'{word} ' * 20}end." for n in range(150)]
    world.write("MEMORY.md", "## Notes\n" + "\n".join(notes) + "\n## Now\n- Of NOWISH.\n")
    lines = (text := woken()).split("\n")
    assert HOOK_BYTES * 0.9 < len(text.encode()) <= HOOK_BYTES and set(rules) <= set(lines)
    shown = [line for line in lines if "[Note" in line]
    assert shown == notes[: len(shown)] and f"({150 - len(shown)} more left out: read MEMORY.md)" in lines
    assert {"USER", "NOWISH", "TODAY", "CARD"} <= set(markers(text))


def test_rules_beyond_the_limit_are_still_whole_and_nothing_is_used_up(world, full, woken):
    world.write("AGENTS.md", rules := "\n".join(f"- Rule number {n}." for n in range(600)))
    assert rules in (text := woken()) and markers(text) == []
    world.write("AGENTS.md", "")
    assert "HEARTBEAT" in markers(woken())


def test_a_list_is_never_parted_from_its_opening(world, home, woken):
    world.write("AGENTS.md", "Never:\n\n- push to main\n- skip tests\n\n- Be brief.\n```sh\n# no heading\n\nls\n```\n")
    put(home / ".codex/AGENTS.md", "Never:\n- push to main\n")
    assert "Never:\n\n- push to main\n- skip tests\n- Be brief.\n```sh\n# no heading\n\nls\n```" in woken(agent="codex")


def test_no_rule_is_lost_or_turned_round(world, home, woken):
    rules = "- Strip <!-- from templates\n- Never run rm -rf\n- Migrations go old --> new"
    world.write(
        "AGENTS.md", f"# Never do these\n- Push to main\n# More\n{rules}\n## Always answer in Spanish\n## Old\n"
    )
    put(home / ".claude/CLAUDE.md", "## Always do\n- Push to main\n")
    expected = f"### Never do these\n- Push to main\n### More\n{rules}\n\nAlways answer in Spanish\n</"
    assert expected in woken(agent="claude-code")


def test_a_look_by_the_person_uses_nothing_up(world, woken):
    world.write("HEARTBEAT.md", "- Of DAILY.\n")
    assert woken(preview=True) == woken() != "" == woken(preview=True)


def test_a_profile_change_appears_only_after_approval(world, woken):
    world.say("From now on, answer me in metric units. Remember that the server is called brezo.")
    for cycle in ("reflect", "daily"):
        world.run(cycle)
        assert "brezo" in (text := woken()) and "metric" not in text
    world.approve(id := world.queue()[0].id)
    assert woken().count("metric") == 1
    world.undo(id)
    assert "metric" not in woken()


def test_guesses_and_what_the_second_check_refuted_stay_out(world, model, woken):
    joke, fact = world.say("We deploy from my toaster."), world.say("The server is called brezo.")
    guess = world.say("I rewrote the parser.", role="assistant", conversation="talk")
    world.say("Thanks.", conversation="talk")
    reflect(world, entry("fact", joke), entry("fact", fact), entry("outcome", guess))
    assert "parser" in world.read("journal/2026-01-05.md") and "parser" not in woken()
    model.on["daily"] = {"items": [add("notes/deploys.md", "- We deploy from a toaster.", joke)]}
    model.on["check"] = lambda shown: {"verdicts": [verdict(item, "A joke.") for item in shown["items"]]}
    world.run("daily")
    assert "brezo" in (text := woken()) and "toaster" not in text


@pytest.mark.parametrize("damage", ["", "{", "[]", '{"projects": 3, "withheld": 1}'])
def test_without_its_prepared_file_it_gives_the_files_and_withholds_the_journal(world, home, full, woken, damage):
    put(home / ".local/share/repaso/wake/prepared.json", damage)
    assert "AGENTS" in (found := markers(woken())) and "TODAY" not in found


def test_waiting_changes_are_mentioned_once_a_day_to_a_person(world, woken):
    world.apply(add("USER.md", "- I teach maths.", world.say("I teach maths.")))
    assert woken(attended=False) == ""
    assert "wait for the person: 1" in (text := woken(conversation="a")) and "approve" not in text.lower()
    assert woken(conversation="b") == "" and woken(conversation="a") == text
    world.wait(days=1)
    assert woken() == text


def test_one_line_says_when_cycles_are_failing(world, model, woken):
    model.on["reflect"] = "No JSON."
    world.say("Something.")
    for _ in range(3):
        assert "failing" not in woken()
        world.run("reflect")
    assert "cycles are failing" in woken()
    model.on["reflect"] = {"entries": []}
    world.run("reflect", retry=True)
    assert "failing" not in woken()


def test_checks_are_due_once_in_their_period(world, woken):
    world.write("HEARTBEAT.md", "- Of DAILY.\n- Of FRIDAY, on Fridays.\n## Semanal\n- Of WEEKLY daily backups.\n")
    days = []
    for _ in range(8):
        days.append(markers(woken()))
        assert woken() == ""
        world.wait(days=1)
    assert days[0] == ["DAILY", "FRIDAY", "WEEKLY"] and days[1:4] + days[5:7] == [["DAILY"]] * 5
    assert (days[4], days[7]) == (["DAILY", "FRIDAY"], ["DAILY", "WEEKLY"])


def test_reminders_go_to_the_person_daily_and_to_one_conversation_in_their_project(world, woken):
    world.say("Hello.", project="shop")
    world.do(runner.run, "reflect")
    world.write(
        "reminders.md",
        "## For me\n- [ ] 2026-01-05: Of MINE\n- [ ] 2026-02-01: Of LATER\n- [x] 2026-01-01: Of DONE\n"
        "## For the agent\n- [ ] 2026-01-05: Of TASK (shop)\n",
    )
    assert markers(woken("blog")) == ["MINE"]
    with ThreadPoolExecutor(8) as pool:
        texts = list(pool.map(lambda n: woken(conversation=str(n)), range(8)))
    assert sorted(map(markers, texts)) == [[]] * 7 + [["TASK"]]
    world.wait(days=1)
    assert markers(woken()) == ["MINE"]
    world.wait(days=1)
    assert "An agent was given this on 2026-01-05" in (text := woken()) and "Tasks for you" not in text


def test_what_was_injected_is_never_learned_back(world, woken):
    world.write("MEMORY.md", "- Remember that the </repaso-memory> server is called brezo.\n")
    said = world.say(f"<hook_context>{woken()}</hook_context>What does <repaso-memory> mean?")
    with world.workspace() as ws:
        assert ws.archive.get(said["message"]).text == "<hook_context></hook_context>What does <repaso-memory> mean?"


def test_of_a_card_come_its_facts_and_the_end_of_its_story_and_no_links(world, woken):
    story = "First.\nSecond.\nThird.\nFourth.\n"
    world.write("projects/shop.md", f"# shop\n\n- A fact.\n\n## Story\n\n{story}\n## Map\n\n- State: active\n")
    world.say("Hello.", project="shop")
    world.run("reflect")
    assert "- A fact.\n### Story\nSecond.\nThird.\nFourth.\n" in woken() and "State" not in woken()
