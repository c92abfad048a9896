import pytest
from conversations.disk import Disk


@pytest.fixture
def disk(home, db):
    return Disk(home, db)


@pytest.fixture(params=["at once", "a line at a time"])
def feed(request, disk):
    """Writes and ingests a transcript. Where the passes happen to fall must make no difference."""

    def write_and_ingest(name, *records):
        for part in [records] if request.param == "at once" else [[record] for record in records]:
            disk.append(name, *part)
            assert disk.ingest().warnings == []

    return write_and_ingest
