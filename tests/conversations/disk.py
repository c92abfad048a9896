import json

from world import LastSettings

from repaso.conversations.archive import Archive
from repaso.conversations.ingest import ingest


class Disk:
    """Transcripts in a scratch home, and the archive that they are ingested into."""

    def __init__(self, home, db):
        self.home, self.db, self.archive = home, db, Archive(db)
        self.settings = LastSettings()

    def write(self, name, *records):
        (self.home / name).unlink(missing_ok=True)
        return self.append(name, *records)

    def append(self, name, *records):
        """A record is a line of JSON; bytes go in as they are."""
        path = self.home / name
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("ab") as file:
            file.writelines(r if isinstance(r, bytes) else json.dumps(r).encode() + b"\n" for r in records)
        return path

    def ingest(self, *paths, zone="UTC", **conversations):
        return ingest(self.db, self.settings(conversations=conversations, schedule={"timezone": zone}), paths)

    def said(self, speaker=None):
        return [message.text for message in self.archive.messages() if speaker in (None, message.speaker)]

    def reads(self):
        return [row["path"] for row in self.db.execute("SELECT path FROM reads ORDER BY seq")]

    def holds(self, text):
        files = (self.home / ".local/share/repaso").iterdir()
        return any(text.encode() in path.read_bytes() for path in files)
