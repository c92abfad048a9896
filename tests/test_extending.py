"""docs/architecture.md, followed on a copy of the source: one file and one line for each thing that can be added."""

import json
import re
import shutil
import subprocess
import sys
from datetime import UTC, datetime
from pathlib import Path

ROOT = Path(__file__).parents[1]

READER = """
from repaso.conversations.intake import Place
from repaso.conversations.readers.json_files import values
from repaso.conversations.readers.records import read_whole

def recognises(path, record):
    return "acme" in record

def read(path, bookmark, intake):
    def take(said):
        intake.say(Place(path.stem, None, said["at"]), said["acme"], "human", said["acme"])
    return read_whole(values(path), take, intake)
"""
LAYOUT = """
from repaso.memory.layout import Role
from repaso.memory.layouts.base import Layout

class Acme(Layout):
    name, title = "acme", "Acme's notes"

    @classmethod
    def recognises(cls, root):
        return (root / "acme.ini").exists()

    def _role(self, folders, file):
        return Role.NOTE

LAYOUT = Acme
"""
BACKEND = """
from repaso.backends import BACKENDS
from repaso.models.backend import Answer, Offer
from repaso.models.rules import Rules

class Acme(Rules):
    name = "acme"
    traits = BACKENDS[name]

    def answer(self, request):
        return super().answer(request) if request.task in ("reflect", "daily") else Answer('{"verdicts": []}')

def make(settings):
    return Acme()

def offer(settings):
    return Offer(Acme.name, "an Acme model", "Excerpts go to Acme.", at_hand=False)
"""
CHECK = """
def does_not_shout(case):
    if case.item.proposed.isupper():
        raise Refusal("It shouts.")

"""


def extend(package):
    lines = dict(re.findall(r"(?m)^([A-Z]+) {2,}(.+)", (ROOT / "docs/architecture.md").read_text()))
    for table, listed_in, file, code in (
        ("READERS", "conversations/readers/__init__.py", "conversations/readers/acme.py", READER),
        ("LAYOUTS", "memory/layouts/__init__.py", "memory/layouts/acme.py", LAYOUT),
        ("BACKENDS", "backends.py", "models/acme.py", BACKEND),
        ("CHECKS", "proposals/checks.py", None, CHECK),
    ):
        text = (package / listed_in).read_text()
        opening = re.search(rf"(?m)^{table}\b.* = [(\[{{]", text)
        above = "" if file else code
        added = f"{above}{opening[0]}\n    {lines[table]}"
        (package / listed_in).write_text(text.replace(opening[0], added))
        if file:
            (package / file).write_text(code)


def test_a_reader_a_layout_a_backend_and_a_check_are_each_one_file_and_one_line(tmp_path, home):
    shutil.copytree(ROOT / "src/repaso", tmp_path / "src/repaso")
    (tmp_path / "prompts").symlink_to(ROOT / "prompts")
    extend(tmp_path / "src/repaso")

    def repaso(*arguments):
        done = subprocess.run(
            [sys.executable, "-m", "repaso", *arguments], cwd=tmp_path / "src", capture_output=True, text=True
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    repaso("init", "--yes", "--backend", "acme", "--connect", "none", "--no-service")
    assert "Acme's model" in repaso("status")

    (notes := home / "notes").mkdir()
    (notes / "acme.ini").touch()
    (notes / "bread.md").write_text("The sourdough rests overnight.\n")
    assert "Acme's notes" in repaso("adopt", str(notes))
    assert "bread.md" in repaso("search", "sourdough")

    (sessions := home / ".acme/sessions").mkdir(parents=True)
    said = {"acme": "Remember that THE OVEN RUNS HOT.", "at": datetime.now(UTC).isoformat()}
    (sessions / "one.jsonl").write_text(json.dumps(said) + "\n")
    assert "It shouts." in repaso("run", "daily", "--json")
