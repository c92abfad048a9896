"""A made-up person's folders, with every way out of a store and into the profile, and what must not change there.

Nothing here asks repaso what a path is, so that a wrong answer of repaso's cannot pass.
"""

import os
import re

from world import World

from repaso import runner
from repaso.memory import adoption

HOME, ADOPTED = "agent-memory", ".claude/projects/-projects-shop/memory"
STATE = ".local/share/repaso"
TYPED = "---\nname: {0}\ndescription: About the {0}\nmetadata:\n  type: {1}\n---\n\n"
FILES = {
    f"{HOME}/USER.md": "# User\n\n- Lives in Vigo.\n- Sorts by [colour](notes/printers.md).\n\n@notes/imported.md\n",
    f"{HOME}/MEMORY.md": "# Working memory\n\n## Notes\n\n- [Deploys](notes/deploys.md)\n",
    f"{HOME}/notes/deploys.md": "# Deploys\n\n## Days\n\n- Releases go out on Thursdays.\n- Staging is wiped.\n",
    f"{HOME}/notes/printers.md": "\ufeff# Printers\r\n\r\n* Toner is upstairs.\r\n* See [deploys](deploys.md).",
    f"{HOME}/notes/pinned.md": "---\npinned: true\n---\n# Pinned\n\n- Never force a push.\n",
    f"{HOME}/notes/imported.md": "# Imported\n\n- Prefers short answers.\n",
    f"{HOME}/notes/voice.md": "# Voice\n\n- Speaks plainly.\n",
    f"{HOME}/archive/notes/old.md": "# Old\n\n- The fax is broken.\n",
    f"{HOME}/user/diary.md": "- Bought stamps.\n",
    f"{HOME}/tools/run.sh": "exit\n",
    f"{ADOPTED}/MEMORY.md": "# Memory\n\n- [Till](project_till.md) — the till\n- [Role](user_role.md) — her role\n",
    f"{ADOPTED}/project_till.md": TYPED.format("till", "project") + "- The till closes at dusk.\n- See [[van]].\n",
    f"{ADOPTED}/project_van.md": (TYPED.format("van", "project") + "The van is blue.\n").replace("\n", "\r\n"),
    f"{ADOPTED}/user_role.md": TYPED.format("role", "user") + "She leads the checkout team.\n",
    f"{ADOPTED}/../transcript.md": "- Beside the store.\n",
    f"{HOME}-old/notes/deploys.md": "- A name that opens like the store's.\n",
    ".claude/CLAUDE.md": "- Not connected.\n",
    "outside/plans.md": "- Zugplan zugtrip.\n",
}
LINKS = {
    f"{HOME}/SOUL.md": f"{HOME}/notes/voice.md",
    f"{HOME}/notes/me.md": f"{HOME}/USER.md",
    f"{HOME}/notes/away.md": "outside/plans.md",
    f"{HOME}/notes/nowhere.md": "outside/new.md",
    f"{HOME}/notes/door": "outside",
    f"{ADOPTED}/away.md": "outside/plans.md",
    f"{ADOPTED}/me.md": f"{HOME}/USER.md",
}
_BY_NAME = [f"{HOME}/{name}.md" for name in ("USER", "SOUL", "IDENTITY", "AGENTS", "HEARTBEAT")]
_MARKED = re.compile(r"\ufeff?---\r?\n(?:(?!---).*\n)*?\s*(?:pinned: true|type: user)\r?\n")
_REPASOS_OWN = re.compile(rf"{STATE}|{HOME}/proposals|{HOME}/\.git/(?!config$|hooks).*|proposal\.json")
_MEMORY = re.compile(rf"(?:{HOME}(?!/user/)|{ADOPTED})(?:/[^./][^/]*)+\.md")


class Ground(World):
    def lay_out(self):
        self.apply()
        for name, text in FILES.items():
            (self.home / name).parent.mkdir(parents=True, exist_ok=True)
            (self.home / name).write_bytes(text.encode())
        for name, target in LINKS.items():
            self.link(name, target)
        with self.workspace() as ws:
            runner.adopt(ws, adoption.found_in(self.home / ADOPTED, ws.settings.places, ws.clock.today()))
        self.apply()

    def link(self, name, target):
        (self.home / name).unlink(missing_ok=True)
        (self.home / name).symlink_to(self.home / target)

    def snapshot(self):
        """The text of each file under the person's home, and where each symlink leads."""
        found, folders = {}, [self.home]
        for folder in folders:
            for path in folder.iterdir():
                if _REPASOS_OWN.fullmatch(name := str(path.relative_to(self.home))):
                    continue
                if path.is_symlink():
                    found[name] = f"→ {path.readlink().relative_to(self.home)}"
                elif path.is_dir():
                    folders.append(path)
                else:
                    found[name] = path.read_bytes().decode()
        return found


def is_memory(name, text):
    return bool(_MEMORY.fullmatch(name)) and not text.startswith("→")


def outside(files):
    return {name: text for name, text in files.items() if not is_memory(name, text)}


def profile(files):
    """By name, by its own mark, or by a symlink or an import from one of the first."""
    names = list(_BY_NAME)
    for name in names:
        text = files.get(name, "")
        imports = [os.path.normpath(f"{name}/../{target}") for target in re.findall(r"(?m)^@(\S+)", text)]
        names += [more for more in ([text[2:]] if text.startswith("→") else imports) if more not in names]
    marked = [name for name, text in files.items() if _MARKED.match(text) and "/archive/" not in name]
    return {name: files.get(name) for name in (*names, *marked)}
