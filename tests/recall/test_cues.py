"""A question seldom has the words of the note that answers it."""

from world import add

from repaso import runner
from repaso.forgetting.findings import hash_of
from repaso.proposals.reads import Reader
from repaso.recall.context import recall
from repaso.recall.question import Question
from repaso.runner.forgetting import forget
from repaso.search.cues import Cues

MANAGER, STANDUP = "Gareth is my manager.", "Standup is at nine."


def learned(world, model):
    said = world.say(f"{MANAGER} {STANDUP}")
    cited = {text: {**said, "quote": text} for text in (MANAGER, STANDUP)}
    cues = {MANAGER: "boss, <b>superior</b>", STANDUP: "morning call"}
    model.on["reflect"] = {
        "entries": [{"evidence": [cited[text]], "kind": "fact", "text": text, "cues": cues[text]} for text in cited]
    }
    world.run("reflect")
    world.apply(*(add("notes/work.md", f"- {text}", cited[text]) for text in cited))


def answer(world, question, **how):
    with world.workspace() as ws:
        return recall(ws, Question(question, **how), 2_000, Reader.COMMAND).text


def test_a_note_is_found_by_the_cues_of_the_words_behind_it_which_stand_in_no_file(world, model):
    learned(world, model)
    assert f"{MANAGER} (notes/work.md" in answer(world, "Who is my boss?")
    assert f"{STANDUP} (notes/work.md" in answer(world, "When is the morning call?")
    assert "boss" not in str(world.files())


def test_cues_alone_add_nothing_to_a_prompt_that_asked_for_no_memory(world, model):
    learned(world, model)
    assert answer(world, "Draw the superior boss of level three", unasked=True) == ""


def cues_on_record(world):
    with world.workspace() as ws:
        return [record.item.cues for record in ws.ledger.select("1") if record.item.cues]


def reflect_on(world, model, text, cues):
    model.on["reflect"] = {"entries": [{"evidence": [world.say(text)], "kind": "fact", "text": text, "cues": cues}]}
    return world.run("reflect").records.values()


def test_cues_go_with_what_is_forgotten_and_do_not_bring_it_back(world, model):
    learned(world, model)
    with world.workspace() as ws, runner.open_session(ws) as session:
        forget(session, hash_of("Gareth"))
    assert "boss" not in str(cues_on_record(world))
    reflect_on(world, model, "Folake leads the team.", "Gareth successor")
    assert "Folake" in str(world.files()) and "Gareth" not in str(cues_on_record(world))


def test_no_cues_are_kept_of_another_persons_affairs(world, model):
    records = reflect_on(world, model, "My sister has diabetes.", "sibling illness insulin")
    assert any("another person's" in record.verdict for record in records) and cues_on_record(world) == []


def test_a_files_cues_are_found_without_going_through_other_files_items(world, model):
    def steps():
        taken = []
        with world.workspace() as ws:
            ws.db.set_progress_handler(lambda: taken.append(1), 1)
            assert "boss" in Cues(ws.db, "notes/work.md").of(MANAGER)
        return len(taken)

    learned(world, model)
    before = steps()
    with world.workspace() as ws:
        copy = """INSERT INTO items (id, cycle, path, role, status, body)
            SELECT ?, cycle, ?, role, status, body FROM items WHERE status = 'applied' LIMIT 1"""
        ws.db.executemany(copy, [(n, f"notes/{n}.md") for n in range(500)])
    assert steps() < 2 * before
