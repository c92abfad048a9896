"""Which files a call by Codex reads, and whether it worked. Codex has no tool for reading: it uses the shell."""

import re
from urllib.parse import unquote

import msgspec
from msgspec import Struct

from repaso.conversations.readers.codex_records import Item
from repaso.conversations.readers.file_reads import absolute, resolve, shell_reads

SHELLS = ("exec_command", "shell", "shell_command", "container.exec")
IN_SCRIPT = re.compile(r'exec_command\(\{\s*"?cmd"?:\s*("(?:[^"\\]|\\.)*+")(?:,\s*"?workdir"?:\s*("[^"]*"))?')
EXIT_CODE = re.compile(r"^(?:Process exited with code|Exit code:) (-?\d+)", re.MULTILINE)
NEVER_RAN = re.compile(r"(?:exec\w*|execution|script)?[ :]*(?:command )?(?:failed|error|rejected|aborted)", re.I)


class Arguments(Struct):
    cmd: str | list[str] = ""
    command: str | list[str] = ""
    workdir: str | None = None
    working_directory: str | None = None
    file_path: str | None = None


def files_asked_for(call: Item, folder: str | None) -> list[str]:
    try:
        asked = _arguments(call)
    except msgspec.DecodeError:
        return []  # The model wrote them, and Codex could not run them either.
    paths = []
    for given in asked:
        where = resolve(given.workdir or given.working_directory or ".", folder)
        paths += absolute(given.file_path, where) or shell_reads(given.cmd or given.command, where)
    return paths


def files_reported(ended: Item, folder: str | None) -> list[str]:
    """From Codex's own account of a command that has ended."""
    if ended.cwd:
        folder = unquote(ended.cwd[7:]) if ended.cwd.startswith("file://") else ended.cwd
    parsed = [path for part in ended.parsed_cmd or [] if part.type == "read" for path in absolute(part.path, folder)]
    return shell_reads(ended.command or "", folder) or parsed


def worked(result: Item) -> bool | None:
    """None while the command is still running."""
    output = msgspec.json.decode(result.output)
    if isinstance(output, list):
        output = output[0] if output else ""
    if isinstance(output, dict):
        output = output.get("text") or output.get("content")
    text = str(output)
    if text.startswith('{"output"'):
        return not re.search(r'"exit_code": ?-?[1-9]', text[-200:])
    # What follows the header is the file, which may say anything.
    header = text.partition("\nOutput:")[0]
    if code := EXIT_CODE.search(header):
        return code[1] == "0"
    return None if "\nProcess running" in header else not NEVER_RAN.match(header)


def _arguments(call: Item) -> list[Arguments]:
    if call.type == "local_shell_call":
        return [msgspec.convert(call.action, Arguments)]
    if call.type == "custom_tool_call" and call.name == "exec":
        found = IN_SCRIPT.findall(msgspec.json.decode(call.input, type=str))
        return [Arguments(msgspec.json.decode(cmd), workdir=msgspec.json.decode(at or "null")) for cmd, at in found]
    if call.name in (*SHELLS, "read_file") and isinstance(call.arguments, str):
        return [msgspec.json.decode(call.arguments, type=Arguments)]
    return []
