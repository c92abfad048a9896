"""Builds a request from a prompt file, the material and the shape of the reply."""

import traceback
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec

from repaso.errors import UsageError
from repaso.files import bundled, tidy_path
from repaso.models.backend import Request, Tier
from repaso.models.material import render
from repaso.models.schema import schema_of
from repaso.redaction import redact
from repaso.settings import Settings

if TYPE_CHECKING:
    from jinja2 import Environment

_FIX = "Correct the file, or delete it to use repaso's own prompt."


def build_request(
    settings: Settings,
    task: str,
    reply: type[msgspec.Struct],
    material: dict[str, Any],
    tier: Tier = "strong",
    **variables: object,
) -> Request:
    instructions = _instructions(settings.paths.prompts, f"{task}.md", {"absent": (), **variables})
    return Request(task, instructions, render(material), schema_of(reply), tier)


def size_of(value: object) -> int:
    """The characters by which a request grows when the value is added to one of the material's lists."""
    return len(render(value)) + len(",\n")


def _instructions(overrides: Path, name: str, variables: dict[str, object]) -> str:
    import jinja2

    try:
        return _environment(overrides).get_template(name).render(variables).strip()
    except Exception as error:
        # A template can raise anything. Jinja puts its file and line into the traceback.
        frames = traceback.extract_tb(error.__traceback__)
        theirs = [frame for frame in frames if Path(frame.filename).is_relative_to(overrides)]
        if not theirs or isinstance(error, UsageError):
            raise
        problem = f"there is no prompt {error.name}" if isinstance(error, jinja2.TemplateNotFound) else str(error)
        place = f"{tidy_path(theirs[-1].filename)}, line {theirs[-1].lineno}"
        raise UsageError(f"{place}: {problem.splitlines()[0].rstrip('.')}. {_FIX}") from None


@lru_cache(maxsize=1)
def _environment(overrides: Path) -> "Environment":
    """Each prompt is still read for each request, and compiled again if its text or its place has changed."""
    import jinja2

    def find(name: str) -> tuple[str, str] | None:
        return _load(overrides / name) or _load(bundled("prompts") / name)

    return jinja2.Environment(
        loader=jinja2.FunctionLoader(lambda name: (found := find(name)) and (*found, lambda: find(name) == found)),
        undefined=jinja2.StrictUndefined,
        finalize=lambda value: redact(str(value)),
        keep_trailing_newline=True,
        trim_blocks=True,
        lstrip_blocks=True,
    )


def _load(path: Path) -> tuple[str, str] | None:
    try:
        return path.read_text(encoding="utf-8-sig"), str(path)
    except (FileNotFoundError, NotADirectoryError):
        return None
    except UnicodeDecodeError:
        raise UsageError(f"{tidy_path(path)} is not UTF-8 text. {_FIX}") from None
    except OSError as error:
        raise UsageError(f"{tidy_path(path)} cannot be read: {error.strerror}. {_FIX}") from None
