"""Finds a person's explicit standing statements: "remember that…", "from now on…", and the same in Spanish.

No model checks what is found here, so a doubtful sentence is passed over.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from repaso.models.sentences import Sentence, own_sentences
from repaso.models.triggers import Kind, find_trigger
from repaso.words import all_words, content_words, fold

LONGEST = 500  # characters; more than this is a paste, not a statement

_EMPTY_VERBS = frozenset(["haz", "hazlo", "way", "ok", "okay", "thanks", "favor", "gracias"])
_COMMAND_NAMES = """
ansible apt asdf awk aws bash black brew bun bundle cargo cat clang cmake composer conda cron curl deno dig direnv
docker dotnet emacs eslint ffmpeg find flake gcloud git go gradle grep gunicorn helm java jest just kubectl less main
make mamba master maven mise mypy mysql nano nginx nix node nox numpy nvim openssl pandas perl pip pipenv pipx podman
poetry postgres prettier pyenv pylint pyright pytest python rake redis repaso rsync ruby ruff rustc rustup sed sqlite
sudo systemctl systemd tar terraform tmux tox uv uvicorn uvx vim vite vitest webpack wget xargs yarn zig
"""
_COMMANDS = frozenset(_COMMAND_NAMES.split())
_ENGLISH_NOT_COMMAND = re.compile(r"(?:make|go|find|just) (?:sure|the|an?|it|every|each|with|to|use|do)\b")


@dataclass(frozen=True)
class Statement:
    kind: Kind
    text: str  # the person's words without the trigger, on one line
    quote: str  # exactly as in the message


def find_statements(message: str) -> list[Statement]:
    return [statement for sentence in own_sentences(message) for statement in _statements(sentence)]


def _statements(sentence: Sentence) -> Iterator[Statement]:
    # Matching is on the masked text, where a trigger inside quotation marks or code cannot be seen.
    masked = sentence.masked
    if len(masked) > LONGEST or not (found := find_trigger(masked)):
        return
    kind, match = found
    body = sentence.text[match.start("body") : match.end("body")]
    if sentence.items and not all_words(body):
        for item in sentence.items:
            if _says_something(item.text) and len(item.text) <= LONGEST and "?" not in item.masked:
                yield Statement(kind, _tidy(item.text), sentence.through(item))
    elif sentence.items:
        listed = "; ".join(item.text.rstrip(".,;") for item in sentence.items)
        if len(listed) <= LONGEST:
            yield Statement(kind, _tidy(f"{body.rstrip(':')}: {listed}"), sentence.through(sentence.items[-1]))
    elif _says_something(body) and not masked.endswith(":"):
        yield Statement(kind, _tidy(body), sentence.text)


def _says_something(body: str) -> bool:
    return len(all_words(body)) > 1 and bool(set(content_words(body)) - _EMPTY_VERBS)


def _tidy(body: str) -> str:
    text = " ".join(body.split())
    # The closing mark only: the dot of "git add ." and those of "./..." belong to the command.
    text = re.sub(r"(?<=[^\s./])(?:[.!,;]|!+|\.\.\.|…)$", "", text)
    if _opens_with_plain_word(text):
        text = text[0].upper() + text[1:]
    return text if text.endswith((".", '."', ".”")) else f"{text}."


def _opens_with_plain_word(text: str) -> bool:
    """Not a command, a path or a name like iOS, which a capital would make wrong."""
    first = re.match(r"[^\W\d_]+(?:['’]\w+)?(?=[,:]?\s(?!-))", text)
    if first is None or not first[0].islower() or not re.search("[aeiouy]", fold(first[0])):
        return False
    return first[0] not in _COMMANDS or bool(_ENGLISH_NOT_COMMAND.match(text))
