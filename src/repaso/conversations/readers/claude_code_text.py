"""Picks the person's own words out of what Claude Code saves under the role `user`."""

import re

from msgspec import Struct

# Only at the start of a block: people quote these when they talk about them.
INJECTED = (
    "<bash-input>",
    "<bash-stdout>",
    "<bash-stderr>",
    "<local-command-",
    "<task-notification>",
    "<session-start-hook>",
    "<user-prompt-submit-hook>",
    "<tick>",
    "<goal>",
    "<teammate-message",
    "<cross-session-message",
    "<agent-message",
    "<channel source=",
    "<<autonomous-loop",
    "[Request interrupted by user",
    "Another Claude session sent",
    "Caveat: The messages below",
    "Implement the following plan:",
    "Stop hook feedback:",
    "This session is being continued",
)
COMMAND = ("<command-name>", "<command-message>")
LEADING_CONTEXT = re.compile(r"(?:\s*<(ide_\w+|system-reminder)>.*?(?:</\1>|\Z))*\s*", re.DOTALL)
# The whole opening, word for word: a file or a page can hold "the user said:" too.
REFUSAL = re.compile(
    r"The user doesn't want to (?:proceed with this tool use|take this action right now)\."
    r"[^\n]{0,200}?(?:the user said|the following reason for the rejection):"
)


class Option(Struct):
    label: str = ""


class Question(Struct):
    question: str = ""
    options: list[Option] = []
    multiSelect: bool = False


class Answers(Struct):
    questions: list[Question] = []
    answers: dict[str, str | list[str]] = {}


def typed_words(block: str) -> str:
    text = _without_context(block)
    if text.startswith(COMMAND):
        return _inside(text, "command-args")
    if text.startswith("<user-memory-input>"):
        return _inside(text, "user-memory-input")
    return "" if text.startswith(INJECTED) else text


def refusal_comment(result: str) -> str:
    """What the person typed on refusing a tool call."""
    opening = REFUSAL.match(result)
    return _without_context(result[opening.end() :]).partition("\n\nNote: The user's next")[0] if opening else ""


def typed_answer(question: Question, answer: str | list[str]) -> str:
    """The answer without the options that were picked, as their wording is the model's."""
    rest = f", {answer if isinstance(answer, str) else ', '.join(answer)}, "
    for label in sorted((option.label for option in question.options), key=len, reverse=True):
        rest = rest.replace(f", {label}, ", ", ", 1)
    picked_more = question.multiSelect or isinstance(answer, list)
    return rest[2:-2] if picked_more or rest == ", " else str(answer)


def _without_context(block: str) -> str:
    text = LEADING_CONTEXT.sub("", block, count=1).rstrip()
    while text.endswith("</system-reminder>") and (start := text.rfind("\n<system-reminder>")) >= 0:
        text = text[:start].rstrip()
    return text


def _inside(text: str, tag: str) -> str:
    return text.partition(f"<{tag}>")[2].rpartition(f"</{tag}>")[0].strip()
