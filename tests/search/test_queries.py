"""Any text is a query, and finds what a person would expect."""

from datetime import UTC, date, datetime

import pytest

from repaso.search import matching
from repaso.search.excerpts import highlighted
from repaso.search.periods import period_named

FACT = "The staging database listens on port 5433."


def test_no_text_is_taken_for_syntax(hear, texts):
    hear(FACT, "Lunch is at one.")
    for query in (
        '"staging',
        "staging AND",
        "NOT staging",
        "NEAR(staging",
        "-staging",
        "x:staging*",
        "staging\0\ud800",
    ):
        assert texts(query) == [FACT], query
    for query in ("", " ", '"', "*", "()", "\0", "🙂", "_", "31 February 2026", "2026-13-45", "z" * 100_000):
        assert texts(query) == [], query
    assert texts("staging " + " ".join(f"w{n}" for n in range(20_000))) == [FACT]


def test_an_empty_home_has_no_hits(texts):
    assert texts("anything yesterday") == []


def test_stop_words_count_only_when_there_is_nothing_else(hear, texts):
    hear("To be or not to be.", FACT)
    assert texts("to be or not") == ["To be or not to be."]
    assert texts("what is to be the port?") == [FACT]


def test_words_are_found_in_any_form(hear, texts):
    found_by = {
        "We deployed the policies.": ("deploying", "POLICY"),
        "I bought a bicycle for my son.": ("buy", "where is the son"),
        "Las reuniones de la asociación se cancelaron.": ("reunión", "ASOCIACIONES", "cancelar"),
        "Los backups se hacen en Málaga.": ("backup", "malaga", "Ma\u0301laga"),
        "Die Straße ist gesperrt.": ("STRASSE",),
        "测试数据库的端口已经改了": ("数据库", "端口是多少", "库"),
        "デプロイは金曜日に行います": ("デプロイ", "ﾃﾞﾌﾟﾛｲ", "金曜日はいつ"),
        "Set MAX_RETRIES in api/v2.py": ("retry", "max_retries", "v2"),
    }
    hear(*found_by)
    for text, queries in found_by.items():
        for query in queries:
            assert texts(query) == [text], query


def test_english_is_not_cut_by_the_spanish_stemmer(hear, texts):
    hear("Take care of the paper.")
    assert texts("car") == []


def test_characters_side_by_side_beat_the_same_ones_apart(hear, texts):
    hear("我住在东京附近", "北京在东边啊")
    assert texts("东京")[0] == "我住在东京附近"


def test_an_answer_is_found_by_its_question(hear, texts):
    hear("Which editor do you use?", "Helix, lately.", conversation="one")
    hear("Lunch is at one.")
    assert texts("editor") == ["Which editor do you use?", "Helix, lately."]


def test_the_message_with_all_the_words_comes_before_its_neighbours(hear, texts):
    hear("Copy the ledger from staging.", "Connecting.", FACT, "Done.", conversation="one")
    assert texts("staging port")[0] == FACT


def test_a_named_speaker_comes_first(hear, find):
    hear(*({"name": name, "content": "I adopted a dog."} for name in ("Ana Ruiz", "Luis")))
    assert [find(f"{name}'s dog")[0].message.name for name in ("Ana", "Luis")] == ["Ana Ruiz", "Luis"]


def test_a_named_day_comes_first_and_needs_no_other_word(world, hear, texts):
    for month in (3, 5, 7):
        world.now = datetime(2025, month, 10, tzinfo=UTC)
        hear(f"Released version {month}.")
    world.wait(days=1)
    assert texts("release in May")[0] == "Released version 5."
    assert texts("what did we do yesterday?") == ["Released version 7."]


@pytest.mark.parametrize(
    ("query", "period"),
    [
        ("on 7 May, 2025", ("2025-05-07", "2025-05-07")),
        ("December 3rd", ("2025-12-03", "2025-12-03")),
        ("el 2 de enero", ("2026-01-02", "2026-01-02")),
        ("en febrero de 2024", ("2024-02-01", "2024-02-29")),
        ("2025-12", ("2025-12-01", "2025-12-31")),
        ("in 2024", ("2024-01-01", "2024-12-31")),
        ("la semana pasada", ("2025-12-29", "2026-01-04")),
        ("last month", ("2025-12-01", "2025-12-31")),
        ("este mes", ("2026-01-01", "2026-01-31")),
        ("may I ask Julio", None),
        ("port 2022", None),
    ],
)
def test_periods(query, period):
    found, _ = period_named(query, date(2026, 1, 7), date(2026, 1, 7))
    assert (found and tuple(map(str, found))) == period


def test_an_old_match_is_not_lost_among_common_words(monkeypatch, hear, texts):
    monkeypatch.setattr(matching, "POOL", 60)
    hear("The zebra test.", "The build test.", project="/projects/old")
    hear(*["Another test.", "Another build."] * 100, project="/projects/new")
    assert texts("zebra test")[0] == "The zebra test."
    assert texts("build test")[0] == "The build test."
    assert len(texts("test", project="old")) == 2


def test_an_excerpt_shows_where_the_words_gather():
    text = "Ports abound. " + "Filler words. " * 50 + "La reunión is about the port. " + "More filler. " * 50
    pieces = highlighted(text, "reunion ports", 80)
    shown = "".join(piece for piece, _ in pieces)
    assert [piece for piece, matched in pieces if matched] == ["reunión", "port"]
    assert shown[0] == shown[-1] == "…" and len(shown) < 110
