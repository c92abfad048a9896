import shlex
import subprocess


def offered(repaso, home, line):
    """By the script that repaso gives, in a real bash."""
    (home / "bin").mkdir(exist_ok=True)
    (home / "bin/repaso").write_text(f'#!/bin/sh\nexec {shlex.join(repaso.command)} "$@"\n')
    (home / "bin/repaso").chmod(0o755)
    words = line.split(" ")
    script = f"""PATH={home}/bin:$PATH; eval "$(repaso --show-completion)"
        COMP_WORDS=({shlex.join(words)}); COMP_CWORD={len(words) - 1}
        _repaso_completion repaso; echo "${{COMPREPLY[@]}}" """
    done = subprocess.run(["bash", "-c", script], capture_output=True, text=True, check=True)
    assert not done.stderr
    return done.stdout.split()


def test_commands_and_waiting_ids_are_completed(repaso, home, week):
    assert offered(repaso, home, "repaso do") == ["doctor"]
    assert offered(repaso, home, "repaso approve ") == [week[1].id]


def test_tab_makes_no_file(repaso, home):
    assert offered(repaso, home, "repaso undo ") == [] and not (home / ".local").exists()
