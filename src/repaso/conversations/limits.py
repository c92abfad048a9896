"""How much is read, at most. Each limit lies well above real use, and bounds what a file can cost."""

# A line with several screenshots comes to a few MB. Also for a database's row, and for one conversation of an export.
LONGEST_LINE = 32_000_000
# More than any model can be sent.
LONGEST_MESSAGE = 4_000_000
# Parsed, a tiny value takes thirty times the room that it had in the file.
MOST_VALUES = 1_000_000
DEEPEST = 200
LARGEST_EXPORT = 4_000_000_000
# Conversations pack to about a tenth. What unpacks to no more than one line may pack as well as it likes.
MOST_PACKED = 200

TOO_LONG = f"is longer than the limit of {LONGEST_LINE // 10**6} MB"
TOO_WORDY = f"has a message longer than the limit of {LONGEST_MESSAGE:,} characters"
TOO_MANY = f"has more values than the limit of {MOST_VALUES:,}"
TOO_DEEP = f"is nested deeper than the limit of {DEEPEST} levels"
TOO_LARGE = f"is larger than the limit of {LARGEST_EXPORT // 10**9} GB"
TOO_PACKED = f"unpacks to more than the limit of {MOST_PACKED} times the file's size"


def room_to_unpack(size: int) -> tuple[int, str]:
    """The bytes that a compressed file of this size may give, and what to say when it gives more."""
    room = max(size * MOST_PACKED, LONGEST_LINE)
    return (room, TOO_PACKED) if room < LARGEST_EXPORT else (LARGEST_EXPORT, TOO_LARGE)
