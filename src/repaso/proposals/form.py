"""What an item is refused for before its evidence is looked at: its place, its action and its characters."""

import re
import unicodedata

from repaso.conversations.private import GAP
from repaso.memory.layout import CLOSED, TOPICS, Role
from repaso.memory.wiki.instructions import NAMES
from repaso.proposals.item import Record, Refusal
from repaso.redaction import MARKER, find_secrets
from repaso.state.forgotten import MARK

TEXT_CHARACTERS = 20_000

_NOT_MEMORY = "It is not a memory file. Notes are Markdown files under notes/, skills/ or projects/."
_NOT_ITS_MEMORY = "It lies in an adopted folder, but is not one of the files that repaso looks after there."
_EMOJI_JOINS = re.compile("(?<=[\u203c-\u3299\U0001f000-\U0001faff])\ufe0f?\u200d?(?=[^a-zA-Z0-9]|$)")
# Keycaps and the signs ©, ®; and the joiners that spell Persian and the scripts of India.
_SPELLING = re.compile("\ufe0f(?=\u20e3)|(?<=[©®])\ufe0f|(?<=[\u0620-\u06ff\u0900-\u0dff])[\u200c\u200d]")
_BLANK_LETTERS = re.compile("[\u034f\u115f\u1160\u2800\u3164\uffa0\ufe00-\ufe0f\U000e0100-\U000e01ef]")


def check_form(record: Record, is_in_a_project: bool = False) -> None:
    item = record.item
    if record.role is Role.OTHER and is_in_a_project:
        file = record.path.rpartition("/")[2]
        if proper := next((name for name in NAMES if name != file and name.lower() == file.lower()), ""):
            raise Refusal(f"Agents look for {proper}, and may miss {file}. Rename it with git mv.")
        raise Refusal("In a project, only the instruction file and the decision records are written.")
    if record.role in CLOSED and item.action != "restore":
        raise Refusal(
            {
                Role.THEIRS: "Files such as those under user/ are the person's own, and are never written.",
                Role.MEMO: "Its owner takes such notes as they are. Aim the change at the text that it corrects.",
                Role.ARCHIVE: "Files under archive/ are kept as they were.",
            }.get(record.role, _NOT_ITS_MEMORY if record.path.startswith("/") else _NOT_MEMORY)
        )
    if item.action in ("add", "replace") and not item.proposed.strip():
        raise Refusal(f"To {item.action} text, it needs proposed text.")
    if item.action in ("replace", "remove") and not item.current.strip():
        raise Refusal(f"To {item.action} text, it needs the current text.")
    if item.action in ("archive", "move") and record.role not in TOPICS | {Role.DAY, Role.RELATIONSHIP}:
        raise Refusal("Only a note, a skill or a project card can be put away.")
    if item.action == "add" and record.role is Role.REWRITTEN:
        raise Refusal("Its owner writes that file anew, and takes only corrections. A new fact belongs in a note.")
    if "\n" in item.section + item.title:
        raise Refusal("A heading must be one line.")
    # Another program may keep its marks in comments, which stay on the line.
    new = re.sub("<!--.*?-->", lambda found: "" if found[0] in item.current else found[0], item.proposed)
    check_text("\n".join((item.path, item.section, item.title, new)))


def check_text(text: str) -> None:
    if len(text) > TEXT_CHARACTERS:
        raise Refusal(f"Its text is longer than {TEXT_CHARACTERS:,} characters.")
    if find_secrets(text) or MARKER in text:
        raise Refusal("It holds a secret. Memory may say where a credential is kept, never what it is.")
    if gap := next((gap for gap in (MARK, GAP) if gap in text), None):
        raise Refusal(f"It holds {gap}, which stands for words that are not to be kept.")
    if hidden := invisible_in(text):
        raise Refusal(f"It holds an invisible character, U+{ord(hidden[0]):04X}.")
    if "<!--" in re.sub(r"`[^`\n]*`", "", text):
        raise Refusal("It holds an HTML comment, which a reader would not see.")


def invisible_in(text: str) -> list[str]:
    rest = _EMOJI_JOINS.sub("", _SPELLING.sub("", text.replace("\r\n", "\n")))
    unseen = ("Cc", "Cf", "Co", "Cs", "Zl", "Zp")
    return [c for c in rest if c not in "\n\t" and unicodedata.category(c) in unseen] + _BLANK_LETTERS.findall(rest)
