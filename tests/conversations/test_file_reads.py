import pytest

from repaso.conversations.readers.file_reads import shell_reads


@pytest.mark.parametrize(
    ("command", "paths"),
    [
        ("cat a.md 'b c.md' d\\ e.md", ["/w/a.md", "/w/b c.md", "/w/d e.md"]),
        ("nl -ba a.md | sed -n '1,20p'", ["/w/a.md"]),
        ("cat /dev/stdin /dev/shm/a.md", ["/dev/shm/a.md"]),
        ("sed -n -e 1p a.md; tail -n 5 ../b.md 2>/dev/null", ["/w/a.md", "/b.md"]),
        ("cd docs && LC_ALL=C /bin/cat a.md > out.md 2>&1 # and b.md", ["/w/docs/a.md"]),
        ("cat main.py README.MD", ["/w/README.MD"]),
        ("cat < a.md", ["/w/a.md"]),
        ("cat > a.md <<'END'\ncat b.md\nEND\nhead c.md", ["/w/c.md"]),
        ("sed -i s/a/b/ a.md", []),
        ("echo 'cat a.md'; git log | head -5", []),
        ("cat *.md $FILE", []),
        ("cd $SOMEWHERE && cat a.md", []),
        (["bash", "-lc", "cat a.md"], ["/w/a.md"]),
    ],
)
def test_a_command_reads_the_files_that_it_shows(command, paths):
    assert shell_reads(command, "/w") == paths


def test_without_a_folder_only_whole_paths_are_known(home):
    assert shell_reads("cat a.md ~/b.md", None) == [f"{home}/b.md"]
