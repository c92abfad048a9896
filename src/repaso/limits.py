"""How much is read, at most. Each limit lies well above real use, and bounds what a file can cost."""

import re
from itertools import accumulate

# A line with several screenshots comes to a few MB. Also for a database's row, and for one conversation of an export.
LONGEST_LINE = 32_000_000
# More than any model can be sent.
LONGEST_MESSAGE = 4_000_000
LARGEST_NOTE = 2_000_000
# Also for a model's reply.
LARGEST_PROPOSAL = 20_000_000
MOST_ITEMS = 2_000
# All of an item's texts together: it may quote far more than it writes.
LONGEST_ITEM = 500_000
LARGEST_EXPORT = 4_000_000_000
# Conversations pack to about a tenth. What unpacks to no more than one line may pack as well as it likes.
MOST_PACKED = 200
DEEPEST = 200
# Parsed, a tiny value takes thirty times the room that it had in the file.
MOST_VALUES = 1_000_000
# A few packed KB can hold millions.
MOST_BROKEN = 100_000

# Each follows the name of what is refused.
TOO_LONG = f"is longer than the limit of {LONGEST_LINE // 10**6} MB"
TOO_WORDY = f"has a message longer than the limit of {LONGEST_MESSAGE:,} characters"
NOTE_TOO_LARGE = f"is larger than the limit of {LARGEST_NOTE // 10**6} MB for a note"
PROPOSAL_TOO_LARGE = f"is larger than the limit of {LARGEST_PROPOSAL // 10**6} MB"
TOO_MANY_ITEMS = f"has more items than the limit of {MOST_ITEMS:,}"
ITEM_TOO_LONG = f"is longer than the limit of {LONGEST_ITEM:,} characters for an item"
TOO_LARGE = f"is larger than the limit of {LARGEST_EXPORT // 10**9} GB"
TOO_PACKED = f"unpacks to more than the limit of {MOST_PACKED} times the file's size"
TOO_DEEP = f"is nested deeper than the limit of {DEEPEST} levels"
TOO_MANY = f"has more values than the limit of {MOST_VALUES:,}"
TOO_BROKEN = f"has more broken records than the limit of {MOST_BROKEN:,}"

INSIDE_STRING = r'(?:[^"\\]++|\\.)*+'
_STEPS = {"[": 1, "{": 1, "]": -1, "}": -1}


def room_to_unpack(size: int) -> tuple[int, str]:
    """The bytes that a compressed file of this size may give, and what to say when it gives more."""
    room = max(size * MOST_PACKED, LONGEST_LINE)
    return (room, TOO_PACKED) if room < LARGEST_EXPORT else (LARGEST_EXPORT, TOO_LARGE)


def excess_of_json(text: str) -> str:
    """Which limit on nesting or on values it is past, if any. Told without parsing, which is what would cost."""
    if len(text) <= MOST_VALUES and text.count("[") + text.count("{") <= DEEPEST:
        return ""
    bare, strings = re.subn(f'(?s)"{INSIDE_STRING}"?', "", text, count=2 * MOST_VALUES)
    too_many = strings == 2 * MOST_VALUES or bare.count(",") >= MOST_VALUES
    brackets = re.sub(r"[^\[\]{}]+", "", bare[: 2 * MOST_VALUES] if too_many else bare)
    if max(accumulate(map(_STEPS.__getitem__, brackets[: 2 * MOST_VALUES])), default=0) > DEEPEST:
        return TOO_DEEP
    return TOO_MANY if too_many or len(brackets) > 2 * MOST_VALUES else ""
