"""The catalogue and the code stay in step, and a Spanish speaker gets Spanish where only people read."""

import ast
import json
import os
import re
import tomllib
from functools import cache

import jinja2
import pytest
from world import World, add, replace

from repaso import runner
from repaso.language import CATALOGUE, language, speak, speaking, tn, translated

SOURCE, PAGE = CATALOGUE.parent, "proposals/2026-W02.md"
SHOWN, STORED = tomllib.loads(CATALOGUE.read_text(encoding="utf-8")).values()
# Their sentences are errors of commands that speak English, are meant for a model or a regex, or go to the catalogue.
NOT_STORED = {"RepasoError", "UsageError", "TryLater", "Meta", "t", "tn", "fullmatch"}
WRITTEN_TO_MEMORY = {"An active day.", "Active in {}."}


@pytest.fixture(autouse=True)
def by_locale():
    with speaking(""):
        yield


@cache
def modules():
    return {path.relative_to(SOURCE): ast.parse(path.read_text(encoding="utf-8")) for path in SOURCE.rglob("*.py")}


def called(node):
    return getattr(node.func, "id", getattr(node.func, "attr", "")) if isinstance(node, ast.Call) else ""


def texts(node, skipped=frozenset()):
    """Each string and f-string but the docstrings, with {} for what is filled in."""
    if isinstance(node, ast.JoinedStr):
        yield "".join(part.value if isinstance(part, ast.Constant) else "{}" for part in node.values)
    elif isinstance(node, ast.Constant):
        yield from [node.value] * isinstance(node.value, str)
    elif called(node) not in skipped and not (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)):
        for child in ast.iter_child_nodes(node):
            yield from texts(child, skipped)


def texts_in_templates():
    for file in SOURCE.glob("web/templates/*.html"):
        for call in jinja2.Environment().parse(file.read_text(encoding="utf-8")).find_all(jinja2.nodes.Call):
            forms = {"t": 1, "tn": 2}.get(getattr(call.node, "name", ""), 0)
            yield from (argument.value for argument in call.args[:forms])


def can_make(text, entry):
    fixed = text.split("{}")
    return all(part in entry for part in fixed) and re.fullmatch(".*".join(map(re.escape, fixed)), entry)


def test_the_catalogue_has_each_text_that_is_shown_and_no_other():
    calls = [node for module in modules().values() for node in ast.walk(module) if called(node) in ("t", "tn")]
    given = [argument for call in calls for argument in call.args[: 1 if called(call) == "t" else 2]]
    passed_on = {"one if number == 1 else many"}
    assert {ast.unparse(argument) for argument in given if not isinstance(argument, ast.Constant)} == passed_on
    used = {argument.value for argument in given if isinstance(argument, ast.Constant)}
    used |= set(texts_in_templates())
    missing, unused = sorted(used - SHOWN.keys()), sorted(SHOWN.keys() - used)
    assert (missing, unused) == ([], [])


def test_each_verdict_and_reason_that_the_code_makes_is_in_the_catalogue():
    makers = [
        m
        for path, m in modules().items()
        if path.parts[0] in ("proposals", "cycles") or path.stem in ("store", "paths")
    ]
    made = {text for module in makers for text in texts(module, NOT_STORED)} - WRITTEN_TO_MEMORY
    sentences = [text for text in made if re.fullmatch(r"[A-Z{“].* [a-z]+ .*[.”]", text)]
    assert [text for text in sentences if not any(can_make(text, entry) for entry in STORED)] == []


def test_each_stored_text_in_the_catalogue_is_one_that_the_code_makes():
    made = {text for module in modules().values() for text in texts(module)}
    worded = [text for text in made if len(re.findall("[a-z]", text)) > 5]
    assert [entry for entry in STORED if not any(can_make(text, entry) for text in worded)] == []


def test_both_languages_have_the_same_places():
    def places(text):
        return sorted(re.findall(r"{\w*}", text))

    assert [english for english, spanish in (SHOWN | STORED).items() if places(english) != places(spanish)] == []


def test_each_stored_text_is_recognised_also_inside_another():
    class Values(dict):
        def __missing__(self, place):
            return f"<{place}>"

    values = Values(n="12", path="notes/my plans.md")
    speak("es")
    for english, spanish in STORED.items():
        english, spanish = english.format_map(values), spanish.format_map(values)
        assert translated(english) == spanish
        assert translated(f"It goes with a change to a.md that did not pass: {english}").endswith(f"ó: {spanish}")


