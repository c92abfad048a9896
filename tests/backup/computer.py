import io
import json
import os
import sys
import tarfile
from contextlib import redirect_stderr, redirect_stdout
from functools import lru_cache
from types import SimpleNamespace

import pyrage
import pytest
import typer
from world import World, put

from repaso.cli import entry, terminal

built_once = lru_cache(maxsize=8)(typer.main.get_command)


class Computer(World):
    """Runs the real command in this process, under its own home."""

    identity = pyrage.x25519.Identity.generate()

    def __init__(self, home, key):
        super().__init__(home)
        home.mkdir(parents=True, exist_ok=True)
        self.key, self.state, self.file = key, home / ".local/share/repaso", key.with_name("backup.age")

    def __call__(self, *arguments, status=0):
        os.environ["HOME"], out = str(self.home), io.TextIOWrapper(io.BytesIO(), "utf-8", write_through=True)
        err = io.TextIOWrapper(io.BytesIO(), "utf-8", write_through=True)
        terminal.console.cache_clear()
        with pytest.MonkeyPatch.context() as patch, redirect_stdout(out), redirect_stderr(err):
            patch.setattr(typer.main, "get_command", built_once)
            patch.setattr(sys, "argv", ["repaso", *map(str, arguments)])
            patch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO()))
            with pytest.raises(SystemExit) as ended:
                entry.run_command()
        done = SimpleNamespace(out=out.buffer.getvalue().decode(), err=err.buffer.getvalue().decode())
        assert ended.value.code == status, done.out + done.err
        return done

    def json(self, *arguments, **options):
        return json.loads(self(*arguments, "--json", **options).out)

    def back_up(self):
        return self.json("backup", self.file, "--replace", "--recipient", self.identity.to_public())

    def restore(self, *options, status=0):
        return self.json("restore", self.file, "--identity", self.key, *options, status=status)

    def archive(self):
        return tarfile.open(fileobj=io.BytesIO(pyrage.decrypt(self.file.read_bytes(), [self.identity])))

    def archived(self):
        with self.archive() as tar:
            return {member.name: tar.extractfile(member).read() for member in tar if member.isreg()}

    def put(self, path, content):
        return put(self.home / path, content if isinstance(content, str) else json.dumps(content))

    def talk(self, words, project="shop", day=5):
        """As Claude Code saves it."""
        self._said += 1
        folder, session = f"{self.home}/{project}", f"{self._said:08}-1111-2222-3333-{day:012}"
        row = {"type": "user", "uuid": session, "sessionId": session, "cwd": folder, "parentUuid": None}
        row |= {"timestamp": f"2026-01-{day:02}T08:00:00Z", "message": {"role": "user", "content": words}}
        return self.put(f".claude/projects/{dashed(folder)}/{session}.jsonl", json.dumps(row) + "\n")

    def learn(self, day=5):
        return self.json("run", "weekly", "--as-of", f"2026-01-{day:02}T20:00")

    def everything(self):
        paths = (path for path in self.home.rglob("*") if path.suffix != ".lock" and path.name[-4:] not in LOGS)
        return {path: path.is_file() and path.read_bytes() for path in paths}


LOGS = ("-shm", "-wal")


def dashed(path):
    return "".join(letter if letter.isascii() and letter.isalnum() else "-" for letter in str(path))
