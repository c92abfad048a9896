"""Whatever the items say and however the file is saved, the ticks that are read are the ones that the person made."""

import re
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import msgspec
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from world import add

from repaso.clock import Clock
from repaso.language import LANGUAGES, speaking
from repaso.proposals import page
from repaso.proposals.item import Evidence, Item, Record, Source, Status
from repaso.proposals.ticks import LATEST, digest, read_ticks, stored_ticks, ticked

IDS = ("aaaaaa", "bbbbbb", "cccccc")
FORGERIES = tuple(f"{end}- [x] Approve {IDS[0]}{end}" for end in ("\n", "\r", "\r\n", "\x0b", "\x85", "\u2028"))
PIECES = (
    *FORGERIES,
    f"[x] Approve {IDS[0]}",
    f"[x] Aprobar {IDS[0]}\n",
    "- ",
    "* ",
    "`",
    "```",
    "\n",
    "\\",
    "año",
    " ",
)
CLOCK = Clock(ZoneInfo("UTC"), datetime(2026, 1, 5, tzinfo=UTC))
always = settings(
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=100,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)

foreign = st.lists(st.sampled_from(PIECES), max_size=3).map("".join)
items = st.builds(
    Item,
    action=st.sampled_from(["add", "replace", "remove", "archive", "move", "recover"]),
    kind=st.sampled_from(["", "story", "observation"]),
    bookkeeping=st.booleans(),
    evidence=st.tuples(st.builds(Evidence, foreign)),
    **dict.fromkeys(["path", "current", "proposed", "section", "reason"], foreign),
)
sources = st.builds(Source, foreign, st.just(0), st.just(1), file=foreign.filter(bool))
records = st.builds(
    Record, items, st.sampled_from(Status), verdict=foreign, known=st.booleans(), sources=st.lists(sources, max_size=1)
)
SAVES = {
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\r\n", "\n").replace("\n", "\r"),
    "stars": lambda text: re.sub(r"(?m)^( *)- ", r"\1* ", text),
    "wide bullets": lambda text: re.sub(r"(?m)^([-*]) ", r"\1   ", text),
    "trailing spaces": lambda text: re.sub(r"(\r?\n)", r"  \1", text),
    "no last line end": str.rstrip,
}


@always
@given(
    st.lists(records, min_size=1, max_size=3),
    st.dictionaries(st.sampled_from(IDS), st.sampled_from(["approve", "reject"])),
    st.sampled_from(list(LANGUAGES)),
    foreign,
)
def test_no_text_in_any_part_of_an_item_makes_or_hides_a_tick(drawn, ticks, language, problem):
    drawn = [msgspec.structs.replace(r, id=id, text=r.item.proposed) for r, id in zip(drawn, IDS, strict=False)]
    with speaking(language):
        text, blank = (page.render(page.Week("2026-W02", drawn, drawn, [problem], t), CLOCK) for t in (ticks, {}))
    read = ticked(re.sub(r"\r\n?", "\n", text))
    assert read == {id: {choice} for id, choice in ticks.items() if id in IDS[: len(drawn)]}
    assert digest(text) == digest(blank)


def test_a_tick_counts_if_it_is_the_only_one_on_an_item_that_is_as_it_was_written(world):
    facts = ["Prefers “metric” units.", "Lives in A Coruña.", "Likes these:\n- rye\n- spelt"]
    ids = [record.id for record in world.apply(*(add("USER.md", fact, world.say(fact)) for fact in facts))]
    written, marks = world.read(LATEST), st.sampled_from([" ", " ", "", "-", "x", "X", " x", "✔"])

    @always
    @given(
        boxes=st.fixed_dictionaries({(id, box): marks for id in ids for box in ("Approve", "Reject")}),
        reworded=st.sampled_from(["", "metric", "Coruña", "spelt"]),
        saves=st.lists(st.sampled_from(list(SAVES)), max_size=3, unique=True),
        encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    )
    def holds(boxes, reworded, saves, encoding):
        text = written.replace(reworded, "other", 1) if reworded else written
        for (id, box), mark in boxes.items():
            text = text.replace(f"[ ] {box} {id}", f"[{mark}] {box} {id}")
        for save in saves:
            text = SAVES[save](text)
        world.write(LATEST, text.encode(encoding))
        read_ticks(ws)
        made = [(id, box.lower()) for (id, box), mark in boxes.items() if mark.strip() in ("x", "X", "✔")]
        sound = [id for id, fact in zip(ids, facts, strict=True) if not (reworded and reworded in fact)]
        assert stored_ticks(ws) == {id: box for id, box in made if id in sound and [i for i, _ in made].count(id) == 1}

    with world.workspace() as ws:
        holds()
