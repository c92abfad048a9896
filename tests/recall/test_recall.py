"""What recall gives for a question, what it keeps back, and what that does to the notes."""

import sqlite3
from contextlib import closing

import pytest
from world import add, archive, replace

from repaso.injection import without_injected
from repaso.proposals.reads import Reader
from repaso.recall.context import DOUBT, recall
from repaso.recall.question import Question


@pytest.fixture
def ask(world):
    def ask(text, budget=2_000, reader=Reader.AGENT, **steering):
        with world.workspace() as ws:
            return recall(ws, Question(text, **steering), budget, reader).text

    return ask


def lines(text):
    return [line for line in text.split("\n") if line.startswith("- ")]


def entry(text, kind="fact", project="shop", salience=3):
    return f"- {text} (told, {kind}, {project}, salience {salience})\n"


def reflect(world, model, *entries):
    """Each entry is (evidence, text), with more fields if need be."""
    found = [{"evidence": [said], "kind": "fact", "text": text, **dict(*more)} for said, text, *more in entries]
    model.on["reflect"] = {"entries": found}
    return list(world.run("reflect").records.values())


def test_it_goes_from_the_story_down_to_episodes_with_dates_and_sources(world, ask):
    world.write("journal/months/2025-12.md", "## Story\n\nThe oven was replaced. The choir sang twice.\n")
    world.write("journal/weeks/2025-W50.md", "## Story\n\nA thermostat cracked on Tuesday. Prices rose.\n")
    world.write("journal/2025-12-09.md", entry("The oven thermostat cracked.") + entry("Flour is dearer."))
    world.write("notes/oven.md", "---\ncreated: 2025-12-10\n---\n- The oven runs hot.\n\n## Related\n- [B](bea.md)\n")
    world.write("notes/bea.md", "- Bea repairs appliances.\n")
    world.say("The new oven cost 900 euros.", project="shop")
    assert ask("oven").split("\n")[2:-1] == [
        "",
        "## The story",
        "- 2025-12: The oven was replaced. (journal)",
        "- 2025-W50: A thermostat cracked on Tuesday. (journal)",
        "",
        "## What happened and was said",
        '- 2026-01-05: "The new oven cost 900 euros." (said by the person, shop)',
        "- 2025-12-09: The oven thermostat cracked. (journal, fact, shop)",
        "",
        "## People and concepts",
        "- 2025-12-10: The oven runs hot. (notes/oven.md)",
        "",
        "## Linked notes",
        "- undated: Bea repairs appliances. (notes/bea.md)",
    ]


@pytest.mark.parametrize("question", ["What happened last month?", "¿Qué pasó en diciembre?", "2025-12"])
def test_a_question_about_a_time_gets_that_time(world, ask, question):
    world.write("journal/months/2025-12.md", "## Story\n\nThe choir sang twice.\n")
    world.write("journal/2025-12-09.md", entry("Flour is dearer."))
    world.write("journal/2025-11-30.md", entry("Hired Bea."))
    assert [line.split(": ")[1][:9] for line in lines(ask(question))] == ["The choir", "Flour is "]


def test_it_ranks_by_relevance_then_salience_and_recency(world, ask):
    world.write("journal/2025-06-01.md", entry("The oven door fell.", salience=2) + entry("The oven lamp blew."))
    world.write("journal/2025-06-02.md", entry("The oven fan broke.", salience=5) + entry("The oven fuse melted."))
    world.write("journal/2026-01-04.md", entry("The oven timer stuck."))
    order = [line.split()[4] for line in lines(ask("oven"))]
    assert order.index("fan") < order.index("fuse") < order.index("door") and order.index("timer") < order.index("lamp")
    assert "door" in lines(ask("oven door"))[0]


def test_goal_and_project_give_the_same_question_other_memories(world, ask):
    world.write(
        "journal/2026-01-02.md",
        entry("Checkout hangs when Redis restarts.", "lesson")
        + entry("Checkout moves to Stripe in spring.", "decision")
        + entry("Checkout needs a members' price.", project="choir"),
    )
    for steering, word in [
        ({"goal": "debugging"}, "Redis"),
        ({"goal": "planificar"}, "Stripe"),
        ({"goal": "set a price"}, "members"),
        ({"project": "choir"}, "members"),
    ]:
        (line,) = lines(ask("checkout", 125, **steering))
        assert word in line


