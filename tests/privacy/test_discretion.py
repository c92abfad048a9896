"""Other people's health, grades and money stay out of memory, unless the person asks for them to be kept."""

from privacy.affair_cases import ALLOWED, OTHERS
from world import add


def noted(world, cases):
    items = [add(f"notes/case-{n}.md", note, world.say(typed)) for n, (typed, note) in enumerate(cases)]
    return dict(zip(cases, world.apply(*items), strict=True))


def test_another_persons_affairs_are_refused_and_not_shown(world):
    records = noted(world, OTHERS)
    assert [case for case, record in records.items() if "another person's" not in record.verdict] == []
    shown = world.read("proposals/latest.md") + repr(list(records.values()))
    assert [text for case in OTHERS for text in case if text in shown] == []


def test_what_was_asked_for_is_ones_own_or_is_about_software_is_kept(world):
    assert [case for case, record in noted(world, ALLOWED).items() if record.status == "rejected"] == []
