import json
from dataclasses import replace
from typing import Annotated, Literal

import msgspec
import pytest
from models.examples import SECRET, Note, Notes, request

from repaso.errors import UsageError
from repaso.models import prompts
from repaso.models.backend import Request
from repaso.models.prompts import build_request, size_of
from repaso.models.schema import schema_of
from repaso.settings import Settings


@pytest.fixture
def theirs(tmp_path, monkeypatch):
    """The person's prompt folder, beside a small bundled one."""
    (tmp_path / "prompts/shared").mkdir(parents=True)
    (tmp_path / "prompts/notes.md").write_text('Notes for {{ name }}.\n{% include "shared/style.md" %}\n')
    (tmp_path / "prompts/shared/style.md").write_text("Be brief.\n")
    monkeypatch.setattr(prompts, "bundled", tmp_path.joinpath)
    folder = Settings().paths.prompts
    (folder / "shared").mkdir(parents=True)
    return folder


def build(material=None, name="Ana"):
    return build_request(Settings(), "notes", Notes, material or {}, name=name)


def test_each_prompt_file_can_be_overridden_by_itself(theirs):
    assert build().instructions == "Notes for Ana.\nBe brief."
    (theirs / "shared/style.md").write_text("Sé breve.")
    assert build().instructions == "Notes for Ana.\nSé breve."
    (theirs / "shared/style.md").write_text("Sé claro.")
    assert build().instructions == "Notes for Ana.\nSé claro."
    (theirs / "shared/style.md").unlink()
    (theirs / "notes.md").write_text('\ufeffMine. {% include "shared/style.md" %}')
    assert build().instructions == "Mine. Be brief."


@pytest.mark.parametrize("file", ["notes.md", "shared/style.md"])
@pytest.mark.parametrize("mistake", ["{{ nmae }}", "{% if %}", '{% include "gone.md" %}', "{{ name + 1 }}"])
def test_a_broken_override_is_named_with_its_line(theirs, file, mistake):
    (theirs / file).write_text(f"One.\nTwo.\n{mistake}\n")
    with pytest.raises(UsageError, match=f"prompts/{file}, line 3: .* delete it"):
        build()


def test_an_override_in_another_encoding_is_named(theirs):
    (theirs / "shared/style.md").write_bytes("Sé breve.".encode("latin-1"))
    with pytest.raises(UsageError, match=r"style\.md is not UTF-8"):
        build()


def test_material_is_plain_json_with_one_element_a_line(theirs):
    material = {"said": [{"text": "¿Qué tal?\n{{ name }}"}, {"text": "日本"}], "none": []}
    text = build(material).material
    assert json.loads(text) == material
    assert text.splitlines()[1:3] == ['{"text": "¿Qué tal?\\n{{ name }}"},', '{"text": "日本"}']


def test_no_secret_enters_a_request(theirs):
    built = build({"files": [{"text": f"The token:\n{SECRET}"}], SECRET: 1}, name=SECRET)
    assert SECRET not in built.text
    assert "The token" in json.loads(built.material)["files"][0]["text"]


def test_half_a_character_does_not_break_a_request(theirs):
    assert json.loads(msgspec.json.decode(msgspec.json.encode(build({"a": "b\ud83d"})))["material"]) == {"a": "b?"}


def test_sizes_add_up_to_the_size_of_the_request(theirs):
    values = [{"text": 'She said "sí".\n', "tags": ["a", "b"]}, Note(SECRET), None]
    assert build({"all": values}).size == build({"all": []}).size + sum(map(size_of, values))


def test_a_request_keeps_its_key_when_stored_and_loses_it_when_changed():
    original = request("¿sí?")
    assert msgspec.json.decode(msgspec.json.encode(original), type=Request).key == original.key
    changes = {"task": "x", "instructions": "x", "material": "{}", "schema": {}, "tier": "cheap"}
    assert original.key not in {replace(original, **{name: value}).key for name, value in changes.items()}


class Card(msgspec.Struct):
    title: Annotated[str, msgspec.Meta(description="A few words.", max_length=40)]
    kind: Literal["fact", "rule"] = "fact"
    salience: Annotated[int, msgspec.Meta(ge=1, le=5)] = 3
    group: str | None = None


class Cards(msgspec.Struct):
    cards: Annotated[list[Card], msgspec.Meta(min_length=2)]


def test_the_schema_is_inlined_closed_and_free_of_bounds():
    card = {
        "type": "object",
        "properties": {
            "title": {"type": "string", "description": "A few words."},
            "kind": {"type": "string", "enum": ["fact", "rule"]},
            "salience": {"type": "integer"},
            "group": {"anyOf": [{"type": "string"}, {"type": "null"}]},
        },
        "required": ["title", "kind", "salience", "group"],
        "additionalProperties": False,
    }
    assert schema_of(Cards) == {
        "type": "object",
        "properties": {"cards": {"type": "array", "items": card}},
        "required": ["cards"],
        "additionalProperties": False,
    }


def test_a_reply_type_with_free_keys_is_refused():
    with pytest.raises(TypeError, match="dict"):
        schema_of(msgspec.defstruct("Loose", [("names", dict[str, str])]))
