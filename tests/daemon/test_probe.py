import os

from repaso.daemon.probe import denied_folders
from repaso.models.probe import try_backend
from repaso.settings import Settings


def test_handoff_is_handed_nothing(db):
    settings = Settings(model={"backend": "handoff"})
    assert try_backend(db, settings) == ""
    assert not list(settings.paths.state.rglob("*.request.md"))


def test_a_denied_folder_is_named_and_a_missing_one_is_not(home, monkeypatch):
    def as_on_a_mac(folder, scandir=os.scandir):
        if "Documents" in folder.parts:
            raise PermissionError(1, "Operation not permitted")
        return scandir(folder)

    (home / "Documents").mkdir()
    settings = Settings(paths={"memory": "~/Documents/memory"}, conversations={"folders": ["~/Documents/a", "~/gone"]})
    with monkeypatch.context() as patched:
        patched.setattr(os, "scandir", as_on_a_mac)
        assert denied_folders(settings) == [f"{home}/Documents", f"{home}/Documents/a"]
