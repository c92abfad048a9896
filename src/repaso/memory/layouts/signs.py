"""Whether a folder holds code or notes. Taking code for notes is the worse mistake: its files are public."""

import os
from pathlib import Path, PurePosixPath

from repaso.memory.layout import INSTRUCTIONS
from repaso.places import file_names

_BUILD_FILES = """
pyproject.toml setup.py requirements.txt package.json Cargo.toml go.mod pom.xml build.gradle build.gradle.kts Gemfile
composer.json mix.exs Package.swift CMakeLists.txt Makefile Dockerfile
"""
_CODE = ".py .js .ts .tsx .jsx .go .rs .java .kt .c .cc .cpp .h .cs .rb .php .swift .sh .lua .tf .sql"
_ATTACHMENTS = ".png .jpg .jpeg .gif .svg .webp .heic .pdf .mp3 .m4a .mp4 .canvas"
_NO_NOTES = ("readme", "changelog", "contributing", "license", "security", "code_of_conduct", *INSTRUCTIONS)


def has_any(root: Path, *names: str) -> bool:
    return any(os.path.lexists(f"{root}/{name}") for name in names)


def is_built(root: Path) -> bool:
    return has_any(root, *_BUILD_FILES.split())


def has_code(root: Path) -> bool:
    return any(suffix in _CODE.split() for suffix in _suffixes(root))


def is_mostly_notes(root: Path) -> bool:
    suffixes = _suffixes(root)
    return suffixes.count(".md") * 2 > len(suffixes)


def _suffixes(root: Path) -> list[str]:
    """Of the files in it and one level down, but for those that a project has as well as a vault."""
    tops = [name for name in file_names(root) if not name.startswith(".") and name not in ("doc", "docs")]
    files = (file.lower() for top in tops for file in file_names(root / top) or [top])
    suffixes = (PurePosixPath(file).suffix for file in files if not file.startswith(_NO_NOTES))
    return [suffix for suffix in suffixes if suffix and suffix not in _ATTACHMENTS.split()]
