"""What is left out of requests, to keep them cheap."""

import pytest
from cycles.reader import Said, filed

from repaso.state.progress import FAILED_RUNS


def test_the_weekly_review_of_a_minor_project_waits_until_enough_is_said_and_then_reads_it_all(world, model):
    world.say("The kiln is new.", project="studio")
    for project in ("shop", "blog", "choir"):
        world.say("The tests are far too slow, and nobody knows why.", project=project)
    world.run("weekly")
    assert [shown["project"] for shown in model.shown("weekly")] == ["shop", "blog", "choir"]
    world.wait(days=7)
    world.say("The glaze needs a whole day to dry. " * 30, project="studio")
    world.run("weekly")
    (later,) = model.shown("weekly")[3:]
    assert "kiln" in str(later) and "glaze" in str(later)


def test_an_excluded_project_is_not_among_the_busiest(world, model):
    world.say("The kiln is new.", project="studio")
    for project in ("shop", "blog", "choir"):
        world.say("The tests are far too slow, and nobody knows why.", project=project)
    world.settings["conversations"] = {"exclude_projects": ["/projects/shop"]}
    world.run("weekly")
    assert [shown["project"] for shown in model.shown("weekly")] == ["studio", "blog", "choir"]


def test_a_request_speaks_of_reminders_and_of_a_wiki_only_where_there_are_any(world, model):
    world.say("The kiln is fired on Fridays.")
    world.run("weekly")
    reflect, weekly = (request for request in model.requests if request.task in ("reflect", "weekly"))
    assert "done" not in reflect.schema["properties"] and "open_reminders" not in reflect.instructions
    assert list(weekly.schema["properties"]) == weekly.schema["required"] == ["items"]
    assert "wiki" not in weekly.instructions
    world.write("reminders.md", "# Reminders\n\n## For me\n\n- [ ] 2026-01-09 Order clay\n")
    world.say("The clay has come.")
    world.run("reflect")
    assert "done" in model.requests[-1].schema["required"] and "open_reminders" in model.requests[-1].instructions


def test_small_projects_share_a_daily_request_and_keep_their_words_apart(world, model, tell):
    tell(Said("The kiln needs an hour.", daily=filed("notes/kiln.md", "The kiln needs an hour.")), project="studio")
    tell(Said("The cart uses Redis.", daily=filed("projects/shop.md", "The cart uses Redis.")), project="shop")
    tell(Said("The feed uses Atom.", daily=filed("projects/shop.md", "The feed uses Atom.")), project="blog")
    world.run("daily")
    (shown,) = model.shown("daily")
    assert [entry["project"] for entry in shown["entries"]] == ["studio", "shop", "blog"]
    assert {"project": "blog", "card": "projects/blog.md"} in shown["projects"]
    assert 'project: "studio"' in world.read("notes/kiln.md")
    assert "Redis" in world.read("projects/shop.md") and "Atom" not in world.read("projects/shop.md")


def test_stories_share_a_request_and_each_sentence_goes_to_the_story_of_its_entries(world, model, tell):
    for words in ("Built the cart.", "Fixed the till."):
        tell(Said(words, "outcome"), project="shop")
    world.wait(days=7)
    for words in ("Wrote the feed.", "Chose a theme."):
        tell(Said(words, "outcome"), project="blog")
    sentences = {"Built the cart.": [1], "Wrote the feed.": [3], "Chose a theme.": [4]}
    model.on["story"] = {"story": [{"text": text, "entries": entries} for text, entries in sentences.items()]}
    world.run("weekly")
    weeks, projects = model.shown("story")
    assert list(weeks["so_far"]) == ["the week 2026-W02", "the week 2026-W03"]
    assert [entry["story_of"] for entry in projects["entries"]] == ["the project shop"] * 2 + ["the project blog"] * 2
    for first, second in (
        ("journal/weeks/2026-W02.md", "journal/weeks/2026-W03.md"),
        ("projects/shop.md", "projects/blog.md"),
    ):
        assert "Built the cart." in world.read(first) and "theme" not in world.read(first)
        assert "Wrote the feed.\nChose a theme." in world.read(second) and "cart" not in world.read(second)
    cited = [item["cited"] for item in model.shown("check")[-1]["items"]]
    assert cited[1::2] == ["the same as for the item before"] * 3
    assert "Built the cart." in str(cited[0]) and "Chose a theme." in str(cited[4]) and "till" not in str(cited)


def test_a_sentence_that_rests_on_two_projects_goes_on_the_card_of_neither(world, model, tell):
    for project, *done in (
        ("shop", "Built the cart.", "Fixed the till."),
        ("blog", "Wrote the feed.", "Chose a theme."),
    ):
        for words in done:
            tell(Said(words, "outcome"), project=project)
    model.on["story"] = {"story": [{"text": "Chose a theme, and fixed the till.", "entries": [4, 2]}]}
    verdicts = [record.verdict for record in world.run("weekly").records.values()]
    assert "till" not in world.read("projects/blog.md") and "theme" not in world.read("projects/shop.md")
    assert "It would put words said in the project shop on the card of blog." in verdicts


@pytest.mark.parametrize(
    ("kind", "task", "path"), [("daily", "daily", "notes/cart.md"), ("weekly", "story", "projects/shop.md")]
)
def test_a_project_that_the_model_keeps_failing_on_takes_no_other_with_it(world, model, tell, kind, task, path):
    tell(Said("Built the cart.", "outcome", daily=filed("notes/cart.md", "Built the cart.")), project="shop")
    for project, words in (("shop", "Fixed the till."), ("lab", "Grew the virus."), ("lab", "Froze the virus.")):
        tell(Said(words, "outcome"), project=project)
    answer = model.on[task]
    model.on[task] = lambda shown: "I cannot help with that." if "virus" in str(shown["entries"]) else answer(shown)
    for _ in range(FAILED_RUNS):
        world.run(kind)
    assert "Built the cart." in world.read(path)


def test_the_persons_own_prompts_get_one_project_or_story_a_request(world, model, tell):
    (prompts := world.home / ".config/repaso/prompts").mkdir(parents=True)
    for name in ("daily.md", "story.md"):
        (prompts / name).write_text("Do it my way.")
    for project in ("shop", "blog"):
        for words in (f"Built the {project}.", f"Chose a name for the {project}."):
            tell(Said(words, "outcome"), project=project)
    world.run("weekly")
    asked = [(shown["project"], shown["card"]) for shown in model.shown("daily")]
    assert asked == [("shop", "projects/shop.md"), ("blog", "projects/blog.md")]
    stories = [shown["story_of"] for shown in model.shown("story")]
    assert stories == ["the week 2026-W02", "the project shop", "the project blog"]
