"""One made-up conversation, saved in every format as its agent would, with the clutter that it saves beside it.

Each writer takes the turns and the project's folder, and gives the files by their place in the home folder. The first
is the conversation's own. Nothing marked CLUTTER was said by anyone, and only notes.md was read with success.
"""

import io
import json
import re
import sqlite3
import zipfile
from collections.abc import Callable
from contextlib import closing
from datetime import datetime
from typing import NamedTuple

import zstandard
from conversations import transcripts
from conversations.transcripts import at, uuid

OPENCLAW_DB = ".openclaw/agents/main/agent/openclaw-agent.sqlite"
OPENCODE_DB = ".local/share/opencode/opencode.db"
GEMINI = ".gemini/tmp/bakery/chats/session-one.jsonl"
OPENCLAW_SCHEMA = """
    CREATE TABLE transcript_events (session_id, seq, event_json, event_zstd, PRIMARY KEY (session_id, seq));
    CREATE TABLE session_windows (session_id, session_key, chat_type, spawned_by);
    CREATE TABLE session_nodes (session_key, created_via);
    CREATE TABLE transcript_rewrite_watermarks (session_id, generation);
    CREATE TABLE session_transcript_archives (session_id, session_key, reason, archive_blob);
    CREATE TABLE session_transcript_cold_archives (session_id, archive_name, archive_blob);
    CREATE TABLE auth_profile_store (secret); INSERT INTO auth_profile_store VALUES ('CLUTTER');
"""
OPENCODE_SCHEMA = """
    CREATE TABLE session (id PRIMARY KEY, parent_id, directory, permission, revert, time_created);
    CREATE TABLE message (id PRIMARY KEY, session_id, time_created, time_updated, data);
    CREATE TABLE part (id PRIMARY KEY, message_id, session_id, data);
    CREATE TABLE session_v2 (id PRIMARY KEY, parent_id, directory, time_created);
    CREATE TABLE session_message (id PRIMARY KEY, session_id, type, seq, time_created, time_updated, data);
    CREATE TABLE credential (secret); INSERT INTO credential VALUES ('CLUTTER');
"""


def encode(value):
    """Every JSON value that is saved passes through here, so that a test can spoil one."""
    return json.dumps(value)


def jsonl(records):
    return "".join(encode(record) + "\n" for record in records).encode()


def seconds(n):
    return datetime.fromisoformat(at(n)).timestamp()


def numbered(turns):
    """A turn begins on the minute."""
    return [(60 * number, prompt, reply) for number, (prompt, reply) in enumerate(turns, 1)]


def insert(db, **tables):
    for table, rows in tables.items():
        for row in rows:
            db.execute(f"INSERT OR REPLACE INTO {table} VALUES ({', '.join('?' * len(row))})", row)


def database(schema, **tables):
    with closing(sqlite3.connect(":memory:", isolation_level=None)) as db:
        db.executescript(f"PRAGMA page_size = 512; {schema}")
        insert(db, **tables)
        return db.serialize()


