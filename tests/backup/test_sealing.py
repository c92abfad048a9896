"""The encryption, against pyrage and the age program, and files that repaso did not write."""

import fcntl
import gzip
import io
import json
import os
import shutil
import subprocess
import tarfile
import termios
from functools import partial

import pyrage
import pytest

from repaso.setup.backup import passphrase

AGE = shutil.which("age")  # Before each test's PATH is emptied.
needs_age = pytest.mark.skipif(not AGE, reason="age is not installed")


@pytest.mark.parametrize("size", [0, 1, passphrase.CHUNK, passphrase.CHUNK + 1, 3 * passphrase.CHUNK])
def test_pyrage_reads_what_is_streamed_under_a_passphrase(size):
    plain, sealed, again = os.urandom(size), io.BytesIO(), io.BytesIO()
    passphrase.encrypt(io.BytesIO(plain), sealed, "año nuevo")
    passphrase.decrypt(io.BytesIO(sealed.getvalue()), again, "año nuevo")
    assert again.getvalue() == plain
    if size == passphrase.CHUNK + 1 or size == passphrase.CHUNK:  # Each of its calls first times scrypt.
        assert pyrage.passphrase.decrypt(sealed.getvalue(), "año nuevo") == plain


@needs_age
def test_age_and_tar_open_it_without_repaso(lived):
    lived.back_up()
    command = f"{AGE} --decrypt --identity {lived.key} {lived.file} | tar xzO memory/{lived.note['path']}"
    assert "5433" in subprocess.run(command, shell=True, capture_output=True, text=True, check=True).stdout


def age_at_a_terminal(*arguments, typed):
    """It takes a passphrase from nowhere else."""
    ours, its = os.openpty()
    takes_terminal = partial(fcntl.ioctl, 0, termios.TIOCSCTTY, 0)
    with subprocess.Popen([AGE, *arguments], stdin=its, start_new_session=True, preexec_fn=takes_terminal) as age:
        os.write(ours, typed.encode())
        try:
            assert age.wait(60) == 0
        finally:
            age.kill()
            os.close(ours)
            os.close(its)


@needs_age
def test_age_and_repaso_open_what_the_other_sealed_with_a_passphrase(lived, new, tmp_path):
    os.environ["REPASO_BACKUP__PASSPHRASE"] = "año nuevo"
    lived.write("user/noise.bin", os.urandom(3 * passphrase.CHUNK))
    lived("backup", lived.file)
    opened, again = tmp_path / "backup.tar.gz", tmp_path / "again.age"
    age_at_a_terminal("--decrypt", "--output", opened, lived.file, typed="año nuevo\n")
    age_at_a_terminal("--passphrase", "--output", again, opened, typed="año nuevo\n" * 2)
    new("restore", again)
    assert new.files() == lived.files()


def test_a_passphrase_from_the_environment(lived, new):
    assert "always encrypted" in lived("backup", lived.file, status=2).err
    os.environ["REPASO_BACKUP__PASSPHRASE"] = "right"
    lived("backup", lived.file)
    assert "--replace" in lived("backup", lived.file, status=2).err
    os.environ["REPASO_BACKUP__PASSPHRASE"] = "wrong"
    assert "the passphrase is wrong" in new("restore", lived.file, status=1).err
    os.environ["REPASO_BACKUP__PASSPHRASE"] = "right"
    assert "Restored" in new("restore", lived.file).out and new.files() == lived.files()


@pytest.mark.parametrize("by_passphrase", [True, False])
def test_a_file_that_was_changed_anywhere_is_refused_before_anything_is_written(old, new, by_passphrase):
    old.write("big.md", os.urandom(3 * passphrase.CHUNK))
    os.environ["REPASO_BACKUP__PASSPHRASE"] = "right"
    old("backup", old.file) if by_passphrase else old.back_up()
    sound = old.file.read_bytes()
    start = sound.index(b"\n", sound.index(b"\n--- ") + 1) + 17
    flipped = [sound[:at] + bytes([sound[at] ^ 1]) + sound[at + 1 :] for at in (start - 25, 100_000, len(sound) - 1)]
    for changed in (*flipped, sound[:-1], sound[: start + 2 * (passphrase.CHUNK + 16)], sound[:60], b"", sound + b"!"):
        old.file.write_bytes(changed)
        assert "cannot be restored" in new.restore(status=1)["error"] and new.everything() == {}


def test_a_header_cannot_ask_for_unbounded_memory():
    passphrase.encrypt(io.BytesIO(b"x"), sealed := io.BytesIO(), "right")
    with pytest.raises(ValueError, match="header"):
        passphrase.decrypt(io.BytesIO(sealed.getvalue().replace(b" 4\n", b" 30\n", 1)), io.BytesIO(), "right")


