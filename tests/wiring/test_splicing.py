"""Whatever a file looks like, an edit means what it should, and taking it back gives the same bytes."""

import copy
import json
import tomllib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from repaso.wiring import jsonc, splices, toml_tables
from repaso.wiring.json_settings import Document

GAPS = st.sampled_from(["", " ", "\n", "\n\t", "\r\n  ", " // a, }\n", '/* " ] */', "\n// b\n\n"])
WORDS = st.sampled_from(["a", "//b", "}", 'say "x"', "it's", "é\\", "/*"])
VALUES = st.recursive(
    WORDS | st.integers() | st.none(),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(WORDS, inner, max_size=2),
    max_leaves=4,
)
LISTS = st.fixed_dictionaries({}, optional={"list": st.lists(VALUES, max_size=2), "other": VALUES})


def spelt(draw, value):
    if not isinstance(value, dict | list):
        return json.dumps(value)
    opening, closing = "{}" if isinstance(value, dict) else "[]"
    members = [spelt(draw, member) for member in (value.values() if opening == "{" else value)]
    if opening == "{":
        keys = [key if key.isidentifier() and draw(st.booleans()) else json.dumps(key) for key in value]
        members = [f"{key}{draw(GAPS)}:{draw(GAPS)}{member}" for key, member in zip(keys, members, strict=True)]
    inside = ",".join(draw(GAPS) + member + draw(GAPS) for member in members)
    return opening + inside + "," * (bool(members) and draw(st.booleans())) + draw(GAPS) + closing


@settings(max_examples=100, deadline=None, database=None)
@given(st.fixed_dictionaries({}, optional={"outer": LISTS, "last": VALUES}), st.data())
def test_json_with_comments_gains_a_member_and_loses_it_exactly(value, data):
    text = data.draw(st.sampled_from(["", "\ufeff", "// top\n"])) + spelt(data.draw, value) + data.draw(GAPS)
    assert jsonc.loads(text) == value
    members = (wanted := copy.deepcopy(value)).setdefault("outer", {}).setdefault("list", [])
    members.append({"ours": [1]})

    (document := Document(text, {})).append(("outer", "list"), {"ours": [1]})
    assert jsonc.loads(document.text) == wanted
    document.remove(("outer", "list", len(members) - 1))
    assert document.text == text


@settings(max_examples=50, deadline=None, database=None)
@given(st.lists(VALUES, min_size=2, max_size=3), st.integers(0, 1), st.data())
def test_any_member_can_go_and_the_comments_stay(members, at, data):
    (document := Document(text := f"{{list: {spelt(data.draw, members)}}}", {})).remove(("list", at))
    assert jsonc.loads(document.text) == {"list": members[:at] + members[at + 1 :]}
    assert document.text.count("// a") == text.count("// a") - Document(text, {}).source(("list", at)).count("// a")


def test_json5_is_understood():
    text = "{$a: 'it\\'s \"so\"', b: +.5, c: 0xFF, d: 'one \\\r\ntwo', 'e': -3, f: 1.5}"
    assert jsonc.loads(text).items() >= {"$a": 'it\'s "so"', "d": "one two", "e": -3, "f": 1.5}.items()


def test_of_a_key_that_stands_twice_the_one_that_counts_is_edited():
    (document := Document('{"a": [1], "a": [2]}', {})).append(("a",), 3)
    assert document.text == '{"a": [1], "a": [2, 3]}'


def test_a_new_member_is_laid_out_like_the_others():
    (document := Document('{\r\n\t"a": 1 // one\r\n}', {})).set(("b", "c"), 2)
    assert document.text == '{\r\n\t"a": 1, // one\r\n\t"b": {\r\n\t\t"c": 2\r\n\t}\r\n}'


@pytest.mark.parametrize("text", ["", "\ufeff", "\n", "a", "a\n", "a\n\n\n", "a\r\nb\r\nc\n", "a\nb\nc\r\n", "a\rb\r"])
def test_a_passage_comes_and_goes_without_a_trace(text):
    start = (longer := splices.append(text, "OURS")).index("OURS")
    assert splices.cut(longer, start, start + 4) == text


@pytest.mark.parametrize(
    "text",
    [
        "",
        "\ufeff",
        "a = 1",
        "a = 1\r\n# last\r\n\r\n",
        "[servers]\n",
        "servers.mine = { a = 1 }\n",
        "servers = { mine = { a = 1 } }\n",
        "[servers.mine]\na = [\n  [1],\n]\n[other]\n[servers.more]\n",
    ],
)
def test_a_toml_table_comes_and_goes_without_a_trace(text):
    keys, table = ("servers", "ours"), {"command": 'a "b"\\ñ', "env": {"A": "1"}}
    wanted = toml_tables.loads(text)
    wanted.setdefault("servers", {})["ours"] = table
    assert toml_tables.loads(longer := toml_tables.add(text, keys, table)) == wanted
    assert toml_tables.remove(longer, keys) == text


def test_a_table_goes_with_its_subtables_but_not_with_the_next_ones_comment():
    text = 'a = 1\n\n[s."ours"]\nb = 2\n\n# About theirs.\n[s.theirs]\nc = 3\n\n[s.ours.tools]\nd = 4\n'
    assert toml_tables.remove(text, ("s", "ours")) == "a = 1\n\n# About theirs.\n[s.theirs]\nc = 3\n"


def test_a_header_inside_a_string_is_left_alone():
    text = 'help = """\n[s.ours]\nb = 1\n\n[x]\n"""\n\n[s.ours]\nb = 2\n'
    assert tomllib.loads(toml_tables.remove(text, ("s", "ours")))["help"] == tomllib.loads(text)["help"]
