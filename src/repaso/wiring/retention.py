"""How long an agent keeps its conversations. It is only ever made longer, and nothing is deleted by putting it back."""

import json
import re
import time
from contextlib import suppress
from dataclasses import dataclass

from repaso.files import tidy_path
from repaso.language import t
from repaso.wiring.edits import Change
from repaso.wiring.json_settings import Found, dotted
from repaso.wiring.pieces import Setting

DAYS = 3650
USUAL_DAYS = 30
_UNITS = {"": 1, "h": 1 / 24, "d": 1, "w": 7, "m": 30}


def days_in(source: str) -> float:
    found = re.fullmatch(r"""["']?([1-9]\d*(?:\.\d+)?(?:[eE]\+?\d\d?)?)([hdwm]?)["']?""", source)
    return float(found[1]) * _UNITS[found[2]] if found else USUAL_DAYS


@dataclass(frozen=True)
class Retention(Setting):
    value: int | str  # DAYS, as the agent spells it.
    transcripts: str  # A pattern, from the file's folder.

    def described(self) -> tuple[str, str]:
        return t("keeping conversations for ten years"), f"{dotted(self.keys)}: {json.dumps(self.value)}"

    def put(self, text: str, found: Found) -> str:
        document = self.open(text, found)
        if days_in(source := document.source(self.keys)) < DAYS:
            found[dotted(self.keys)] = source
            document.set(self.keys, self.value)
        return document.text

    def take(self, text: str, found: Found) -> str:
        document, earlier = self.open(text, found), found.get(dotted(self.keys))
        if earlier is None or document.get(self.keys) != self.value or self._has_older(days_in(earlier)):
            return text
        if earlier:
            document.respell(self.keys, earlier)
        else:
            document.remove(self.keys)
        return document.text

    def parting_notes(self, agent: str, change: Change) -> list[str]:
        was, now = (self.open(text or "", {}).source(self.keys) for text in (change.before, change.after))
        if now == "0":
            return []  # No number of days. The doctor tells what it does.
        if was != now:
            note = t(
                "{agent} goes back to deleting conversations after {days} days. None is that old yet.",
                agent=agent,
                days=f"{days_in(now):g}",
            )
            return [note]
        if now != json.dumps(self.value):
            return []
        return [
            t(
                "{setting} in {file} stays at ten years: with less, {agent} may delete your older conversations "
                "for good. Shorten it yourself if you want that.",
                setting=dotted(self.keys),
                file=tidy_path(self.file.path),
                agent=agent,
            )
        ]

    def _has_older(self, days: float) -> bool:
        for transcript in self.file.path.parent.glob(self.transcripts):
            with suppress(OSError):
                if transcript.stat().st_mtime < time.time() - days * 86_400:
                    return True
        return False
