"""Tells by a path alone whether a file holds conversations. Agents keep much else beside them."""

import os
import re

SUFFIXES = (".jsonl", ".jsonl.zst", ".ndjson", ".json", ".zip")
# A database is only ever picked by its name: merely opening repaso's own would drop the locks on it.
_OWN_NAMES = re.compile(r"/(?:openclaw-agent\.sqlite|opencode[^/]*\.db|[^/]*\.jsonl\.reset\.[^/]*)$")
# Indexes, traces and copies, some of which would pass for a conversation.
_SIDE_FILES = (".meta.json", "/sessions-index.json", ".trajectory.jsonl", ".trajectory-path.json")
_COPY = re.compile(r"\.checkpoint\.[^/]*\.jsonl$|/subagents/workflows/.*/journal\.jsonl$")
_SIDE_FOLDERS = (
    "/.git",
    "/.system_generated/logs/chunks",
    "/.system_generated/subagents",
    "/agent/codex-home",
    "/sessions/cold",
)
# OpenCode's old store, which is read by way of its sessions.
_OF_A_SESSION = ("/storage/message", "/storage/part", "/storage/project", "/storage/session_diff", "/storage/todo")
_BYSTANDERS = ("/history.jsonl", "/logs.json", "/projects.json", "/sessions.json", ".zip")


def is_transcript(path: str, suffixes: tuple[str, ...]) -> bool:
    if path.lower().endswith(suffixes):
        return not path.endswith(_SIDE_FILES) and not _COPY.search(path)
    return bool(_OWN_NAMES.search(path)) or (path.endswith(".txt") and "/agent-transcripts/" in path)


def may_hold_transcripts(folder: str) -> bool:
    if folder.endswith(_OF_A_SESSION):
        return not os.path.isdir(f"{folder.rpartition('/')[0]}/session")  # noqa: PTH112 (Path's raises if denied)
    return not folder.endswith(_SIDE_FOLDERS)


def is_bystander(path: str) -> bool:
    """Whether a file in no known format is to be expected there. A plain file may have any of these names."""
    folder, _, name = path.rpartition("/")
    exported = ("conversations.json", "conversations-000.json")
    in_export = not name.startswith("conversations") and any(os.path.lexists(f"{folder}/{one}") for one in exported)
    return path.lower().endswith(_BYSTANDERS) or (in_export and name.endswith(".json"))


def fuller_twin(path: str) -> str | None:
    """The file that is read instead, if it exists."""
    if path.endswith(".zst"):
        return path[:-4]  # While Codex compresses a file both forms exist, and the plain one is the whole one.
    if path.endswith("/.system_generated/logs/transcript.jsonl"):
        return f"{path[:-6]}_full.jsonl"
    return None


def companion(path: str) -> str | None:
    """Where a conversation can grow while its own file stays as it is."""
    if path.endswith((".jsonl", ".zst")):
        return None
    storage, found, session = path.rpartition("/storage/session/")
    if found:
        return f"{storage}/storage/message/{session.rpartition('/')[2].removesuffix('.json')}"
    return None if path.endswith(".json") else f"{path}-wal"