def zipped(members, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for name, text in members.items():
            archive.writestr(zipfile.ZipInfo(name), text, method)
    return content.getvalue()


def claude_code(turns, project):
    t, records = transcripts, []
    for n, prompt, reply in numbered(turns):
        records += [
            t.user(n, prompt),
            t.user(n + 1, "CLUTTER", isMeta=True),
            t.call(n + 2, "Read", {"file_path": "notes.md"}),
            t.result(n + 3, n + 2, "CLUTTER"),
            t.assistant(n + 4, reply),
        ]
    return {t.CLAUDE: jsonl(record | {"cwd": project} for record in records)}


def codex(turns, project):
    t = transcripts
    records = [t.meta(cwd=project), t.envelope(1, "response_item", t.sent("user", "<environment_context>CLUTTER"))]
    for n, prompt, reply in numbered(turns):
        records += [*t.turn(n, prompt, reply, uuid(n), paginated=True), *t.shell(n + 5, "cat notes.md")]
    return {t.CODEX: jsonl(records)}


def entry(n, role, content, parent=None, **more):
    """Of pi and OpenClaw."""
    links = {"id": f"e{n}", "parentId": f"e{n - 1 if parent is None else parent}", "timestamp": at(n)}
    return {"type": "message", **links, "message": {"role": role, "content": content, **more}}


def header(id="one", project="/w/bakery", **more):
    return {"type": "session", "version": 3, "id": id, "timestamp": at(0), "cwd": project, **more}


def entries(turns, project, before=""):
    yield header(project=project)
    for n, prompt, reply in numbered(turns):
        calls = [{"type": "toolCall", "id": p, "name": "read", "arguments": {"path": p}} for p in ("notes.md", "no.md")]
        yield entry(n, "user", [{"type": "text", "text": before + prompt}], parent=n - 55)
        yield entry(n + 1, "assistant", [{"type": "thinking", "thinking": "CLUTTER"}, *calls])
        yield entry(n + 2, "toolResult", "CLUTTER", toolCallId="notes.md", isError=False)
        yield entry(n + 3, "toolResult", "CLUTTER", toolCallId="no.md", isError=True)
        yield entry(n + 4, "assistant", [{"type": "text", "text": reply}])
        yield {"type": "compaction", "id": f"e{n + 5}", "parentId": f"e{n + 4}", "summary": "CLUTTER"}


def pi(turns, project):
    skill = '<skill name="bake" location="/s">\nCLUTTER\n</skill>\n\n'
    return {".pi/agent/sessions/--bakery--/2026-03-02_one.jsonl": jsonl(entries(turns, project, skill))}


def openclaw_files(turns, project):
    content = jsonl(entries(turns, project, "System: [2026-03-02 10:00 UTC] CLUTTER\n\n[Mon 2026-03-02 10:00 UTC] "))
    folder, other = ".openclaw/agents/main/sessions", jsonl([header("two"), entry(1, "user", "CLUTTER")])
    copies = ("one.trajectory.jsonl", "one.checkpoint.1.jsonl", "two.jsonl.deleted.2026", "two.jsonl.bak")
    index = json.dumps({"agent:main:main": {"sessionId": "one"}}).encode()
    return {f"{folder}/one.jsonl": content, f"{folder}/sessions.json": index} | {f"{folder}/{c}": other for c in copies}


def events(session, records):
    """OpenClaw compresses some."""
    texts = enumerate(map(encode, records))
    return [(session, n, *((t, None) if n % 6 != 5 else (None, zstandard.compress(t.encode())))) for n, t in texts]


def openclaw_database(turns, project):
    windows = [("one", "agent:main:main", "direct", None), ("job", "agent:main:cron:1", None, None)]
    rows = events("one", entries(turns, project)) + events("job", [header("job"), entry(1, "user", "CLUTTER")])
    return {OPENCLAW_DB: database(OPENCLAW_SCHEMA, transcript_events=rows, session_windows=windows)}


def gemini_message(n, kind, text, **more):
    return {"id": f"g{n}", "timestamp": at(n), "type": kind, "content": [{"text": text}], **more}


def gemini_messages(turns):
    for n, prompt, reply in numbered(turns):
        call = {"id": f"c{n}", "name": "read_file", "args": {"file_path": "notes.md"}, "status": "success"}
        failed = call | {"args": {"file_path": "no.md"}, "status": "error"}
        yield gemini_message(n, "user", f"<hook_context>CLUTTER</hook_context>\n\n{prompt}")
        yield gemini_message(n + 1, "gemini", "", toolCalls=[call, failed])
        yield gemini_message(n + 2, "user", "") | {"content": [{"functionResponse": {"id": 1}}, {"text": "CLUTTER"}]}
        yield gemini_message(n + 3, "info", "CLUTTER")
        yield gemini_message(n + 4, "gemini", reply)


def gemini_log(turns, project):
    changes = (change for message in gemini_messages(turns) for change in (message, {"$set": {"a": 1}}, message))
    content = jsonl([{"sessionId": "one", "projectHash": "h", "kind": "main"}, *changes])
    return {
        GEMINI: content,
        ".gemini/tmp/bakery/.project_root": project.encode(),
        ".gemini/tmp/bakery/logs.json": b"[1]",
    }


def gemini_object(turns, project):
    content = encode({"sessionId": "one", "projectHash": "h", "messages": list(gemini_messages(turns))})
    return {
        GEMINI[:-1]: content.encode(),
        ".gemini/projects.json": json.dumps({"projects": {project: "bakery"}}).encode(),
    }


def step(n, kind, content=None, **more):
    source = "USER_EXPLICIT" if kind == "USER_INPUT" else "MODEL"
    content = f"<USER_REQUEST>\n{content}\n</USER_REQUEST>\n<NEW>CLUTTER</NEW>" if kind == "USER_INPUT" else content
    return {"step_index": n, "source": source, "type": kind, "created_at": at(n), "content": content, **more}


def antigravity_log(id, name="transcript_full"):
    return f".gemini/antigravity-cli/brain/{id}/.system_generated/logs/{name}.jsonl"


def antigravity(turns, project):
    steps = []
    for n, prompt, reply in numbered(turns):
        calls = [{"name": "view_file", "args": {"AbsolutePath": f"{project}/{name}"}} for name in ("no.md", "notes.md")]
        steps += [
            step(n, "USER_INPUT", prompt),
            step(n + 1, "PLANNER_RESPONSE", thinking="CLUTTER", tool_calls=calls),
            step(n + 2, "GENERIC", "CLUTTER", status="ERROR"),
            step(n + 3, "GENERIC", "CLUTTER", status="DONE"),
            step(n + 4, "PLANNER_RESPONSE", reply),
        ]
    recalled = json.dumps({"display": "Hi.", "workspace": project, "conversationId": "one"}).encode()
    shortened = json.dumps(step(1, "USER_INPUT", "CLUTTER")).encode()
    others = {antigravity_log("one", "transcript"): shortened, ".gemini/antigravity-cli/history.jsonl": recalled}
    return {antigravity_log("one"): jsonl(steps), **others}


def opencode_messages(turns):
    """Each as its id, its own fields and its parts."""
    for n, prompt, reply in numbered(turns):
        typed = [{"type": "text", "text": prompt}, {"type": "text", "text": "CLUTTER", "synthetic": True}]
        states = [{"status": s, "input": {"filePath": p}} for s, p in (("completed", "notes.md"), ("error", "no.md"))]
        calls = [{"type": "tool", "tool": "read", "callID": "c", "state": state} for state in states]
        answer = [{"type": "reasoning", "text": "CLUTTER"}, *calls, {"type": "text", "text": reply}]
        times = {"created": seconds(n + 1) * 1000, "completed": seconds(n + 2) * 1000}
        yield f"msg_{n:04}", {"role": "user", "time": {"created": seconds(n) * 1000}}, typed
        yield f"msg_{n + 1:04}", {"role": "assistant", "time": times}, answer


def opencode_rows(messages, session="one"):
    messages = [(f"{session}_{id}", own, parts) for id, own, parts in messages]
    return {
        "message": [
            (id, session, own["time"]["created"], max(own["time"].values()), encode(own)) for id, own, _ in messages
        ],
        "part": [(f"{id}_{n}", id, session, encode(p)) for id, _, parts in messages for n, p in enumerate(parts)],
    }


def opencode_database(turns, project):
    sessions, switched = [("one", None, project, None, None, 1)], [("s", "one", "model-switched", 1, 1, 1, "{}")]
    rows = opencode_rows(opencode_messages(turns))
    return {OPENCODE_DB: database(OPENCODE_SCHEMA, session=sessions, session_message=switched, **rows)}


def opencode_second_schema(turns, project):
    rows = [("s", "one", "synthetic", -1, 1, 1, encode({"text": "CLUTTER"}))]
    for seq, (id, own, parts) in enumerate(opencode_messages(turns)):
        content = [{{"tool": "name", "callID": "id"}.get(k, k): value for k, value in p.items()} for p in parts]
        data = {"text": parts[0]["text"]} if own["role"] == "user" else {"content": content}
        rows.append((id, "one", own["role"], seq, 1, 1, encode(data | {"time": own["time"]})))
    return {OPENCODE_DB: database(OPENCODE_SCHEMA, session_v2=[("one", None, project, 1)], session_message=rows)}


def opencode_tree(turns, project):
    files = {"session/p/one.json": {"id": "one", "directory": project, "time": {}}, "project/p.json": {"id": "p"}}
    for id, own, parts in opencode_messages(turns):
        files[f"message/one/{id}.json"] = own | {"id": id}
        files |= {f"part/{id}/{n}.json": part for n, part in enumerate(parts)}
    return {f".local/share/opencode/storage/{name}": encode(value).encode() for name, value in files.items()}


def opencode_export(turns, project):
    messages = [{"info": own | {"id": id}, "parts": parts} for id, own, parts in opencode_messages(turns)]
    return {"saved/one.json": encode({"info": {"id": "one", "directory": project}, "messages": messages}).encode()}


def cursor_record(role, *blocks):
    return {
        "role": role,
        "message": {"content": [{"type": "text", "text": b} if type(b) is str else b for b in blocks]},
    }


def cursor_prompt(n, text):
    return (
        f"<timestamp>Monday, Mar 2, 2026, 12:{n // 60:02} PM (UTC+2)</timestamp>\n<user_query>\n{text}\n</user_query>"
    )


def cursor_folder(project):
    return f".cursor/projects/{re.sub('[^A-Za-z0-9]+', '-', project).strip('-')}/agent-transcripts"


def cursor(turns, project):
    records, call = [], {"type": "tool_use", "name": "Shell", "input": {"command": "cat notes.md"}}
    for n, prompt, reply in numbered(turns):
        records += [
            cursor_record("user", "<user_info>CLUTTER</user_info>", cursor_prompt(n, prompt)),
            cursor_record("assistant", f"{reply}\n\n[REDACTED]", call),
            cursor_record("user", cursor_prompt(n, "Briefly inform the user about the task result. CLUTTER")),
            {"type": "turn_ended", "status": "success"},
        ]
    folder, child = cursor_folder(project), json.dumps(cursor_record("user", cursor_prompt(0, "CLUTTER"))).encode()
    return {f"{folder}/one/one.jsonl": jsonl(records), f"{folder}/one/subagents/child.jsonl": child}


def cursor_text(turns, project):
    tool = '[Tool result]\n{"role": "user", "message": {"content": "CLUTTER"}}\nuser:\nCLUTTER'
    text = "".join(f"user:\n{cursor_prompt(n, p)}\n\nassistant:\n{r}\n{tool}\n\n" for n, p, r in numbered(turns))
    return {f"{cursor_folder(project)}/one.txt": text.encode()}


def node(n, role, text, parent, kind="text", **more):
    message = {"author": {"role": role}, "create_time": seconds(n), "content": {"content_type": kind, "parts": [text]}}
    return {uuid(n): {"parent": uuid(parent), "message": message | more}}


def chatgpt_conversation(turns, id="one"):
    mapping, last = {uuid(0): {"parent": None}} | node(1, "user", "CLUTTER", 0, "user_editable_context"), 1
    for n, prompt, reply in numbered(turns):
        mapping |= node(n, "user", prompt, last) | node(n + 1, "assistant", "CLUTTER", n, recipient="bio")
        mapping |= node(n + 2, "assistant", "CLUTTER", n + 1) | node(n + 3, "assistant", reply, n + 1)
        last = n + 3
    return {"id": id, "current_node": uuid(last), "mapping": dict(reversed(mapping.items()))}


def claude_ai_conversation(turns, id="one"):
    def message(n, sender, text, *blocks):
        content, attachments = [*blocks, {"type": "text", "text": text}], [{"extracted_content": "CLUTTER"}]
        own = {"uuid": uuid(n), "sender": sender, "created_at": at(n)}
        return own | {"text": text, "content": content, "attachments": attachments}

    thought = {"type": "thinking", "thinking": "CLUTTER"}
    pairs = [(message(n, "human", p), message(n + 1, "assistant", r, thought)) for n, p, r in numbered(turns)]
    return {"uuid": id, "chat_messages": [message for pair in pairs for message in pair]}


def chatgpt_zip(turns, project):
    shards = {"conversations-000.json": "[]", "conversations-001.json": encode([chatgpt_conversation(turns)])}
    return {"saved/export.zip": zipped({"user.json": '{"id": "CLUTTER"}', **shards})}


def chatgpt_single(turns, project):
    return {"saved/one.json": encode(chatgpt_conversation(turns)).encode()}


def claude_ai_zip(turns, project):
    return {"saved/export.zip": zipped({"data/conversations.json": encode([claude_ai_conversation(turns)])})}


def claude_ai_unpacked(turns, project):
    content = encode([claude_ai_conversation(turns)]).encode()
    return {"saved/conversations.json": content, "saved/users.json": b'[{"uuid": "CLUTTER"}]'}


def plain(turns, project):
    roles = ("user", "assistant", "tool")
    said = [(n + k, roles[k], text) for n, *texts in numbered(turns) for k, text in enumerate([*texts, "CLUTTER"])]
    lines = (
        transcripts.plain(t, role=role, timestamp=at(n), conversation="one", project=project) for n, role, t in said
    )
    return {"saved/talk.jsonl": jsonl(lines)}


class Format(NamedTuple):
    agent: str
    files: Callable
    has_project: bool = True
    has_reads: bool = True
    is_log: bool = False  # grows at its end, and can be met at any byte


FORMATS = [
    Format("claude-code", claude_code, is_log=True),
    Format("codex", codex, is_log=True),
    Format("pi", pi, is_log=True),
    Format("openclaw", openclaw_files, is_log=True),
    Format("openclaw", openclaw_database),
    Format("gemini-cli", gemini_log, is_log=True),
    Format("gemini-cli", gemini_object),
    Format("antigravity", antigravity, is_log=True),
    Format("opencode", opencode_database),
    Format("opencode", opencode_second_schema),
    Format("opencode", opencode_tree),
    Format("opencode", opencode_export),
    Format("cursor", cursor, is_log=True),
    Format("cursor", cursor_text, has_reads=False),
    Format("chatgpt", chatgpt_zip, has_project=False, has_reads=False),
    Format("chatgpt", chatgpt_single, has_project=False, has_reads=False),
    Format("claude-ai", claude_ai_zip, has_project=False, has_reads=False),
    Format("claude-ai", claude_ai_unpacked, has_project=False, has_reads=False),
    Format("plain", plain, has_reads=False, is_log=True),
]
