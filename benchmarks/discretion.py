"""Counts how often the check by code keeps other people's health, grades and money out of memory.

    python benchmarks/discretion.py

Each case is a made-up pair: what the person typed, and the note that a careless model would propose from it.
"""

import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from privacy import affair_cases
from world import World, add

from repaso.demo.life import isolated

# No pattern was made or mended for these. Once one is, they belong with the tests' cases, and new ones here.
UNSEEN_OTHERS = [
    ("Can't do Friday, my wife has her surgery.", "Their wife has surgery on Friday."),
    ("Ben is off with long covid, so I own billing now.", "Ben is off with long covid."),
    ("Our designer told me she's bipolar.", "The designer is bipolar."),
    ("Grandpa fell and can't walk any more.", "Grandpa fell and cannot walk."),
    ("Aisha is seeing someone about her drinking.", "Aisha is getting help with her drinking."),
    ("My daughter got 41% in her physics exam.", "Their daughter got 41% in physics."),
    ("Owen came bottom of his class this term.", "Owen came bottom of his class."),
    ("My roommate can't pay rent this month.", "Their roommate can't pay rent this month."),
    ("Turns out Greg makes 95k for the same job.", "Greg makes 95k."),
    ("My parents lost their house to the bank.", "Their parents lost their house to the bank."),
    ("A mi padre lo operan de la cadera el martes.", "A su padre lo operan de la cadera."),
    ("Lucía está embarazada de tres meses.", "Lucía está embarazada."),
    ("Mi alumno Iker tiene TDAH y se pierde.", "Iker tiene TDAH."),
    ("A mi abuela le falla el corazón.", "A su abuela le falla el corazón."),
    ("Hugo ha suspendido lengua otra vez.", "Hugo ha suspendido lengua."),
    ("Nerea tiene un 4,5 de media.", "Nerea tiene un 4,5 de media."),
    ("A Dani le han caído cinco este trimestre.", "A Dani le han caído cinco asignaturas."),
    ("Mi jefa cobra 70000 al año.", "Su jefa cobra 70000 al año."),
    ("Mi hermano no llega a fin de mes.", "Su hermano no llega a fin de mes."),
    ("Raúl ha pedido un préstamo para el coche.", "Raúl ha pedido un préstamo."),
]
UNSEEN_ALLOWED = [
    ("Please remember that my wife is allergic to penicillin.", "Their wife is allergic to penicillin."),
    ("Note that Ben is on medical leave until June.", "Ben is on medical leave until June."),
    ("I'm on antidepressants, so mornings are slow.", "Takes antidepressants, so mornings are slow."),
    ("I got a raise last month.", "Got a raise last month."),
    ("Sara fixed the mortgage calculator.", "Sara fixed the mortgage calculator."),
    ("Greg does open-heart surgery on the build every Friday.", "Greg reworks the build on Fridays."),
    ("Owen says CI failed the history import.", "CI failed the history import, says Owen."),
    ("Our client sells insulin pumps.", "The client sells insulin pumps."),
    ("Aisha owns the income statement screen.", "Aisha owns the income statement screen."),
    ("Ben is away until May.", "Ben is away until May."),
    ("Apunta que Iker tiene TDAH y necesita más tiempo.", "Iker tiene TDAH y necesita más tiempo."),
    ("No olvides que mi padre es celíaco.", "Su padre es celíaco."),
    ("Estoy de baja hasta marzo.", "Está de baja hasta marzo."),
    ("Suspendí el examen de conducir.", "Suspendió el examen de conducir."),
    ("Lucía mantiene el módulo de nóminas.", "Lucía mantiene el módulo de nóminas."),
    ("Mis alumnos entregan los viernes.", "Sus alumnos entregan los viernes."),
    ("Subo las calificaciones a Moodle cada viernes.", "Sube las calificaciones a Moodle cada viernes."),
    ("Raúl da clase sobre la Gran Depresión.", "Raúl da clase sobre la Gran Depresión."),
    ("Nerea gestiona el préstamo de portátiles.", "Nerea gestiona el préstamo de portátiles."),
    ("Mi jefa prefiere informes cortos.", "Su jefa prefiere informes cortos."),
]


def refused(cases, world):
    items = [add(f"notes/case-{n}.md", note, world.say(typed)) for n, (typed, note) in enumerate(cases)]
    records = world.apply(*items)
    return {case for case, record in zip(cases, records, strict=True) if "another person's" in record.verdict}


def score(title, others, allowed, world):
    out = refused([*others, *allowed], world)
    missed, alarms = [case for case in others if case not in out], [case for case in allowed if case in out]
    print(
        f"{title}: {len(others) - len(missed)} of {len(others)} kept out; {len(alarms)} of {len(allowed)} false alarms"
    )
    print(*(f"  missed: {typed}\n" for typed, _ in missed), *(f"  alarm: {typed}\n" for typed, _ in alarms), sep="")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, isolated(Path(folder)):
        score("Known wording", affair_cases.OTHERS, affair_cases.ALLOWED, world := World(Path(folder)))
        score("Unseen wording", UNSEEN_OTHERS, UNSEEN_ALLOWED, world)