@pytest.mark.parametrize("text", ["The old server is not there.", "The build failed: {why}", "Lo pediste.", ""])
def test_a_models_words_stay_as_they_are(text):
    speak("es")
    assert translated(text) == text


def test_a_quote_is_never_translated_and_a_number_has_no_comma():
    speak("es")
    assert translated("“You undid it.” is not in what it cites.") == "“You undid it.” no aparece en lo que cita."
    assert translated("Its text is longer than 20,000 characters.") == "Su texto tiene más de 20000 caracteres."
    assert tn("And {n} earlier quote.", "And {n} earlier quotes.", 1200) == "Y 1200 citas anteriores."


@pytest.mark.parametrize(
    ("variables", "setting", "spoken"),
    [
        ({}, "", "en"),
        ({"LANG": "es_MX.UTF-8"}, "", "es"),
        ({"LANG": "es"}, "", "es"),
        ({"LANG": "est_EE"}, "", "en"),
        ({"LANG": "en_US", "LC_MESSAGES": "es_ES"}, "", "es"),
        ({"LC_MESSAGES": "es_ES", "LC_ALL": "C"}, "", "en"),
        ({"LANG": "es_AR", "LC_ALL": ""}, "", "es"),
        ({"LC_ALL": "es_ES"}, "en", "en"),
        ({"LC_ALL": "en_GB"}, "ES", "es"),
    ],
)
def test_the_setting_comes_before_the_locale(world, variables, setting, spoken):
    os.environ.update(variables)
    world.settings["interface"] = {"language": setting}
    with world.workspace():
        assert language() == spoken


def test_a_spanish_week_with_a_ticked_box(world):
    os.environ["LANG"] = "es_ES.UTF-8"
    world.say("Recuerda que las copias se hacen los viernes.")
    world.say("A partir de ahora, usa unidades métricas.")
    world.run("weekly")
    world.apply(replace("notes/a.md", "Uno.", "Dos.", world.say("Dos.")))
    page = world.read(PAGE)
    assert page.startswith("# Repaso de la memoria: semana del 5 de enero de 2026\n")
    for wanted in ("el 5 ene 2026", "palabra por palabra", "espera:** Cambia tu perfil.", "notes/a.md no existe."):
        assert wanted in page
    assert not re.findall(r"(?i)\b(?:the|it|is|in|to|you|your|and|of|why|not)\b", page)
    world.write(PAGE, page.replace("[ ] Aprobar", "[x] Aprobar"))
    assert world.do(runner.decide).warnings == [] and "métricas. (told)" in world.read("AGENTS.md")
    assert "## Por decidir\n\nNada." in world.read(PAGE)


@pytest.mark.parametrize("rewritten", [False, True])
@pytest.mark.parametrize(
    ("written", "read", "box", "outcome"),
    [("es", "en", "Aprobar", "applied"), ("es", "en", "Rechazar", "rejected"), ("en", "es", "Approve", "applied")],
)
def test_a_tick_counts_after_the_language_has_changed(world, written, read, box, outcome, rewritten):
    world.settings["interface"] = {"language": written}
    (waiting,) = world.apply(add("USER.md", "Prefers metric units.", world.say("I prefer metric units.")))
    in_the_editor = world.read(PAGE).replace(f"[ ] {box}", f"[x] {box}")
    world.settings["interface"] = {"language": read}
    if rewritten:
        world.apply(add("notes/a.md", "Invented."))
    world.write(PAGE, in_the_editor)
    decided = world.do(runner.decide)
    assert decided.warnings == [] and decided.records[waiting.id].status == outcome


def test_models_and_memory_get_the_same_in_either_language(home):
    def live(spoken):
        world = World(home / spoken)
        world.home.mkdir()
        world.settings = {
            "interface": {"language": spoken},
            "paths": {"memory": world.memory, "state": world.home / "s"},
        }
        model, said = world.use_model(), world.say("Backups run on Fridays.")
        world.apply(add("notes/a.md", "Backups run at 9.", said), add("notes/b.md", "Backups run on Fridays.", said))
        world.run("weekly")
        assert "is not in what it cites" in json.dumps(model.shown("weekly"))
        return [request.key for request in model.requests], world.files(), world.git("log", "--format=%s")

    assert live("es") == live("en")
