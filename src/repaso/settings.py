"""The settings: described once here, explained in `config.example.toml`, checked at the door."""

import difflib
import os
import re
import tomllib
from collections.abc import Mapping
from datetime import time
from pathlib import Path
from typing import Annotated, Any, Literal
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, SecretStr, ValidationError
from pydantic_settings import BaseSettings, PydanticBaseSettingsSource, SettingsConfigDict, SettingsError

from repaso.backends import BackendName
from repaso.clock import Weekday
from repaso.derived_settings import Derived
from repaso.errors import UsageError
from repaso.files import tidy_path
from repaso.places import default_memory, default_state, expanded, is_utf16, settings_file


def _absolute(path: Path) -> Path:
    # A relative path would name one folder in a terminal and another under the service.
    if not (path := expanded(path)).is_absolute():
        raise ValueError("give a path that starts with / or ~/")
    return path


def _time_of_day(value: object) -> object:
    if not isinstance(value, str):
        if isinstance(value, time):
            return value
    elif match := re.fullmatch(r"([01]?\d|2[0-3]):([0-5]\d)(:[0-5]\d)?", value.strip()):
        return time(int(match[1]), int(match[2]))
    raise ValueError('write a 24-hour time in quotes, such as "03:00"')


def _known_zone(name: str) -> str:
    try:
        return name and ZoneInfo(name).key
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise ValueError('name a time zone such as "Europe/Madrid"') from None


def _model_name(name: str) -> str:
    if not re.fullmatch(r"[/~$].*|(?a:\w+(?:[.-]\w+)*/\w+(?:[.-]\w+)*)", name):
        raise ValueError('name a model on Hugging Face, as "owner/model", or a folder that starts with / or ~/')
    return name


def _remote_name(name: str) -> str:
    if not re.fullmatch(r"\w[\w-]*", name):
        raise ValueError('give the name of a Git remote, such as "origin". Its address goes to: repaso sync ADDRESS')
    return name


Folder = Annotated[Path, AfterValidator(_absolute)]
TimeOfDay = Annotated[time, BeforeValidator(_time_of_day)]
AnyCase = BeforeValidator(lambda value: value.strip().lower() if isinstance(value, str) else value)
Positive = Annotated[int, Field(gt=0)]
Dollars = Annotated[float, Field(ge=0, allow_inf_nan=False)]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class PathSettings(Section):
    memory: Folder = Field(default_factory=default_memory)
    state: Folder = Field(default_factory=default_state)
    prompts: Folder = Field(default_factory=lambda: settings_file().with_name("prompts"))


class ConversationSettings(Section):
    folders: list[Folder] = []
    exclude_projects: list[Folder] = []
    exclude_conversations: list[str] = []
    exclude_agents: list[Annotated[str, AnyCase]] = []
    first_run_days: Positive = 30


class ModelSettings(Section):
    backend: Annotated[BackendName, AnyCase] = "rules"
    cheap: str = "claude-haiku-5-5"
    strong: str = "claude-sonnet-5-6"
    name: str = ""
    api_key: SecretStr = SecretStr("")
    base_url: str = ""
    timeout_seconds: Positive = 600
    request_characters: Annotated[int, Field(ge=20_000)] = 60_000
    reply_tokens: Annotated[int, Field(ge=1_000)] = 16_000


class BudgetSettings(Section):
    daily_dollars: Dollars = 1.0
    daily_tokens: Annotated[int, Field(ge=0)] = 1_000_000
    prices: dict[str, tuple[Dollars, Dollars]] = {}


class ScheduleSettings(Section):
    timezone: Annotated[str, AfterValidator(_known_zone)] = ""
    idle_minutes: Annotated[int, Field(ge=0)] = 30
    daily: TimeOfDay = time(3, 0)
    weekly: TimeOfDay = time(3, 30)
    weekly_day: Annotated[Weekday, AnyCase] = "sunday"
    monthly: TimeOfDay = time(4, 0)
    monthly_day: Annotated[int, Field(ge=1, le=28)] = 1
    weekly_only: bool = False
    tick_seconds: Positive = 15


class MemorySettings(Section):
    working_lines: Annotated[int, Field(ge=10, le=190)] = 100
    profile_characters: Annotated[int, Field(ge=500)] = 6_000
    note_sightings: Annotated[int, Field(ge=2)] = 2
    profile_sightings: Annotated[int, Field(ge=2)] = 3
    observation_days: Positive = 60
    note_lines: Annotated[int, Field(ge=10)] = 40
    warm_days: Positive = 14
    fade_days: Positive = 30
    fade_reads: Positive = 5
    fold_months: Positive = 6
    relationship: bool = True


class ProjectSettings(Section):
    commit: bool = False
    settle_days: Positive = 14


class SearchSettings(Section):
    semantic: bool = False
    embedder: Annotated[str, AfterValidator(_model_name)] = "Xenova/all-MiniLM-L6-v2"
    reranker: Annotated[str, AfterValidator(lambda name: name and _model_name(name))] = ""


class BackupSettings(Section):
    folder: Annotated[Folder | None, BeforeValidator(lambda value: value or None)] = None
    every_days: Positive = 1
    keep: Positive = 7
    recipient: str = ""
    passphrase: SecretStr = SecretStr("")


class SyncSettings(Section):
    automatic: bool = False
    every_minutes: Positive = 30
    remote: Annotated[str, AfterValidator(_remote_name)] = "origin"


