"""`repaso review` on a terminal."""

import re

import pytest
from world import replace

PROMPT = "[q]uit: "


def test_yes_no_and_later(repaso, world):
    for rule in ("answer me in metric units", "write commit subjects in Spanish", "ask before deleting a branch"):
        world.say(f"From now on, {rule}.")
    world.run("daily")
    terminal = repaso.terminal("review")
    for keys in ("what?\n", "Y\n", "no\n", "\n"):
        terminal.answer(PROMPT, keys)
    assert terminal.finish() == 0 and "Waiting for you: 1 change." in terminal.text
    assert "metric" in world.read("AGENTS.md") and "Spanish" not in world.read("AGENTS.md")
    assert ["branch" in record.item.proposed for record in world.queue()] == [True]


# A Ctrl-C in the instant between Python's prompt and its read is only noticed when that read ends, hence the Enter.
@pytest.mark.parametrize(("keys", "status"), [("q\n", 0), ("\x04", 0), ("\x03\n", 130)])
def test_leaving_decides_nothing(repaso, world, week, keys, status):
    assert repaso.terminal("review").answer(PROMPT, keys).finish() == status
    assert world.queue() == [week[1]]


def test_editing_in_an_editor(repaso, world, week):
    assert repaso.terminal("review", EDITOR="sed -i.old s/metric/SI/").answer(PROMPT, "e\n").finish() == 0
    assert "- Answer me in SI units." in world.read("AGENTS.md")


def test_editing_in_the_line(repaso, world, week):
    assert repaso.terminal("review").answer(PROMPT, "e\n").answer("metric units.", " Always.\n").finish() == 0
    assert "- Answer me in metric units. Always." in world.read("AGENTS.md")


@pytest.mark.parametrize("editor", ["no-such-editor", "false", "cp /dev/null", "rm", "true"])
def test_a_failed_empty_or_abandoned_edit_asks_again(repaso, world, week, editor):
    terminal = repaso.terminal("review", EDITOR=editor).answer(PROMPT, "e\n").answer(PROMPT, "l\n")
    assert terminal.finish() == 0 and "still waits" in terminal.text and world.queue() == [week[1]]


def test_no_lock_is_held_while_the_person_thinks(repaso, world, week):
    terminal = repaso.terminal("review").answer(PROMPT, "")
    repaso("reject", week[1].id)
    terminal.answer("", "y\n")
    assert terminal.finish() == 0 and "meanwhile" in terminal.text and "metric" not in world.read("AGENTS.md")


def test_the_words_that_differ_stand_out_in_colour_and_fit_a_narrow_terminal(repaso, world):
    before, after = (
        f"- Prefers {word} answers, with the conclusion first and no preamble." for word in ("long", "short")
    )
    world.write("USER.md", before + "\n")
    world.apply(replace("USER.md", before, after, world.say("I prefer short answers now, conclusion first.")))
    terminal = repaso.terminal("review", columns=50).answer(PROMPT, "l\n")
    terminal.finish()
    assert "\x1b[1;4;31mlong" in terminal.raw and "\x1b[1;4;32mshort" in terminal.raw
    assert max(map(len, terminal.text.splitlines())) <= 50

    plain = repaso.terminal("review", NO_COLOR="1").answer(PROMPT, "l\n")
    assert plain.finish() == 0 and not re.search(r"\x1b\[[\d;]*3\dm", plain.raw)
    piped = repaso("review").stdout
    assert "\x1b" not in piped and "repaso approve ID" in piped


def test_in_spanish_with_the_keys_of_either_language(repaso, world):
    for rule in ("usa unidades métricas", "escribe con tildes", "pregunta antes de borrar", "evita los anglicismos"):
        world.say(f"A partir de ahora, {rule}.")
    world.run("daily")
    terminal = repaso.terminal("review", LANG="es_ES.UTF-8")
    for keys in ("Sí\n", "y\n", "n\n", "salir\n"):
        terminal.answer("[t]erminar: ", keys)
    assert terminal.finish() == 0 and "Te queda 1 cambio por decidir." in terminal.text
    assert "En espera Cambia tu perfil." in terminal.text and "Dijiste en una conversación guardada" in terminal.text
    assert not re.findall(r"(?i)\b(?:the|it|is|in|to|you|your|and|of|not)\b", terminal.text)
    assert re.findall("métricas|tildes|borrar|anglicismos", world.read("AGENTS.md")) == ["métricas", "tildes"]


def test_a_refusal_is_explained_in_spanish_and_other_commands_stay_in_english(repaso, world, week):
    terminal = repaso.terminal("review", LANG="es_ES.UTF-8", EDITOR="sed -i.old s/metric/<!--/")
    terminal.answer("[t]erminar: ", "e\n").answer("[t]erminar: ", "t\n")
    assert terminal.finish() == 0 and "sigue en espera. Contiene un comentario HTML" in terminal.text
    assert "You said in" in repaso("log", week[1].id, LANG="es_ES.UTF-8").stdout
    assert repaso.json("review", LANG="es_ES.UTF-8")["items"][0]["reason"] == "It changes your profile."