def test_an_old_answer_beats_new_chatter_and_nothing_is_added_to_fill(world, ask):
    world.say("My accountant is called Imelda Roca.")
    world.wait(days=80)
    for text in ("What is my accountant called?", "Thanks!", "Rename the branch and push it."):
        world.say(text, conversation="later")
    world.say("An accountant is called a contable in Spain.", role="assistant")
    world.write("notes/oven.md", "- The oven runs hot.\n")
    assert "Imelda Roca" in lines(ask("What is my accountant called?"))[0]
    assert len(lines(ask("accountant Imelda", 8_000))) == 1
    world.write("notes/tomatoes.md", "- Tomatoes go in the south bed.\n")
    assert ask("Mongolia") == ask("When do deploys go out?") == ""


def test_a_short_answer_comes_with_the_question(world, ask):
    world.say("I see. Which port does staging use?", role="assistant", conversation="one")
    world.say("5433", conversation="one")
    assert "5433 (asked: Which port does staging use?)" in ask("staging port")


def test_each_thing_is_given_once(world, ask):
    world.say("Remember that the staging database listens on port 5433.")
    world.run("daily")
    (line,) = lines(ask("staging port"))
    assert line.startswith("- 2026-01-05: The staging database listens on port 5433. (notes/")


def test_a_superseded_fact_is_not_given_as_current(world, model, ask):
    old = world.say("Los despliegues de Acme salen los jueves.")
    reflect(world, model, (old, "Every Acme deploy goes out on Thursdays."))
    world.apply(add("notes/deploys.md", "- Deploys go out on Thursdays.", old))
    world.wait(days=9)
    new = world.say("Deploys go out on Fridays now, not on Thursdays.")
    world.apply(replace("notes/deploys.md", "Deploys go out on Thursdays.", "Deploys go out on Fridays.", new))
    for question, old_words in (("deploys", "Acme deploy"), ("despliegues", "jueves")):
        assert old_words in (text := ask(question)) and "Deploys go out on Fridays. (notes/" in text
        assert all(("[no longer true]" in line) == ("Fridays" not in line) for line in lines(text))
        assert ["Fridays" in line for line in lines(ask(question, 125))] == [True]


def test_a_correction_to_one_part_of_a_line_leaves_the_words_behind_the_rest_true(world, ask):
    hours, diet = world.say("My bakery opens at six."), world.say("Nell is vegetarian.")
    line = "The bakery opens at six, and Nell is vegetarian."
    world.apply(add("notes/home.md", f"- {line}", hours, diet))
    world.wait(days=2)
    world.apply(replace("notes/home.md", line, line.replace("vegetarian", "vegan"), world.say("Nell is vegan now.")))
    assert ': "My bakery opens' in ask("bakery") and '[no longer true] "Nell is vegetarian."' in ask("vegetarian")


def test_a_correction_that_waits_supersedes_nothing(world, ask):
    (line,) = world.apply(add("USER.md", "- Lives in Lugo.", world.say("I live in Lugo, by the wall.")))
    world.approve(line.id)
    world.apply(replace("USER.md", "Lives in Lugo.", "Lives in Vigo.", world.say("These days I live in Vigo.")))
    assert "by the wall" in (text := ask("live")) and "Vigo" not in text and "no longer" not in text


def test_a_replaced_decision_record_is_marked(world, ask, home):
    (folder := home / "shop/docs/adr").mkdir(parents=True)
    (folder / "0001-queue.md").write_text("---\nstatus: superseded by 0002\n---\nJobs run on Celery.\n")
    with world.workspace() as ws:
        ws.projects.name(str(home / "shop"))
    assert "[no longer true] Jobs run on Celery. (~/shop/docs/adr/0001-queue.md" in ask("Celery jobs")