def craft(computer, *members, parts=(("memory", "/home/eve/agent-memory"),), format=1):
    listed = [{"name": kind, "kind_name": kind, "root": at, "real_root": at, "usual": False} for kind, at in parts]
    manifest = {"format": format, "time": "2026-01-05T09:00:00.000Z", "home": "/home/eve", "real_home": "/home/eve"}
    with tarfile.open(fileobj=(plain := io.BytesIO()), mode="w") as tar:
        for name, content, *more in (("repaso-backup.json", json.dumps(manifest | {"parts": listed})), *members):
            member = tarfile.TarInfo(name)
            member.size = len(content)
            for field, value in (more[0] if more else {}).items():
                setattr(member, field, value)
            tar.addfile(member, io.BytesIO(content.encode()))
    computer.file.write_bytes(pyrage.encrypt(gzip.compress(plain.getvalue()), [computer.identity.to_public()]))


def link(name, target, type=tarfile.SYMTYPE):
    return name, "", {"type": type, "linkname": target}


@pytest.mark.parametrize(
    "members",
    [
        [("memory/../.bashrc", "x")],
        [("/memory/a.md", "x")],
        [("elsewhere/a.md", "x")],
        [("memory/" + "n" * 300, "x")],
        [("memory/.git/hooks/post-commit", "x")],
        [("memory/.GIT/commondir", "x")],
        [("memory/notes/.git", "gitdir: ../x")],
        [("claude-code/.credentials.json", "x")],
        [("database/repaso.db", "no database" * 100)],
        [("settings/config.toml", "[[[")],
        [("memory/a.md", "x"), ("memory/a.md", "y")],
        [link("memory/notes", "."), ("memory/notes/a.md", "x")],
        [link("memory/.git/config", "../a.md")],
        [link("memory/a.md", "memory/first.md", tarfile.LNKTYPE)],
        [link("memory/a.md", "", tarfile.FIFOTYPE)],
        [("memory/a.md", "x", {"pax_headers": {"comment": "x" * 100_000}})],
        [("memory/a.md", "x", {"mtime": 1e30})],
    ],
)
def test_a_crafted_archive_is_refused_whole(new, members):
    kinds = {"memory": "agent-memory", "claude-code": ".claude", "database": ".local/share/repaso", "settings": "x"}
    craft(new, ("memory/first.md", "x"), *members, parts=[(kind, f"/home/eve/{at}") for kind, at in kinds.items()])
    assert "cannot be restored" in new.restore(status=1)["error"] and new.everything() == {}


@pytest.mark.parametrize("root", ["/home/eve", "/home/eve/.ssh", "/home/eve/.config/autostart", "{tmp}/outside"])
def test_an_archive_cannot_choose_where_it_is_written(new, tmp_path, root):
    root = root.format(tmp=tmp_path)
    members = [(f"{kind}/planted.md", "x") for kind in ("memory", "store", "codex")]
    craft(new, *members, parts=[(kind, root) for kind in ("memory", "store", "codex")])
    assert len(new.restore()["warnings"]) == 2
    assert list(tmp_path.rglob("planted.md")) == [new.memory / "planted.md"]


def test_nothing_is_written_through_a_link_and_none_leads_out(new, tmp_path):
    (outside := tmp_path / "outside").mkdir()
    new.put(".codex/AGENTS.md", "").with_name("skills").symlink_to(outside)
    members = [("codex/skills/a.md", "x"), link("memory/USER.md", "../.ssh/config"), link("memory/out", str(outside))]
    craft(new, *members, parts=[("memory", "/home/eve/agent-memory"), ("codex", "/home/eve/.codex")])
    assert len(new.restore("--replace")["warnings"]) == 2
    assert not list(outside.iterdir()) and not list(new.memory.glob("*"))


def test_git_is_given_no_program_to_run_and_no_file_a_special_mode(new):
    config = (
        '[core]\n\tfilemode = true\n\tsshCommand = x\n[filter "a"]\n\tclean = x\n[core] pager = x\n[include]\npath = x'
    )
    craft(new, ("memory/.git/config", config), ("memory/a.sh", "", {"mode": 0o6777}))
    new.restore()
    assert new.read(".git/config") == "[core]\n\tfilemode = true\n"
    assert not (new.memory / "a.sh").stat().st_mode & 0o7022


def test_a_backup_of_a_later_format_asks_for_an_upgrade(new):
    craft(new, format=2)
    assert "Upgrade repaso" in new.restore(status=1)["error"]
