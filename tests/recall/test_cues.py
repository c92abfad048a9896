"""A question seldom has the words of the note that answers it."""

from world import add

from repaso.proposals.reads import Reader
from repaso.recall.context import recall
from repaso.recall.gathering import Question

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
