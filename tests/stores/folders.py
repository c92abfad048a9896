"""Small made-up folders in each layout, and a way to adopt one."""

from world import files_in, git, put, text_of

from repaso import runner
from repaso.memory import adoption
from repaso.memory.layouts.claude_code import folder_name

NESTED = "---\nname: {name}\ndescription: {about}\nmetadata:\n  type: {type}\n---\n\n{body}\n"
CLAUDE = {
    "MEMORY.md": "# Memory\n\n- [Release day](project_releases.md) — when releases go out\n"
    "- [Staging](reference_staging.md) — where staging is; see [[release-day]]\n- [Ana](user_role.md) — who she is\n",
    "project_releases.md": NESTED.format(
        name="release-day", about="When the shop ships", type="project", body="- Shop releases go out on Thursdays."
    ),
    "reference_staging.md": NESTED.format(
        name="staging", about="The staging box", type="reference", body="Staging listens on port 8443. [[release-day]]"
    ),
    "user_role.md": NESTED.format(name="role", about="Her role", type="user", body="She leads the checkout team."),
}
OPENCLAW = {
    "AGENTS.md": "# AGENTS.md\n\n## Tools\n\n- Prefer ripgrep.\n",
    "SOUL.md": "# SOUL.md\n\nBe brief.\n",
    "USER.md": "# USER.md\n\n<!-- observed: 2025-11-02 | status: active -->\n- Answer in metric units.\n"
    "- Lives in Vigo.\n",
    "MEMORY.md": "# MEMORY.md\n\n## Home\n\n- The boiler is serviced in March. <!-- importance: 6 -->\n\n"
    "<!-- openclaw:dreaming:deep:start -->\n- The cat is called Miso.\n<!-- openclaw:dreaming:deep:end -->\n\n"
    "## Promoted From Short-Term Memory (2025-12-01)\n\n"
    "<!-- openclaw-memory-promotion:a1 -->\n- Bins go out on Monday.\n",
    "DREAMS.md": "# Dreams\n\n- The person may love sailing.\n",
    "memory/2025-12-01.md": "# 2025-12-01\n\n- Booked the dentist.\n",
    "memory/garden.md": "# Garden\n\n- The tomatoes are watered every evening.\n",
}
COUNTED = "---\nlast_accessed: 2025-01-02\naccess_count: 1\ncreated: 2025-01-02\n---\n\n"
BUDDY = {
    "AGENTS.md": "# Buddy\n\n## Active context\n\n### Right now\n\n- Moving house.\n\n### Files\n\n"
    "## Where to find things\n\n- [Concepts](agent_brain/concepts/) — lessons.\n\n"
    "## Skills\n\n- [tidy-inbox](agent_brain/skills/tidy-inbox.md) — Sorts the inbox.\n\n## Rules\n\n1. Ask first.\n",
    "agent_brain/identity/USER.md": "# User profile\n\n## About\n\n- Name: Ana\n",
    "agent_brain/identity/SOUL.md": "# Soul\n\nCalm.\n",
    "agent_brain/observations.md": "# System observations\n\n## Concept candidates\n\n## Resolved\n",
    "agent_brain/concepts/sourdough.md": COUNTED + "# Sourdough\n\n- The starter is fed on Saturdays.\n",
    "agent_brain/skills/tidy-inbox.md": COUNTED.replace("2025-01-02", "YYYY-MM-DD") + "# Tidy inbox\n\n1. Sort it.\n",
    "logs/index.md": "# Sessions index\n",
    "user/inbox.md": "- Buy stamps.\n",
}
CODEX = {
    "memory_summary.md": "v1\n\n## User preferences\n\n- Prefers long answers.\n",
    "MEMORY.md": "# Task Group: builds\nscope: any\n\n## Reusable knowledge\n\n- Images are built with Podman.\n",
    "raw_memories.md": "raw\n",
}
VAULT = {
    ".obsidian/app.json": "{}",
    "index.md": "# Index\n\n## Places (2)\n- [Kyoto](places/Kyoto.md)\n- [Porto](places/Porto.md)\n\n## People (0)\n",
    "places/Kyoto.md": '---\nnear:\n  - "[[Porto]]"\n---\nThe temple opens at nine.',
    "places/Porto.md": "The tram is number 1.\n",
    "Templates/Trip.md": "---\ndate: {{date}}\n---\nWhere to?\n",
}


class Folder:
    def __init__(self, root, files, world):
        self.root, self._world = root, world
        for name, text in files.items():
            self.write(name, text)

    def __truediv__(self, name):
        return str(self.root / name)

    def read(self, name):
        return text_of(self.root / name)

    def write(self, name, text):
        put(self.root / name, text)

    def files(self):
        return files_in(self.root, but=(".git",))

    def git(self, *arguments):
        return git(self.root, *arguments)

    def in_git(self):
        for command in (["init", "-q"], ["add", "-A"], ["commit", "-qm", "Start"]):
            self.git(*command)
        return self

    def adopted(self):
        with self._world.workspace() as ws:
            stores = adoption.found_in(self.root, ws.settings.places, ws.clock.today())
            runner.adopt(ws, stores)
        self.layout = stores[0].layout
        return self


def made_up(world, kind, place=""):
    """Makes one of the folders above, by default where its owner would."""
    kinds = {
        "claude-code": (f".claude/projects/{folder_name('/projects/shop')}/memory", CLAUDE),
        "openclaw": (".openclaw/workspace", OPENCLAW),
        "buddy": ("buddy", BUDDY),
        "codex": (".codex/memories", CODEX),
        "plain": ("vault", VAULT),
    }
    return Folder(world.home / (place or kinds[kind][0]), kinds[kind][1], world)
