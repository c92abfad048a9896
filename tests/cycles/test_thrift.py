"""What is left out of requests, to keep them cheap."""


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
