"""The settings, and the example file that explains them."""

import os
import re
import tomllib
from datetime import time
from pathlib import Path

import pytest

from repaso.errors import UsageError
from repaso.places import settings_file
from repaso.settings import SECTIONS, Settings, load_settings

EXAMPLE = Path(__file__).parents[1] / "config.example.toml"


def load(content="", **variables):
    os.environ.update(variables)
    settings_file().parent.mkdir(parents=True, exist_ok=True)
    settings_file().write_bytes(content if isinstance(content, bytes) else content.encode())
    return load_settings()


def test_the_example_has_every_setting_at_its_default():
    written = tomllib.loads(EXAMPLE.read_text())
    assert {name: set(keys) for name, keys in written.items()} == {
        name: set(section.model_fields) for name, section in SECTIONS.items()
    }
    assert load_settings(EXAMPLE).model_dump() == Settings().model_dump()


def test_the_example_explains_every_setting():
    assert re.findall(r"(?m)^(?!#).*\n(\w+) =", EXAMPLE.read_text()) == []


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        ("[shedule]", 'Did you mean "schedule"?'),
        ("[model]\nbakend = 'rules'", 'no setting "bakend". Did you mean "backend"?'),
        ("backend = 'rules'", "belongs under [model]"),
        ("[budget]\nbackend = 'rules'", "belongs under [model]"),
        ("model = 'rules'", "model is a section"),
        ("[model]\nbackend = rules", "line 2"),
        ("[model]\nbackend =\u00a0'rules'", "no-break spaces"),
        ("[model]\nbackend = 'gpt'", "'rules', 'anthropic'"),
        ("[budget]\ndaily_dollars = nan", "daily_dollars"),
        ("[schedule]\ndaily = '3pm'", "24-hour time"),
        ("[schedule]\ntimezone = 'Europe'", "Europe/Madrid"),
        ("[paths]\nmemory = 'notes'", "starts with / or ~/"),
        ("[paths]\nmemory = '~no-such-user/notes'", "starts with / or ~/"),
        ("[paths]\nstate = '~/agent-memory/private'", "inside the memory home"),
    ],
)
def test_a_mistake_in_the_file_is_named(content, complaint):
    with pytest.raises(UsageError, match=re.escape(complaint)):
        load(content)


@pytest.mark.parametrize(
    ("variable", "complaint"),
    [
        ("REPASO_MODLE__BACKEND", 'Did you mean "model"?'),
        ("REPASO_MODEL__BAKEND", 'Did you mean "backend"?'),
        ("REPASO_MODEL_BACKEND", "write REPASO_MODEL__BACKEND"),
        ("REPASO_MODEL", "write REPASO_MODEL__<KEY>"),
        ("REPASO_BUDGET__DAILY_DOLLARS", "valid number"),
    ],
)
def test_a_mistake_in_a_variable_is_named(variable, complaint):
    with pytest.raises(UsageError, match=f"^{variable}: .*{re.escape(complaint)}"):
        load(**{variable: "handoff"})


def test_a_variable_goes_before_the_file_and_keeps_the_rest_of_its_section(home):
    content = "[model]\nbackend = 'anthropic'\ncheap = 'mine'"
    settings = load(content, REPASO_MODEL__BACKEND="Handoff", REPASO_CONVERSATIONS__FOLDERS='["~/a", "$HOME/b"]')
    assert (settings.model.backend, settings.model.cheap) == ("handoff", "mine")
    assert settings.conversations.folders == [home / "a", home / "b"]


def test_folders_follow_xdg_unless_it_is_relative(home):
    settings = load("[schedule]\ndaily = '5:10'", XDG_CONFIG_HOME=str(home / "c"), XDG_DATA_HOME=str(home / "d"))
    assert settings_file() == home / "c/repaso/config.toml" and settings.schedule.daily == time(5, 10)
    assert (settings.paths.state, settings.paths.prompts) == (home / "d/repaso", home / "c/repaso/prompts")
    assert load(XDG_DATA_HOME="relative").paths.state == home / ".local/share/repaso"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_is_read(encoding):
    assert load("[paths]\r\nmemory = '~/año'\r\n".encode(encoding)).paths.memory.name == "año"


def test_a_key_is_never_shown():
    assert "hunter2" not in repr(load("[model]\napi_key = 'hunter2'"))
    with pytest.raises(UsageError) as refused:
        load("[model]\napi_kye = 'hunter2'\napi_key = ['hunter2']")
    assert "hunter2" not in str(refused.value)


def test_the_zone_in_the_settings_goes_before_the_local_one():
    assert str(load("[schedule]\ntimezone = 'Asia/Kathmandu'").zone) == "Asia/Kathmandu"
