"""Builds a request from a prompt file, the material and the shape of the reply."""

import traceback
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

import msgspec

from repaso.errors import UsageError
from repaso.files import bundled, tidy_path
from repaso.models.backend import Request, Tier
from repaso.models.material import render
from repaso.models.schema import schema_of
from repaso.redaction import redact
from repaso.settings import Settings

if TYPE_CHECKING:
    from jinja2 import BytecodeCache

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

    environment = jinja2.Environment(
        loader=jinja2.FunctionLoader(lambda wanted: _load(overrides / wanted) or _load(bundled("prompts") / wanted)),
        bytecode_cache=_compiled(),
        undefined=jinja2.StrictUndefined,
        finalize=lambda value: redact(str(value)),
        keep_trailing_newline=True,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    try:
        return environment.get_template(name).render(variables).strip()
    except Exception as error:
        # A template can raise anything. Jinja puts its file and line into the traceback.
        frames = traceback.extract_tb(error.__traceback__)
        theirs = [frame for frame in frames if Path(frame.filename).is_relative_to(overrides)]
        if not theirs or isinstance(error, UsageError):
            raise
        problem = f"there is no prompt {error.name}" if isinstance(error, jinja2.TemplateNotFound) else str(error)
        place = f"{tidy_path(theirs[-1].filename)}, line {theirs[-1].lineno}"
        raise UsageError(f"{place}: {problem.splitlines()[0].rstrip('.')}. {_FIX}") from None


@cache
def _compiled() -> "BytecodeCache":
    """Kept in memory. Jinja still reads each prompt for each request, and compiles it again if its text has changed."""
    import jinja2

    class Shelf(dict[str, bytes]):
        def set(self, key: str, value: bytes, timeout: int | None = None) -> None:
            self[key] = value

    return jinja2.MemcachedBytecodeCache(cast(Any, Shelf()))


def _load(path: Path) -> tuple[str, str, None] | None:
    try:
        return path.read_text(encoding="utf-8-sig"), str(path), None
    except (FileNotFoundError, NotADirectoryError):
        return None
    except UnicodeDecodeError:
        raise UsageError(f"{tidy_path(path)} is not UTF-8 text. {_FIX}") from None
    except OSError as error:
        raise UsageError(f"{tidy_path(path)} cannot be read: {error.strerror}. {_FIX}") from None
