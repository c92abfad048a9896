"""The JSON file that `repaso apply` reads."""

import json

import pytest

from repaso.errors import UsageError
from repaso.proposals.submitted import read_proposal

PROPOSAL = {"items": [{"action": "add", "path": "notes/año.md", "proposed": "Año", "group": None, "extra": 1}]}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_any_unicode_encoding_is_read(tmp_path, encoding):
    (file := tmp_path / "p.json").write_text(json.dumps(PROPOSAL, ensure_ascii=False), encoding=encoding)
    assert [(item.path, item.proposed, item.group) for item in read_proposal(file)] == [("notes/año.md", "Año", "")]


@pytest.mark.parametrize(
    ("content", "why"),
    [
        (None, "cannot be read"),
        (b"", "not valid JSON"),
        (b'{"items": [,]}', "line 1"),
        (b"[]", "not a proposal"),
        (b'{"items": ["\xf1"]}', "UTF-8"),
    ],
    ids=range(5),
)
def test_a_file_that_is_no_proposal_says_why(tmp_path, content, why):
    if content is not None:
        (tmp_path / "p.json").write_bytes(content)
    with pytest.raises(UsageError, match=why):
        read_proposal(tmp_path / "p.json")
