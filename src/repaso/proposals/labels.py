"""What code writes after a line: what it rests on, its date, and in the journal its messages."""

from repaso.memory.labels import is_inferred, without_labels
from repaso.memory.layout import WIKI, Role
from repaso.proposals.item import Basis, Record


def labelled(record: Record) -> str:
    """The proposed text as it will be written. What is inferred always says so."""
    item = record.item
    text = item.proposed.strip("\r\n").rstrip()
    # The relationship summary is marked once, in its title.
    if not text or item.action not in ("add", "replace") or record.role is Role.RELATIONSHIP:
        return text
    # A project's files are read by people who know nothing of repaso.
    if record.role in WIKI:
        return without_labels(text)
    text = text.replace("- ", f"- {item.lead}", 1)
    marked = record.basis.inferred and not is_inferred(text)
    labels = [record.basis.word] * (marked or (item.show_basis and record.basis in (Basis.TOLD, Basis.AGREED)))
    if labels := [*labels, *item.labels]:
        text += ("\n" if text.endswith(("```", "~~~")) else " ") + f"({', '.join(labels)})"
    return f"{text} <!-- {item.comment} -->" if item.comment else text
