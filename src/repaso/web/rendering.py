"""Fills the templates. Whatever is filled in is text: escaped, and without characters that would hide or turn it."""

import re
from collections.abc import Mapping
from datetime import date
from typing import Any
from urllib.parse import urlencode

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from repaso.files import tidy_path
from repaso.language import dollars, figure, language, t, tn, translated
from repaso.proposals import wording
from repaso.reports.log import shown_status
from repaso.reports.queue import fingerprint
from repaso.web.actions import as_typed
from repaso.web.prose import as_html
from repaso.words import clip, squash, visible

_HELPERS = (t, tn, language, fingerprint, as_html)
_FILTERS = (translated, figure, dollars, tidy_path, clip, squash, as_typed, shown_status, wording.short_date)


class Renderer:
    def __init__(self, token: str) -> None:
        self._token = token
        self._templates = Environment(
            loader=PackageLoader("repaso.web"),
            autoescape=True,
            undefined=StrictUndefined,
            finalize=_shown,
            trim_blocks=True,
            lstrip_blocks=True,
        )
        self._templates.globals |= {helper.__name__: helper for helper in _HELPERS}
        self._templates.globals |= {"url": self.url, "token": token, "wording": wording}
        self._templates.filters |= {one.__name__: one for one in (*_FILTERS, long_date, typeset)}

    def url(self, page: str, /, **values: object) -> str:
        given = {name: value for name, value in values.items() if value not in ("", None)}
        return f"{page}?{urlencode(given | {'token': self._token}, safe='/', errors='replace')}"

    def render(self, template: str, values: Mapping[str, Any]) -> str:
        frame: dict[str, Any] = {"notice": None, "waiting": 0, "here": ("", {})}
        return self._templates.get_template(f"{template}.html").render({**frame, **values})


def _shown(value: object) -> object:
    return visible(value) if isinstance(value, str) and not isinstance(value, Markup) else value


def long_date(day: date) -> str:
    weekday = t("Monday Tuesday Wednesday Thursday Friday Saturday Sunday").split()[day.weekday()]
    month = wording.month_name(day)
    return t("{weekday}, {day} {month} {year}", weekday=weekday, day=day.day, month=month, year=day.year)


def typeset(text: str) -> Markup:
    """One of repaso's own texts, with its `commands` set as code."""
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(visible(text)))))
