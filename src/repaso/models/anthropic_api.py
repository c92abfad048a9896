"""The `anthropic` backend: the Messages API, streamed, with structured output.

The SDK takes seconds to import, so that waits until a request is really sent.
"""

import os
import time
from functools import cached_property
from typing import TYPE_CHECKING

from repaso.backends import BACKENDS
from repaso.files import tidy_path
from repaso.language import t
from repaso.models.backend import CUT_OFF, REFUSED, REQUESTS_FAULT, Answer, Offer, Request, Unavailable, Usage, quotable
from repaso.redaction import MARKER
from repaso.settings import ModelSettings, Settings, key_file

if TYPE_CHECKING:
    from anthropic import APIStatusError
    from anthropic.types import Message

_ADD_CREDIT = "Add credit, or raise the spending limit, in the Anthropic Console."
_TRY_LATER = "Try again later."
_FIXES = {
    402: _ADD_CREDIT,
    403: "Check in the Anthropic Console that the key may use this model.",
    404: "Check the model names (cheap, strong) and base_url under [model].",
    429: f"A rate limit was reached. {_TRY_LATER}",
}
_GARBLED_STREAM = (ValueError, RuntimeError)  # what the SDK raises for an event that is no JSON, or out of order
_STOPS = {
    "end_turn": "",
    "refusal": REFUSED,
    "max_tokens": CUT_OFF,
    "model_context_window_exceeded": "The reply was cut off: the model's context is full. "
    "Lower request_characters under [model].",
}


class AnthropicApi:
    name = "anthropic"
    traits = BACKENDS[name]

    def __init__(self, settings: ModelSettings) -> None:
        self._settings = settings

    def problem(self) -> str:
        try:
            key = self._key
        except OSError as error:
            return f"{tidy_path(key_file())} cannot be read: {error.strerror}. Check its permissions."
        if not key:
            return f"The anthropic backend has no API key. {_set_key()}"
        if not (key.isascii() and key.isprintable()):
            return f"The API key holds characters that no key has. {_set_key()}"
        return ""

    @cached_property
    def _key(self) -> str:
        given = self._settings.api_key.get_secret_value().strip() or os.environ.get("ANTHROPIC_API_KEY", "").strip()
        if given or not key_file().exists():
            return given
        return key_file().read_text(encoding="utf-8-sig", errors="replace").strip()

    def answer(self, request: Request) -> Answer:
        if problem := self.problem():
            raise Unavailable(problem)
        import anthropic
        import httpx2

        try:
            return _read(self._stream(request))
        except anthropic.APIStatusError as error:
            return self._turned_down(error)
        except (anthropic.APIError, httpx2.HTTPError, httpx2.InvalidURL, TimeoutError, *_GARBLED_STREAM) as error:
            raise self._no_answer(error) from None

    def _stream(self, request: Request) -> "Message":
        from anthropic import Anthropic

        settings = self._settings
        deadline = time.monotonic() + settings.timeout_seconds
        with (
            # The SDK's own retries sleep for as long as retry-after says, which can be hours.
            Anthropic(
                api_key=self._key, base_url=settings.base_url or None, timeout=settings.timeout_seconds, max_retries=0
            ) as client,
            # A raw schema, because the SDK's parsing raises on a cut-off reply and hides why it stopped.
            client.messages.stream(
                model=getattr(settings, request.tier),
                max_tokens=settings.reply_tokens,
                system=request.instructions,
                messages=[{"role": "user", "content": request.material}],
                output_config={"format": {"type": "json_schema", "schema": request.schema}},
            ) as stream,
        ):
            for event in stream:
                if event.type == "message_stop" and hasattr(event, "message") and event.message.stop_reason:
                    return stream.get_final_message()
                # The SDK's timeout is for each read, not for the call.
                if time.monotonic() > deadline:
                    raise TimeoutError
        raise Unavailable(f"The Anthropic API's reply ended early. {_TRY_LATER}", "interrupted")

    def _turned_down(self, error: "APIStatusError") -> Answer:
        status, detail = error.status_code, self._detail(error)
        if status == 200:
            raise Unavailable(f"The Anthropic API broke off its reply ({detail}). {_TRY_LATER}", "interrupted")
        cause = f"The Anthropic API answered {status} ({detail})."
        # An empty account comes as a 400 too, and is no fault of the request.
        if "credit balance" in detail or "usage limit" in detail:
            raise Unavailable(f"{cause} {_ADD_CREDIT}", "refused")
        if status == 401:
            raise Unavailable(f"{cause} The key was not accepted. {_set_key()}", "refused")
        if status in REQUESTS_FAULT:
            return Answer("", problem=cause)
        raise Unavailable(f"{cause} {_FIXES.get(status, _TRY_LATER)}", "refused")

    def _detail(self, error: "APIStatusError") -> str:
        match error.body:
            case {"error": {"message": str(message)}}:
                return quotable(message.replace(self._key, MARKER))
        return "no reason given"

    def _no_answer(self, error: Exception) -> Unavailable:
        import httpx2

        causes = (error, error.__cause__)
        unsent = (httpx2.ConnectError, httpx2.ConnectTimeout, httpx2.ProxyError, httpx2.UnsupportedProtocol)
        if any(isinstance(cause, (*unsent, httpx2.InvalidURL)) for cause in causes):
            return Unavailable("The Anthropic API cannot be reached. Check the network, and base_url under [model].")
        if any(isinstance(cause, TimeoutError | httpx2.TimeoutException) for cause in causes):
            return Unavailable(
                "The Anthropic API did not finish its reply in time. "
                "Try again later, or raise timeout_seconds under [model].",
                "interrupted",
            )
        return Unavailable(f"The Anthropic API's reply broke off ({type(error).__name__}). {_TRY_LATER}", "interrupted")


def make(settings: Settings) -> AnthropicApi:
    return AnthropicApi(settings.model)


def offer(settings: Settings) -> Offer:
    terms = t(
        "Excerpts of your conversations and memory go to Anthropic, with secrets blanked. "
        "Anthropic bills the key: at most ${dollars} a day.",
        dollars=f"{settings.budget.daily_dollars:,.2f}",
    )
    return Offer(AnthropicApi.name, t("an Anthropic API key"), terms, has_key(settings))


def has_key(settings: Settings) -> bool:
    return bool(settings.model.api_key.get_secret_value() or os.environ.get("ANTHROPIC_API_KEY")) or key_file().exists()


def _set_key() -> str:
    return f"Save the key in {tidy_path(key_file())}, or set ANTHROPIC_API_KEY, or api_key under [model]."


def _read(message: "Message") -> Answer:
    used, stop = message.usage, str(message.stop_reason)
    cached = (used.cache_creation_input_tokens or 0) + (used.cache_read_input_tokens or 0)
    return Answer(
        # Thinking comes in blocks of its own, ahead of the text.
        text="".join(block.text for block in message.content if block.type == "text"),
        usage=Usage(used.input_tokens + cached, used.output_tokens),
        problem=_STOPS.get(stop, f"The model stopped before the end of its reply ({stop})."),
    )
