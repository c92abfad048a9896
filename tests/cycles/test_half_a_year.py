"""One life of 180 days and an idle month. It is lived once, and each `shows_` function then examines one mechanism."""

import re

from cycles import biography as ana
from cycles.life import DAYS, IDLE_DAYS, Life, day, links, snapshot, within_three_links
from cycles.reader import INVENTION

from repaso.memory.header import fields_of
from repaso.reports.stats import weeks
from repaso.reports.status import status
from repaso.reports.why import why

LAST = DAYS - 1
STAGING = "notes/staging-database.md"


def test_half_a_year(world, subtests):
    life = Life(world).live()
    for name, show in list(globals().items()):
        if name.startswith("shows_"):
            with subtests.test(name):
                show(life)


def first_morning(life, path, text=""):
    return next(number for number, files in life.morning.items() if path in files and text in files[path])


def is_live(life, path, iso):
    files = life.morning[day(iso)]
    assert (path in files) != (f"archive/{path}" in files), "a note is in one place, and never deleted"
    return path in files


def shows_the_journal_with_salience_and_dates(life):
    journal = life.first_noon["journal/2026-01-05.md"]
    assert re.search(r"twice on 2026-01-04\. \(told, lesson, shop, salience 5\) <!-- m\w+ -->", journal)
    assert "It is raining again. (told, fact, shop, salience 1)" in journal
    assert "stale. (inferred, lesson" in life.morning[2]["journal/2026-01-06.md"]


def shows_a_journal_file_for_each_active_day_and_no_other(life):
    days = {day(found[1]) for path in life.morning[LAST] if (found := re.fullmatch(r"journal/([\d-]+)\.md", path))}
    assert days == {number for number in range(LAST) if number % 7 < 5 and number not in ana.HOLIDAY}


def shows_a_rule_and_reminders_before_any_daily(life):
    assert [record.text for record in life.first_queue] == ["- Never push to main; open a pull request. (told)"]
    mine, the_agents = life.first_noon["reminders.md"].split("## For the agent")
    assert "- [ ] 2026-01-09: Renew the TLS certificate" in mine and "- [ ] 2026-01-09: Check the backups" in the_agents
    assert STAGING not in life.first_noon and "Never push" not in life.first_noon["AGENTS.md"]


def shows_a_reminder_closed_and_later_cleared(life):
    assert first_morning(life, "reminders.md", "[x] 2026-01-09: Renew") == 5
    assert "Renew" not in life.morning[LAST]["reminders.md"]
    assert "[ ] 2026-01-09: Check the backups" in life.morning[LAST]["reminders.md"]


def shows_observations_ripening_into_a_note_and_a_skill(life):
    for (path, text), ripe in ((ana.CACHE, 4), (ana.RELEASE, 8)):
        assert f"{text} (inferred, seen once, 2026-01-06)" in life.morning[ripe - 1]["observations.md"]
        assert first_morning(life, path, f"{text} (inferred)") == ripe
        assert text not in life.morning[ripe]["observations.md"]


def shows_a_lone_observation_expiring_after_sixty_days(life):
    assert "fonts" in life.morning[1 + 60]["observations.md"]
    assert "fonts" not in life.morning[1 + 63]["observations.md"]
    assert not any("notes/fonts.md" in files for files in life.morning.values())


def shows_a_habit_needing_three_sightings_and_a_statement_one(life):
    assert "before a commit. (inferred, seen 2 times" in life.morning[8]["observations.md"]
    assert [number for number in range(10) if any("diff" in record.text for record in life.waiting[number])] == [9]
    assert f"- {ana.HOME} (told)\n- Likes to see the diff before a commit. (inferred)" in life.morning[LAST]["USER.md"]
    assert first_morning(life, STAGING, ana.PORT) == 1


def shows_the_profile_changing_only_by_approval(life):
    for path in ("USER.md", "AGENTS.md", "SOUL.md"):
        changed = [n for n in range(1, DAYS) if life.morning[n][path] != life.morning[n - 1][path]]
        assert changed and all(any(record.path == path for record in life.waiting[n - 1]) for n in changed)
    assert "- Be dry in tone. (told)" in life.morning[LAST]["SOUL.md"]


def shows_who_i_am_at_the_head(life):
    assert life.morning[LAST]["USER.md"].startswith(f"# About me\n\n## Who I am\n\n{ana.WHO}\n\n")


def shows_an_addition_at_the_budget_coming_with_a_merge(life):
    assert [(record.item.action, record.item.group) for record in life.waiting[64]] == [
        (action, "room") for action in ("add", "replace", "remove")
    ]
    assert life.morning[LAST]["AGENTS.md"].splitlines()[4:] == [
        "- Never push to main; open a pull request. (told)",
        "- Keep answers short, with no closing summary. (told)",
        f"- {ana.COMMITS} (told)",
    ]