class PrivacySettings(Section):
    purge_conversations_days: Annotated[int, Field(ge=0, le=36_500)] = 0
    purge_archive_days: Annotated[int, Field(ge=0, le=36_500)] = 0


class InterfaceSettings(Section):
    language: Annotated[Literal["", "en", "es"], AnyCase] = ""
    notifications: bool = True


class Settings(BaseSettings, Derived):
    model_config = SettingsConfigDict(env_prefix="REPASO_", env_nested_delimiter="__", extra="forbid", frozen=True)

    paths: PathSettings = Field(default_factory=PathSettings)
    conversations: ConversationSettings = ConversationSettings()
    model: ModelSettings = ModelSettings()
    budget: BudgetSettings = BudgetSettings()
    schedule: ScheduleSettings = ScheduleSettings()
    memory: MemorySettings = MemorySettings()
    projects: ProjectSettings = ProjectSettings()
    search: SearchSettings = SearchSettings()
    backup: BackupSettings = BackupSettings()
    sync: SyncSettings = SyncSettings()
    privacy: PrivacySettings = PrivacySettings()
    interface: InterfaceSettings = InterfaceSettings()

    @classmethod
    def settings_customise_sources(
        cls,
        settings_cls: type[BaseSettings],
        init_settings: PydanticBaseSettingsSource,
        env_settings: PydanticBaseSettingsSource,
        dotenv_settings: PydanticBaseSettingsSource,
        file_secret_settings: PydanticBaseSettingsSource,
    ) -> tuple[PydanticBaseSettingsSource, ...]:
        return env_settings, init_settings


SECTIONS: dict[str, Any] = {name: field.annotation for name, field in Settings.model_fields.items()}


def key_file() -> Path:
    """Holds the Anthropic API key for the service, which sees none of the shell's variables."""
    return settings_file().with_name("anthropic-key")


def load_settings(path: Path | None = None) -> Settings:
    path = path or settings_file()
    written = _read(path)
    problems = [f"{variable}: {problem}" for variable in os.environ if (problem := _misnamed(variable))]
    problems += [f"{tidy_path(path)}: {_unknown([name])}" for name in written if name not in SECTIONS]
    if problems:
        raise UsageError("\n".join(problems))
    try:
        settings = Settings(**written)
    except ValidationError as error:
        raise UsageError("\n".join(_explain(problem, path) for problem in error.errors())) from None
    except SettingsError as error:
        raise UsageError(f'{error}. In a REPASO_ variable, write a list as JSON: ["one", "two"].') from None
    if Path(os.path.realpath(settings.paths.state)).is_relative_to(os.path.realpath(settings.paths.memory)):
        raise UsageError(
            f"The private state {tidy_path(settings.paths.state)} lies inside the memory home, where Git and agents "
            "would see your conversations. Change memory or state under [paths]."
        )
    return settings


def _misnamed(variable: str) -> str:
    """pydantic-settings passes over most such variables in silence."""
    if not variable.startswith("REPASO_"):
        return ""
    place = variable.removeprefix("REPASO_").lower().split("__")
    if len(place) > 1 and place[0] not in SECTIONS:
        return _unknown(place)
    section, _, name = place[0].partition("_")
    if len(place) != 2 and section in SECTIONS:
        return f"write REPASO_{section.upper()}__{name.upper() or '<KEY>'}, with two underscores after the section."
    return ""


def settings_text(path: Path) -> str:
    try:
        content = path.read_bytes()
        return content.decode("utf-16" if is_utf16(content) else "utf-8-sig")
    except FileNotFoundError:
        return ""
    except UnicodeDecodeError:
        raise UsageError(f"{tidy_path(path)} is not UTF-8 text. Save it again as UTF-8.") from None
    except OSError as error:
        raise UsageError(f"{tidy_path(path)} cannot be read: {error.strerror}. Check its permissions.") from None


def _read(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(text := settings_text(path))
    except tomllib.TOMLDecodeError as error:
        fix = 'Each line reads name = value, with text in "quotes".'
        if re.search("(?m)^[^#\n]*[\u00a0“”‘’]", text):
            fix += " The file has curly quotes or no-break spaces, as from a web page: type plain ones."
        raise UsageError(f"{tidy_path(path)} is not valid TOML: {error}. {fix}") from None


def _explain(problem: Mapping[str, Any], path: Path) -> str:
    """Never repeats the value, which may be a key."""
    place = [str(part) for part in problem["loc"][:2]]
    variable = "REPASO_" + "__".join(place).upper()
    source = variable if variable in os.environ else tidy_path(path)
    if problem["type"] == "extra_forbidden":
        return f"{source}: {_unknown(place)}"
    if len(place) == 1:
        return f"{source}: {place[0]} is a section. Write [{place[0]}] on a line, and its settings below it."
    return f"{source}: [{place[0]}] {place[1]}: {problem['msg'].removeprefix('Value error, ')}."


def _unknown(place: list[str]) -> str:
    name = place[1] if place[0] in SECTIONS else place[0]
    if owners := [section for section, model in SECTIONS.items() if name in model.model_fields]:
        return f'the setting "{name}" belongs under [{owners[0]}].'
    if place[0] in SECTIONS:
        known, complaint = list(SECTIONS[place[0]].model_fields), f'[{place[0]}] has no setting "{name}".'
    else:
        known, complaint = list(SECTIONS), f'there is no section "{name}".'
    close = difflib.get_close_matches(name.lower(), known, n=1)
    return f'{complaint} Did you mean "{close[0]}"?' if close else f"{complaint} There are: {', '.join(known)}."