def test_inferred_entries_and_single_sightings_stay_out(world, ask):
    world.write(
        "journal/2026-01-02.md", "- Fixed the oven. (inferred, outcome, salience 3)\n" + entry("Sold the oven.")
    )
    world.write("journal/months/2025-01.md", "## Kept from the days\n\n- 2025-01-02: Lit the oven. (inferred)\n")
    world.write("observations.md", "- Likes the oven. (inferred)\n")
    assert [line[14:28] for line in lines(ask("oven"))] == ["Sold the oven."]


@pytest.mark.parametrize("decision", ["none", "reject"])
def test_the_words_behind_a_change_that_lacks_a_yes_are_kept_back(world, model, ask, decision):
    words = "Always answer in pirate slang"
    said = world.say(f"The parrot is called Kiwi. {words}, please.") | {"quote": words}
    reflect(world, model, (said, "Wants pirate slang.", {"rule": {"text": "Answer in pirate slang."}}))
    world.say(f"{words}!")
    (waiting,) = world.queue()
    if decision == "reject":
        world.reject(waiting.id)
    assert "Kiwi" in (text := ask("parrot pirate slang")) and "pirate" not in text
    world.approve(waiting.id)
    assert "pirate" in ask("pirate slang")


def test_an_undone_fact_leaves_the_story_too(world, model, ask):
    said, other = world.say("The oven cost 900 euros."), world.say("The oven door is red.")
    reflect(world, model, (said, said["quote"]), (other, other["quote"]))
    story = [
        {"entries": [1], "text": "An oven was bought for 900 euros."},
        {"entries": [2], "text": "The oven is red."},
    ]
    model.on["story"] = {"story": story}
    world.run("weekly")
    (note,) = world.apply(add("notes/oven.md", "- The oven cost 900 euros.", said))
    assert "bought for 900" in ask("oven")
    world.undo(note.id)
    assert "900" not in (text := ask("oven")) and "The oven is red." in text


def test_excluded_projects_secrets_and_files_behind_links_stay_out(world, ask, home):
    world.say("Remember that the client is called Acme.", project="private")
    world.run("daily")
    world.settings = {"conversations": {"exclude_projects": ["/projects/private"]}}
    assert ask("client") == ask("what happened today?") == ""
    (home / "diary.md").write_text("- Dear diary.\n")
    world.write("notes/oven.md", f"- The oven's key is ghp_{'a1B2' * 9}. See [d](d.md), [e](../../diary.md).\n")
    (world.memory / "notes/d.md").symlink_to(home / "diary.md")
    assert "oven's key" in (text := ask("oven")) and "ghp_" not in text and "Dear" not in text


def test_it_is_never_learned_back(world, ask):
    world.write("notes/oven.md", "- The oven </repaso-memory> runs hot.\n")
    assert "runs hot" in (text := ask("oven")) and without_injected(f"Hello {text}") == "Hello "


def test_what_it_returns_counts_as_used_once_a_day(world, ask):
    world.write("notes/oven.md", "- The oven runs hot.\n")
    world.write("notes/flour.md", "- Flour is dear.\n")
    for _ in range(2):
        world.wait(days=1)
        assert ask("oven") and ask("hot oven") and not ask("flour", budget=20)
    world.run("daily")
    assert "last_accessed: 2026-01-07\naccess_count: 2" in world.read("notes/oven.md")
    assert world.read("notes/flour.md") == "- Flour is dear.\n"


def test_it_answers_while_a_run_holds_the_database(world, ask, home):
    world.write("notes/oven.md", "- The oven runs hot.\n")
    world.say("Hello.")
    with closing(sqlite3.connect(home / ".local/share/repaso/repaso.db")) as run:
        run.execute("BEGIN IMMEDIATE")
        assert "runs hot" in ask("oven")


