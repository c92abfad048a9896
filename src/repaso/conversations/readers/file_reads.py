"""Works out which Markdown files a tool call or a shell command reads. When in doubt, it names none.

Reads serve only to tell which notes are in use, so those of other files are not archived.
"""

import os
import re
import shlex
from collections.abc import Iterator
from pathlib import Path

from repaso.conversations.text import clean_path

# Each program that shows a file, with those of its options that take a value.
VIEWERS = {
    "bat": {"-r", "--line-range", "-l", "--language", "--style"},
    "cat": set(),
    "get-content": {"-TotalCount", "-Tail", "-Head", "-First", "-Last", "-Encoding"},
    "head": {"-n", "-c", "--lines", "--bytes"},
    "less": set(),
    "more": set(),
    "nl": {"-b", "-w", "-s", "-v", "-n", "-i"},
    "sed": {"-e", "-f", "--expression"},
    "tail": {"-n", "-c", "--lines", "--bytes"},
}
MENTIONS_VIEWER = re.compile(r"(?:bat|cat|[Gg]et-[Cc]ontent|head|less|more|nl|sed|tail) ")
# Not shlex, which goes a character at a time, in Python.
WORD = re.compile(r"""(?:\d|&)?[<>]+&?|[|&;\n()]|#.*|(?:[^\s|&;()<>'"\\]++|'[^']*+'|"(?:[^"\\]++|\\.)*+"|\\.)++""")
QUOTING = re.compile(r"""'([^']*)'|"([^"]*)"|\\(.)""")
HEREDOC = re.compile(r"""<<-?\s*['"]?(\w+)['"]?([^\n]*).*?(?:\n\s*\1$|\Z)""", re.DOTALL | re.MULTILINE)
HOME = re.compile(r"^(?:~|\$HOME|\$\{HOME\})(?=/|$)")
WINDOWS_ROOT = re.compile(r"[A-Za-z]:[\\/]")
IN_PLACE = re.compile(r"-[a-zA-Z]*i|--in-place")
DEVICE = re.compile(r"/dev/(?!shm/)")  # That folder holds ordinary files.
UNEXPANDED = re.compile(r"[$`*?{]")
SEPARATORS = frozenset("|&;\n()")
# What the agents call their tools and those tools' arguments, in lower case.
READ_TOOLS = frozenset({"read", "read_file", "readfile", "view_file", "memory_get"})
SHELL_TOOLS = frozenset({"bash", "exec", "shell", "run_command", "run_shell_command"})
PATH = ("path", "file_path", "filepath", "absolute_path", "absolutepath", "target_file")
COMMAND = ("command", "commandline")
FOLDER = ("workdir", "cwd", "working_directory", "dir_path")


def tool_reads(tool: str, arguments: object, folder: str | None) -> list[str]:
    if not isinstance(arguments, dict):
        return []
    tool, given = tool.lower(), {str(name).lower(): value for name, value in arguments.items()}

    def argument(names: tuple[str, ...]) -> str:
        return next((value for name in names if isinstance(value := given.get(name), str)), "")

    if tool in SHELL_TOOLS:
        return shell_reads(argument(COMMAND), resolve(argument(FOLDER), folder) if argument(FOLDER) else folder)
    if tool == "read_many_files" and isinstance(names := given.get("include"), list):
        return [path for name in map(str, names) if not UNEXPANDED.search(name) for path in absolute(name, folder)]
    return absolute(argument(PATH), folder) if tool in READ_TOOLS else []


def absolute(path: str | None, folder: str | None) -> list[str]:
    """The path, redacted; or nothing if it is no Markdown file, or there is no telling where it is."""
    resolved = resolve(path, folder) if path and path.lower().endswith(".md") else None
    return [clean_path(resolved)] if resolved else []


def shell_reads(command: str | list[str], folder: str | None) -> list[str]:
    if isinstance(command, list):
        in_shell = len(command) >= 3 and command[-2] in ("-c", "-lc", "-Command")
        command = command[-1] if in_shell else shlex.join(command)
    if ".md" not in command.lower() or not MENTIONS_VIEWER.search(command):
        return []
    paths: list[str] = []
    for program, *words in _simple_commands(command):
        name = program.rpartition("/")[2].lower()
        arguments = [_unquoted(word) for word in words] if name == "cd" or name in VIEWERS else []
        if name == "cd":
            folder = resolve(arguments[-1], folder) if arguments and arguments != ["-"] else None
        elif name in VIEWERS:
            paths += [path for operand in _operands(name, arguments) for path in absolute(operand, folder)]
    return [path for path in dict.fromkeys(paths) if not UNEXPANDED.search(path) and not DEVICE.match(path)]


def resolve(path: str, folder: str | None) -> str | None:
    if path.startswith(("~", "$")):
        path = HOME.sub(lambda _: str(Path.home()), path)
    if WINDOWS_ROOT.match(path):
        return path
    if path.startswith("/"):
        return os.path.normpath(path)
    return os.path.normpath(f"{folder.rstrip('/')}/{path}") if folder else None


def _simple_commands(script: str) -> Iterator[list[str]]:
    """The words of each command, without its redirected output."""
    words: list[str] = []
    found = iter(WORD.findall(HEREDOC.sub(r"\2", script) if "<<" in script else script))
    for word in found:
        if word in SEPARATORS:
            if words:
                yield words
            words = []
        elif word[-1] in ">&" and word.lstrip("0123456789&")[:1] in "<>":
            next(found, None)
        elif word != "<" and word[0] != "#" and (words or ("=" not in word and word not in ("do", "then", "sudo"))):
            words.append(word)
    if words:
        yield words


def _unquoted(word: str) -> str:
    is_quoted = "'" in word or '"' in word or "\\" in word
    return "".join(filter(None, QUOTING.split(word))) if is_quoted else word


def _operands(viewer: str, arguments: list[str]) -> list[str]:
    operands, rest = [], iter(arguments)
    for argument in rest:
        if argument in VIEWERS[viewer]:
            next(rest, None)
        elif not argument.startswith("-"):
            operands.append(argument)
    if viewer != "sed":
        return operands
    if any(map(IN_PLACE.match, arguments)):
        return []
    return operands if VIEWERS["sed"].intersection(arguments) else operands[1:]
