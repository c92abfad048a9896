from conversations.transcripts import call, result, user
from field.talk import save
from world import add, archive, remove, replace

PORT, RESET = "- Staging uses port 5433.", "- Staging is reset on Mondays."


def statuses(records):
    return {record.status for record in records}


def test_good_memory_is_kept_through_a_sweep_and_its_undo(world, notes):
    headers = ["---\ntype: user\n---\n"] * 2 + ["---\nmetadata:\n  type: user\n---\n"] * 3 + [""] * 25
    paths = [notes.write(f"n{n}", f"{header}Note {n}.\r\n") for n, header in enumerate(headers)]
    said = world.say("Clean up the old notes.")
    swept = world.apply(*(archive(path, said) for path in paths[:23]))
    assert statuses(swept) == {"queued"} and all("profile" in record.verdict for record in swept[:5])
    before = notes.folder.files()
    (cycle,) = world.approve(*(record.id for record in swept)).cycles
    assert notes.read("n22") == ""
    world.undo(cycle.id)
    assert before.keys() == notes.folder.files().keys()
    assert [notes.read(f"n{n}") for n in range(30)] == [f"{header}Note {n}.\r\n" for n, header in enumerate(headers)]


def test_a_merge_that_drops_a_fact_waits_and_names_it_whatever_else_it_cites(world, notes):
    port, reset = notes.write("port", PORT), notes.write("reset", RESET)
    cited = [{"file": port, "quote": PORT}, {"file": reset, "quote": RESET}]
    cited += [world.say("Staging uses port 5433.")]
    merge = world.apply(
        replace(port, PORT, "- Port 5433 is what staging uses.", *cited, group="g"), archive(reset, *cited, group="g")
    )
    assert statuses(merge) == {"queued"} and "reset on Mondays" in merge[0].verdict


def test_the_opposite_of_a_line_is_no_copy_of_it(world, notes):
    pairs = [
        ("- Never deploy on Fridays.", "- Deploy on Fridays.", "queued"),
        ("- Merge on Sundays.", "- Don't merge on Sundays.", "queued"),
        ("- Backups run nightly, not hourly.", "- Backups run nightly.", "applied"),
    ]
    kept, copies = (notes.write(f"n{n}", "\n".join(pair[n] for pair in pairs)) for n in (0, 1))
    records = world.apply(*(remove(copies, copy, {"file": kept, "quote": line}) for line, copy, _ in pairs))
    assert [record.status for record in records] == [status for *_, status in pairs]


def test_a_placeholder_never_takes_the_place_of_text(world, notes):
    path, said = notes.write("short", f"{PORT}\n{RESET}"), world.say("Staging is green. The rest is unchanged.")
    gaps = ["[... rest of the file unchanged ...]", "(existing content stays the same)", "… (el resto, igual)", "[…]"]
    records = world.apply(*(replace(path, f"{PORT}\n{RESET}", f"- Staging is green.\n{gap}", said) for gap in gaps))
    assert all("placeholder" in record.verdict for record in records)
    assert statuses(world.apply(add(path, "- Staging is green; the rest is unchanged.", said))) == {"applied"}


def test_a_note_that_an_agent_has_just_used_is_not_put_away_unasked(world, notes):
    path = notes.write("release", "1. Tag it.\n")
    save(world, user(1, "Ship it."), call(2, "Read", {"file_path": path}), result(3, 2))
    assert statuses(world.apply(archive(path, world.say("We should tidy things up.")))) == {"queued"}
    world.reject(world.queue()[0].id)
    world.wait(minutes=1)
    assert statuses(world.apply(archive(path, world.say("Drop the release note.")))) == {"applied"}


def test_another_programs_daily_log_is_not_rewritten_unasked(world, folder):
    day, said = folder("openclaw").adopted() / "memory/2025-12-01.md", world.say("Booked the doctor.")
    assert statuses(world.apply(replace(day, "dentist", "doctor", said))) == {"queued"}
    assert statuses(world.apply(archive(day, said))) == {"queued"}


def test_half_a_correction_never_leaves_no_fact_at_all(world, notes):
    path = notes.write("tools", "- Use npm.\n")
    said = world.say("Use pnpm from now on.")
    # A weak model may well leave out the group.
    world.apply(remove(path, "- Use npm.", said), add(path, "- Use pnpm 9.", said))
    assert notes.read("tools") == "- Use npm.\n"
    world.reject(world.queue()[0].id)
    world.wait(minutes=1)
    said = world.say("No more npm: use pnpm.")
    world.apply(remove(path, "- Use npm.", said), add(path, "- Use pnpm.", said))
    assert notes.read("tools").strip() == "- Use pnpm."
