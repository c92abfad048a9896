"""Which project a working folder belongs to."""

from world import git

from repaso.conversations.projects import Projects


def test_subfolders_worktrees_and_symlinks_belong_to_their_repository(home, db):
    git(home, "init", "shop")
    git(home / "shop", "commit", "--allow-empty", "-m", "Start")
    git(home / "shop", "worktree", "add", "../hotfix")
    (home / "link").symlink_to("shop")
    projects = Projects(db)
    folders = ("shop/src/api", "hotfix", "hotfix/src", "link", "shop/.claude/worktrees/gone")
    assert {projects.name(str(home / folder)) for folder in folders} == {"shop"}
    assert projects.roots() == {"shop": home / "shop"}

    git(home, "clone", "--bare", "shop", "mill.git")
    for name in ("one", "two"):
        git(home / "mill.git", "worktree", "add", f"../{name}")
    assert {projects.name(str(home / name)) for name in ("one", "two")} == {"mill"}
