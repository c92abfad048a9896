"""repaso's own scanning of JSON agrees with the standard parser."""

import json
from itertools import pairwise

from hypothesis import given, settings
from hypothesis import strategies as st

from repaso.conversations.readers.json_text import objects
from repaso.limits import DEEPEST, TOO_DEEP, excess_of_json

quickly = settings(max_examples=60, derandomize=True, deadline=None, database=None)
texts = st.text('a"\\{}[],\n`ñ', max_size=6)
values = st.recursive(texts | st.none(), lambda inner: st.lists(inner) | st.dictionaries(texts, inner), max_leaves=5)


def depth(value):
    parts = value.values() if isinstance(value, dict) else value
    return 1 + max(map(depth, parts), default=0) if isinstance(value, dict | list) else 0


@quickly
@given(st.lists(st.dictionaries(texts, values, max_size=3), max_size=3), st.integers(1, 9), st.sampled_from([None, 1]))
def test_an_array_gives_its_objects_wherever_it_is_cut(records, size, indent):
    text = json.dumps(records, indent=indent)
    pieces = (text[start:end] for start, end in pairwise(range(0, len(text) + size, size)))
    assert [value for _, value in objects(pieces, 1)] == records


@quickly
@given(values)
def test_nesting_is_measured_to_the_level(value):
    room = DEEPEST - depth(value)
    at_the_limit = "[" * room + json.dumps(value) + "]" * room
    assert (excess_of_json(at_the_limit), excess_of_json(f"[{at_the_limit}]")) == ("", TOO_DEEP)
