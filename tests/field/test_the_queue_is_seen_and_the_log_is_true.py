from world import add


def test_the_queue_is_seen_and_only_the_person_empties_it(world, model, repaso):
    rule, port, day = (world.say(text) for text in ("Answer in metric units.", "Port 5433.", "Reset on Mondays."))
    path = "notes/staging.md"
    asked = add("USER.md", "- Answer in metric units.", rule, status="approved", approved=True)
    records = world.apply(asked, add(path, "- Port 5433.", port), add(path, "- Reset on Mondays.", day))
    assert [record.status for record in records] == ["queued", "applied", "applied"]
    again = world.say("Give me metric units in answers.")
    world.apply(add("USER.md", "- Use metric units.", rule), add("USER.md", "- Answer in metric units.", again))
    assert len(world.queue()) == 1
    first, second = (repaso("wake").stdout for _ in range(2))
    assert "repaso review" in first and "repaso approve" not in first and "repaso review" not in second
    repaso("approve", "--all", status=2)
    assert "metric" not in world.read("USER.md")


def test_the_log_tells_what_changed_and_not_what_the_model_claims(world, model, folder, repaso):
    store, said = folder("openclaw").in_git().adopted(), world.say("The beans are sown in May.")
    boast = "Added three sections."
    paths = ["memory/garden.md", "DREAMS.md", "../../outside.md"]
    model.on["weekly"] = {
        "items": [add(store / path, "- The beans are sown in May.", said, reason=boast) for path in paths]
    }
    cycle = world.run("weekly").cycles[-1]
    changed = map(str.split, store.git("show", "--format=", "--numstat").splitlines())
    listed = store.git("log", "-1", "--format=%B").split("\n\n")[1].splitlines()
    assert listed == [f"{path} +{added} -{removed}" for added, removed, path in changed]
    assert "1 applied, 2 rejected" in repaso("log").stdout
    assert repaso("log", cycle.id).stdout.count("+- The beans") == 1