def shows_no_twins(life):
    assert life.morning[LAST][STAGING].endswith(f"- {ana.PORT}\n- The staging database is restored every night.\n")
    assert not any("notes/staging-databases.md" in files for files in life.morning.values())


def shows_related_notes_linking_both_ways(life):
    assert links(life.morning[2], "notes/tomatoes.md") == ["notes/irrigation.md"]
    assert links(life.morning[2], "notes/irrigation.md") == ["notes/tomatoes.md"]


def shows_reads_counted_from_both_agents_and_their_shells(life):
    def counters(number, path=STAGING):
        fields = fields_of(life.morning[number][path])
        return day(str(fields["created"])), day(str(fields["last_accessed"])), fields["access_count"]

    assert [counters(number) for number in (3, 4, 5, 8, 9)] == [(1, 2, 1), (1, 3, 2), (1, 4, 3), (1, 7, 4), (1, 8, 5)]
    assert any("billing webhook can" in request.material for request in life.model.requests)
    assert counters(LAST, "notes/billing.md") == (1, 1, 0), "repaso's own reads do not count"


def shows_working_memory_rising_and_sinking(life):
    assert [STAGING in links(life.morning[n], "MEMORY.md") for n in (9, 34, 170, 171)] == [True, False, False, True]
    assert [STAGING in links(life.morning[n], "notes/index.md") for n in (170, 171)] == [True, False]
    assert [ana.THREAD in life.morning[n]["MEMORY.md"] for n in (1, 14, 34)] == [True, True, False]


def shows_every_note_within_three_links_and_no_link_dangling(life):
    for files in life.morning.values():
        notes = {path for path in files if re.match(r"(notes|skills|projects)/", path) and "index" not in path}
        assert notes <= within_three_links(files)
        assert {target for path in files for target in links(files, path)} <= files.keys()
        assert files["MEMORY.md"].count("\n") <= 100


def shows_a_principle_drawn_from_its_cases(life):
    note = life.morning[13]["notes/outside-apis.md"]
    assert f"- {ana.PRINCIPLE} (inferred)" in note and all(case in note for case in ana.RETRIES)


def shows_an_overgrown_note_split(life):
    old, new = (life.morning[13][f"notes/{name}.md"] for name in ("warehouse", "label-printer"))
    assert all(line in new and line not in old for line in ana.PRINTER) and all(line in old for line in ana.WAREHOUSE)
    assert fields_of(new)["project"] == "shop"


def shows_stories_without_the_sentence_that_nothing_bears_out(life):
    week = life.morning[6]["journal/weeks/2026-W02.md"]
    assert "charged 40 customers" in week and "raining" not in week
    assert "## Done\n\n- Renewed the TLS certificate." in week and f"## Stuck\n\n- {ana.THREAD}" in week
    assert "charged 40 customers" in life.morning[day("2026-02-01")]["journal/months/2026-01.md"]
    assert "drip valve" in life.morning[6]["projects/garden.md"] and "valve" not in life.morning[6]["projects/shop.md"]
    assert life.morning[LAST]["projects/shop.md"].count("Shipped") == 8
    assert {record.verdict for record in life.records if record.text == INVENTION} == {
        "Second check: No entry says so."
    }
    assert not any(INVENTION in text for files in life.morning.values() for text in files.values())


def shows_time_as_month_week_day(life):
    files = life.morning[LAST]
    assert "journal/months/2026-01.md" in within_three_links(files)
    assert links(files, "journal/months/2026-01.md") == [f"journal/weeks/2026-W0{n}.md" for n in range(2, 6)]
    assert links(files, "journal/weeks/2026-W02.md") == [f"journal/2026-01-0{n}.md" for n in range(5, 10)]


def shows_the_relationship_summary(life):
    assert life.morning[2]["relationship.md"].splitlines() == [
        "# How we work together (inferred)",
        "",
        "- Conversations so far: 23",
        "- Trust: high for routine work",
        "- Last interaction: 2026-01-06, work on shop",
        "- Its tone: brisk",
        "- Next likely need: help with the checkout",
    ]
    assert f"so far: {life.conversations - 1}\n" in life.morning[LAST]["relationship.md"]


def shows_the_newer_statement_winning_with_its_date(life):
    note = life.morning[day("2026-02-01")]["notes/invoices.md"]
    assert f"- {ana.NEW_HOST} (as of 2026-01-27)" in note and "pluto" not in note


def shows_an_unsettled_contradiction_put_to_the_person(life):
    first = day("2026-02-01")
    (question,) = (record for record in life.waiting[first] if record.path == "notes/office.md")
    assert "nothing on record shows which is right" in question.verdict
    assert "9:30" in life.morning[first]["notes/office.md"] and "10:00" in life.morning[first + 1]["notes/office.md"]


