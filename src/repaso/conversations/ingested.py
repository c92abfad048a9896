"""What an ingest reports."""

from dataclasses import dataclass, field


@dataclass
class Ingested:
    """Counts only what was not in the archive before."""

    conversations: int = 0
    messages: int = 0
    warnings: list[str] = field(default_factory=list)

    def __add__(self, other: "Ingested") -> "Ingested":
        return Ingested(
            self.conversations + other.conversations, self.messages + other.messages, self.warnings + other.warnings
        )