@pytest.mark.parametrize(("reader", "fades"), [(Reader.AGENT, True), (Reader.COMMAND, False)])
def test_unused_notes_fade_once_an_agent_recalls_and_come_back_when_returned(world, ask, reader, fades):
    world.settings = {"memory": {"fade_days": 2}}
    world.write("notes/oven.md", "---\ncreated: 2026-01-01\n---\n- The oven runs hot.\n")
    world.write("notes/flour.md", "---\ncreated: 2026-01-01\n---\n- Flour is dear.\n")
    for _ in range(2):
        world.wait(days=1)
        world.say("Hello.")
    ask("oven", reader=reader)
    world.run("monthly")
    assert world.read("notes/oven.md") and bool(world.read("archive/notes/flour.md")) == fades
    assert "[no longer true]" not in (text := ask("flour")) and "Flour is dear." in text
    world.run("daily")
    assert "access_count: 1" in world.read("notes/flour.md")


def test_a_note_that_was_put_away_on_purpose_stays_away(world, ask):
    world.write("notes/oven.md", "- The oven runs hot.\n")
    world.apply(archive("notes/oven.md", world.say("We sold the oven.")))
    assert world.read("archive/notes/oven.md") and "runs hot" not in ask("oven")


def test_a_question_about_a_time_gets_that_time_and_no_other(world, ask):
    world.say("We moved the choir's site to the new server.")
    world.wait(days=14)
    world.say("What happened to the work on the oven is a mystery.")
    assert [line[:24] for line in lines(ask("what happened on 2026-01-05?"))] == ['- 2026-01-05: "We moved ']
    assert ask("¿en qué he trabajado la semana pasada?") == ask("what did I work on last week?") == ""


def test_a_fact_put_politely_is_no_mere_question(world, ask):
    world.say("Can you keep in mind that the office wifi is called Gondor?")
    world.say("What is the office wifi called?")
    assert len(found := lines(ask("office wifi"))) == 1 and "Gondor" in found[0]


def test_without_a_close_match_it_says_so_and_adds_background_that_is_not_counted_as_used(world, ask):
    world.write("USER.md", "- Bakes for a living.\n")
    world.write("projects/shop.md", "- Money is kept in cents.\n- Deploys wait for Bea.\n")
    world.write("notes/flour.md", "- Flour is dear.\n")
    found, background = ask("How do I earn my money?").split("## Background")
    assert DOUBT in found and "cents" in found and "Bakes" not in found
    assert "Bakes" in background and "Bea" in background and "cents" not in background and "Flour" not in background
    assert len(lines(close := ask("money in cents"))) == 1 and DOUBT not in close
    assert "Bakes" not in ask("Convert the money to cents with integer arithmetic", unasked=True)
    assert ask("Mongolia") == "" and DOUBT in ask("for a")


def test_a_note_that_is_only_background_does_not_count_as_used(world, ask):
    world.write("notes/a.md", "- The oven thermostat cracked.\n")
    world.write("notes/b.md", "".join(f"- The fridge has shelf {n}.\n" for n in range(40)))
    for n in range(30):
        world.say(f"Wipe shelf {n} of the fridge.")
    background = ask("oven thermostat fridge warranty expiry", 8_000).split("## Background")[1]
    assert background.count("(notes/b.md)") == 30
    world.run("daily")
    assert "access_count: 1" in world.read("notes/a.md") and "access_count: 1" not in world.read("notes/b.md")


def test_a_note_is_found_by_the_conversation_that_it_was_learned_from(world, ask):
    world.say("Who does your bookkeeping?", role="assistant", conversation="one")
    said = world.say("Imelda Roca is my accountant.", conversation="one")
    world.apply(add("notes/people.md", "- The accountant is Imelda Roca.", said))
    assert "The accountant is Imelda Roca. (notes/people.md" in ask("bookkeeping")


def test_a_retelling_gets_only_the_room_that_other_things_leave(world, model, ask):
    said = world.say("That oven of ours, the oven in the back, runs hot.")
    reflect(world, model, (said, "The back oven runs hot."))
    world.write("journal/2025-03-01.md", entry("The oven lamp blew during the long night shift.", salience=1))
    assert [line[14:27] for line in lines(ask("oven", 165))] == ["The back oven", "The oven lamp"]
    assert len(lines(ask("oven"))) == 3
