import json
import unicodedata

import pytest

from repaso.state.forgotten import FILE, Forgotten, Hash, keep_forgotten, load_forgotten, parse


def forgetting(*texts):
    return Forgotten(map(Hash.of, texts))


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ("Ask Zoé Quiñones today.", "Ask [forgotten] today."),
        ("ZOE QUINONES's desk", "[forgotten]'s desk"),
        ("notes/zoe-quinones.md and zoe_quinones", "notes/[forgotten].md and [forgotten]"),
        ("Straße ﬁve: **Zoé**\r\n  Quiñones… 日本", "Straße ﬁve: **[forgotten]… 日本"),
        (unicodedata.normalize("NFD", "é Zoé Quiñonés!"), unicodedata.normalize("NFD", "é [forgotten]!")),
        (json.dumps("é\nZoé\tQuiñones\n"), r'"\u00e9\n[forgotten]\n"'),
        ("Zoé met Quiñones, and Chloezoe Quiñones", "Zoé met Quiñones, and Chloezoe Quiñones"),
        ("Quiñones", "Quiñones"),
    ],
)
def test_forgotten_words_are_found_however_they_are_written(text, masked):
    assert forgetting("Zoé Quiñones").mask(text) == masked


def test_a_number_is_not_taken_out_of_a_date():
    assert forgetting("2026").mask("PIN 2026, 2026-01-05, 2026-W02") == "PIN [forgotten], 2026-01-05, 2026-W02"
    assert forgetting("1985-03-14").mask("Born 1985-03-14.") == "Born [forgotten]."


def test_overlapping_texts_leave_nothing_between_them():
    assert forgetting("red fox", "fox den").mask("a red fox den here") == "a [forgotten] here"


def test_the_hashes_name_no_word_and_differ_each_time():
    one, other = forgetting("Zoe Quinones").export(), forgetting("Zoe Quinones").export()
    assert "quinones" not in one.lower()
    assert not {field for field in one.split() if len(field) > 2} & set(other.split())


def test_hashes_from_another_machine_join_this_one_s(tmp_path):
    assert keep_forgotten(tmp_path, forgetting("red fox")) == 1
    theirs = "<<<<<<< ours\r\n" + forgetting("blue jay").export().replace("\n", "\r\n") + "1 cut sho"
    assert [keep_forgotten(tmp_path, parse(theirs)) for _ in range(2)] == [1, 0]
    assert load_forgotten(tmp_path).mask("red fox, blue jay") == "[forgotten], [forgotten]"
    assert (tmp_path / FILE).stat().st_mode & 0o077 == 0