def shows_notes_regrouped_once_approved(life):
    assert first_morning(life, "notes/people/marta.md") == day("2026-02-02")
    assert len(links(life.morning[day("2026-03-31")], "notes/people/index.md")) == len(ana.PEOPLE)


def shows_a_holiday_archiving_nothing(life):
    assert len(ana.HOLIDAY) == 21 and day("2026-03-01") in ana.HOLIDAY
    assert day("2026-03-01") - first_morning(life, "notes/irrigation.md") > 50
    assert not any(path.startswith("archive/") for path in life.morning[ana.HOLIDAY.stop])


def shows_unused_notes_fading_and_an_active_project_delaying_that(life):
    for path, month in (("notes/irrigation.md", 4), ("projects/garden.md", 4), (ana.CACHE[0], 5)):
        assert is_live(life, path, f"2026-0{month - 1}-28") and not is_live(life, path, f"2026-0{month}-01")
    assert "notes/irrigation.md" not in within_three_links(life.morning[day("2026-04-01")])


def shows_an_unused_skill_pruned(life):
    assert is_live(life, "skills/release.md", "2026-04-30") and not is_live(life, "skills/release.md", "2026-05-01")


def shows_what_never_fades(life):
    well_read, salient = STAGING, "notes/billing.md"
    for path in (well_read, salient, "notes/roses.md", "projects/shop.md"):
        assert is_live(life, path, "2026-07-01")
    assert all(life.morning[LAST][path] == ana.BY_HAND[path] for path in ("notes/passport.md", "notes/reviews.md"))


def shows_archived_notes_coming_back(life):
    read, worked_on, spoken_of = "notes/tomatoes.md", "projects/garden.md", "notes/compost.md"
    for path in (read, worked_on, spoken_of):
        assert not is_live(life, path, "2026-04-15") and is_live(life, path, "2026-04-17")
        assert path in links(life.morning[day("2026-04-17")], "MEMORY.md")
    assert "shed.\n- The compost is turned" in life.morning[day("2026-04-17")][spoken_of]


def shows_old_days_folded_into_a_tenth_to_a_fifth(life):
    before, after = life.morning[day("2026-05-31")], life.morning[day("2026-07-01")]
    days = {path: text for path, text in before.items() if path.startswith("journal/2025-11-")}
    assert len(days) == 20 and all(path not in after and after[f"archive/{path}"] == days[path] for path in days)
    summary = after["journal/months/2025-11.md"]
    assert 1 / 10 <= len(summary) / sum(map(len, days.values())) <= 1 / 5
    assert all(ticket in summary for ticket in re.findall(r"(ticket \d+).*salience 4", "".join(days.values())))
    assert "journal/2026-01-05.md" in after


def shows_why_a_line_is_there(life):
    line = life.morning[LAST][STAGING].splitlines().index(f"- {ana.PORT}") + 1
    with life.world.workspace() as ws:
        (origin,) = why(ws, f"{STAGING}:{line}")[1]
    (source,) = origin.record.sources
    assert (source.quote, source.agent, source.time[:10]) == (ana.PORT, "claude-code", "2026-01-05")
    assert source.conversation and origin.record.cycle.startswith("daily-20260106")


def shows_stats_week_by_week(life):
    with life.world.workspace() as ws:
        by_week = {week.week: week for week in weeks(ws)}
    assert {name: week.repeats for name, week in by_week.items() if week.repeats} == {"2026-W04": 1}
    assert {name: week.corrections for name, week in by_week.items() if week.corrections} == {"2026-W02": 1}
    assert [by_week[f"2026-W0{n}"].conversations for n in (2, 6, 7)] == [6, 5, 0]
    assert by_week["2026-W05"].notes_added == 6 and by_week["2026-W14"].notes_archived == 4
    assert 0 < by_week["2026-W26"].start_tokens < by_week["2026-W05"].start_tokens < 500


def shows_thirty_idle_days_changing_and_costing_nothing(life):
    world = life.world
    life.run_all()
    before = snapshot(world), world.git("rev-parse", "HEAD"), len(life.model.requests)
    for number in range(DAYS + 1, DAYS + 1 + IDLE_DAYS):
        life.night(number)
    assert (snapshot(world), world.git("rev-parse", "HEAD"), len(life.model.requests)) == before
    assert world.git("status", "--porcelain") == ""
    with world.workspace() as ws:
        report = status(ws)
    assert (report.unread_messages, report.journal_gaps, report.problems) == (0, [], [])
    assert report.cycles["monthly"].last.startswith("2026-08")
