"""What the backends that run the person's own client have in common."""

import json
import re
from abc import ABC, abstractmethod
from dataclasses import replace
from typing import Any

from repaso.language import t
from repaso.models.backend import Answer, Request, Unavailable, quotable
from repaso.settings import ModelSettings

# A client takes `@path` for a file to attach and `$name` for a skill to load, even inside a JSON string.
_ESCAPES = {"@": r"\u0040", "$": r"\u0024"}
_ON_ESCAPES = r"Here, \u0040 stands for the at sign and \u0024 for the dollar sign. In your reply, write the signs."
_OF_THE_ACCOUNT = re.compile("credit|usage|terms|version|update|upgrade|disabled|not supported", re.IGNORECASE)
_LIMIT = re.compile(r"[^{]{0,80}\b(?:usage limit|limit reached|(?:hit|reached) your [\w -]{0,20}limit)", re.IGNORECASE)

WAITS = "Nothing is lost: a later run takes the work up."


class Subscription(ABC):
    def __init__(self, settings: ModelSettings) -> None:
        self._settings = settings
        self._checked = False

    def problem(self) -> str:
        try:
            self._check()
        except Unavailable as error:
            return str(error)
        return ""

    def answer(self, request: Request) -> Answer:
        if not self._checked:
            self._check()
            self._checked = True
        escape = str.maketrans(_ESCAPES)
        instructions = f"{request.instructions.translate(escape)}\n\n{_ON_ESCAPES}"
        answer = self._ask(replace(request, instructions=instructions, material=request.material.translate(escape)))
        # Some versions and wrappers tell of a limit as if the model had said it, with no error.
        if _LIMIT.match(answer.text):
            raise Unavailable(f"Your plan is at its limit ({quotable(answer.text)}). {WAITS}", "refused")
        return replace(answer, text=_with_signs(answer.text, request.material))

    @abstractmethod
    def _check(self) -> None:
        """Raises `Unavailable` unless the client is there, can be isolated, and is logged in to a plan."""

    @abstractmethod
    def _ask(self, request: Request) -> Answer: ...


def plan_terms(company: str) -> str:
    return t(
        "Excerpts of your conversations and memory go to {company}, with secrets blanked. "
        "They count against your plan, and its terms apply.",
        company=company,
    )


def _with_signs(reply: str, material: str) -> str:
    """A model that copies an escape letter by letter doubles its backslash, and the quote would then match nothing."""
    signs = {f"\\{escape}": sign for sign, escape in _ESCAPES.items() if f"\\{escape}" not in material}
    return re.sub(r"\\\\(?:u00\d\d)?", lambda found: signs.get(found[0], found[0]), reply)


def blames_the_request(complaint: str) -> bool:
    """Of a 400. Providers use that status for an outdated client or a blocked account too."""
    return not _OF_THE_ACCOUNT.search(complaint)


def json_object(text: str) -> dict[str, Any]:
    """Empty if the client printed anything else."""
    try:
        value = json.loads(text)
    except ValueError:
        return {}
    return value if isinstance(value, dict) else {}
