"""Other words by which a line may be asked for. Reflect gives them, and they follow its evidence into the notes."""

from repaso.search.wording import wording
from repaso.state.database import Database

# For each line that was written to a file, the cues of the journal entries that quote the same words as it does.
_QUERY = """
SELECT DISTINCT json_extract(line.body, '$.item.proposed'), json_extract(entry.body, '$.item.cues')
FROM items AS line, json_each(line.body, '$.sources') AS own
CROSS JOIN citations ON citations.source = json_extract(own.value, '$.message')
CROSS JOIN items AS entry ON entry.id = citations.item, json_each(entry.body, '$.sources') AS its
WHERE line.path = ? AND line.status = 'applied' AND entry.status = 'applied'
AND json_extract(entry.body, '$.item.cues') IS NOT NULL
AND json_extract(its.value, '$.message') = citations.source
AND json_extract(its.value, '$.start') < json_extract(own.value, '$.end')
AND json_extract(own.value, '$.start') < json_extract(its.value, '$.end')
AND json_extract(line.body, '$.item.kind') IS NOT 'story'
"""


class Cues:
    def __init__(self, db: Database, path: str) -> None:
        """`path` is as the log has it."""
        self._by_line = [(wording(line), cues) for line, cues in db.execute(_QUERY, (path,)) if line]

    def of(self, text: str) -> str:
        own = wording(text) if self._by_line else ""
        return " ".join(dict.fromkeys(cues for line, cues in self._by_line if line in own))
