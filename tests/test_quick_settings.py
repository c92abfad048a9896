import os
from pathlib import Path

import pytest
from pydantic import SecretStr

from repaso.errors import UsageError
from repaso.places import default_state, settings_file
from repaso.quick_settings import COPY, quick_settings
from repaso.settings import load_settings


def write(text, encoding="utf-8"):
    settings_file().parent.mkdir(parents=True, exist_ok=True)
    settings_file().write_text(text, encoding)


def test_the_copy_has_every_value_and_no_secret():
    write(
        '[model]\napi_key = "made-up-key"\n[backup]\npassphrase = "made-up-phrase"\nfolder = "~/safe"\n'
        '[schedule]\ndaily = "4:15"\ntimezone = "Asia/Tokyo"\n[conversations]\nexclude_projects = ["~/año"]\n'
    )
    real = load_settings()
    for copy in (quick_settings(), quick_settings()):
        assert (copy.places, copy.zone) == (real.places, real.zone)
        for name, section in real:
            wanted = {key: None if isinstance(value, SecretStr) else value for key, value in section}
            assert vars(getattr(copy, name)) == wanted
    assert "made-up" not in (default_state() / COPY).read_text()


def test_a_change_to_the_file_or_a_variable_shows_at_once():
    assert quick_settings().memory.fade_days == 30
    write("[memory]\nfade_days = 31\n")
    assert quick_settings().memory.fade_days == 31
    os.environ["REPASO_MEMORY__FADE_DAYS"] = "32"
    assert quick_settings().memory.fade_days == 32
    write("[memory]\nfade_dais = 31\n")
    with pytest.raises(UsageError, match="Did you mean"):
        quick_settings()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_variable_in_a_path_is_followed(encoding):
    write('[conversations]\nexclude_projects = ["$CLIENT/private"]\n', encoding)
    for folder in ("/one", "/two"):
        os.environ["CLIENT"] = folder
        assert quick_settings().conversations.exclude_projects == [Path(folder, "private")]


def test_a_state_folder_that_comes_to_lie_in_the_memory_is_refused(home):
    quick_settings()
    (home / "agent-memory").symlink_to(default_state().parent)
    with pytest.raises(UsageError, match="inside the memory home"):
        quick_settings()


@pytest.mark.parametrize("content", [b"", b"[]", b"{", b"\xff\0"])
def test_a_damaged_copy_is_made_anew(content):
    quick_settings()
    sound = (default_state() / COPY).read_bytes()
    (default_state() / COPY).write_bytes(content)
    assert quick_settings().model.backend == "rules" and (default_state() / COPY).read_bytes() == sound
