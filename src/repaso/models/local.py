"""The `local` backend: a model that Ollama or llama.cpp serves, and that must have read all of the request."""

import json
import re
import shutil
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property

from repaso.backends import BACKENDS
from repaso.language import t
from repaso.models.backend import REQUESTS_FAULT, Answer, Offer, Request, Unavailable, quotable
from repaso.models.local_chat import Completion, LlamaCpp, Ollama
from repaso.models.local_server import Server, TurnedDown
from repaso.settings import ModelSettings, Settings

USUAL_ADDRESSES = ("http://127.0.0.1:11434", "http://127.0.0.1:8080")
_RELAYED = ("-cloud", ":cloud")  # Ollama lists these among its own, but passes their requests on to its makers.
_TOO_LONG = re.compile(r"exceed.*context|context.*exceed|longer than the context|maximum context", re.IGNORECASE)


def find_server(addresses: Sequence[str] = USUAL_ADDRESSES) -> str:
    """The first address at which a model server answers, or "". One that has a model goes before one without."""
    models = {}
    for address in addresses:
        with suppress(Unavailable):
            models[address] = served_models(address)
    return max(models, key=lambda address: bool(models[address]), default="")


def served_models(base_url: str) -> list[str]:
    server = Server(base_url)
    match server.call("/v1/models"):
        case {"data": list() | None as models}:
            names = [str(model["id"]) for model in models or [] if isinstance(model, dict) and "id" in model]
            return [name for name in names if not name.endswith(_RELAYED)]
    raise server.foreign()


class Local:
    name = "local"
    traits = BACKENDS[name]

    def __init__(self, settings: ModelSettings) -> None:
        self._settings = settings
        self._server = Server(settings.base_url)

    def problem(self) -> str:
        try:
            self._model()
        except Unavailable as error:
            return str(error)
        return ""

    def answer(self, request: Request) -> Answer:
        # The server holds the reply to the schema, but does not show it to the model, which needs its descriptions.
        schema = json.dumps(request.schema, ensure_ascii=False, separators=(",", ":"))
        instructions = f"{request.instructions}\n\nReply with one JSON object that fits this schema:\n{schema}"
        messages = [{"role": "system", "content": instructions}, {"role": "user", "content": request.material}]
        chat = self._chat
        try:
            completion = chat.complete(messages, request.schema)
        except TurnedDown as error:
            if _TOO_LONG.search(error.detail):
                raise self._too_small(f"turned the request down ({error.detail})") from None
            if error.status in REQUESTS_FAULT:
                return Answer("", problem=f"{self._server} answered {error.status} ({error.detail}).")
            raise
        read = completion.usage.input_tokens
        # A word takes at least one token.
        if 0 < read < len(re.findall(r"\w+", request.text)) or 0 < chat.context <= read:
            raise self._too_small(f"cut the request short, to {read:,} tokens, so its reply was not used")
        return Answer(completion.text, completion.usage, self._fault(completion))

    @cached_property
    def _chat(self) -> Ollama | LlamaCpp:
        model = self._model()
        dialect = Ollama if self._server.optional("/api/version") else LlamaCpp
        return dialect(self._server, model, self._settings)

    def _model(self) -> str:
        if not self._settings.base_url.strip():
            raise Unavailable(
                "The local backend has no server. Set base_url under [model]: "
                "Ollama's is usually {}, and llama.cpp's {}.".format(*USUAL_ADDRESSES)
            )
        served, wanted = served_models(self._settings.base_url), self._settings.name
        if not served:
            raise Unavailable(f"{self._server} has no model of its own. Give it one, as with `ollama pull`.")
        fitting = [name for name in served if not wanted or name in (wanted, f"{wanted}:latest")]
        if len(fitting) == 1:
            return fitting[0]
        trouble = f'has no model "{wanted}"' if wanted else "has several models"
        raise Unavailable(f"{self._server} {trouble}. Set name under [model] to one of: {quotable(', '.join(served))}.")

    def _fault(self, completion: Completion) -> str:
        if not completion.ended and completion.usage.output_tokens >= self._settings.reply_tokens:
            return "The reply was cut off. Raise reply_tokens under [model]; if it repeats itself, use a larger model."
        # To go on past the end of its context, a server drops the start of the request.
        if not completion.ended or 0 < self._chat.context < completion.usage.tokens:
            return f"The model's context ran full before the end of its reply. {self._make_room()}"
        return ""

    def _too_small(self, consequence: str) -> Unavailable:
        """Every full request would fare the same, so it counts against none of them."""
        return Unavailable(f"{self._server} {consequence}. {self._make_room()}", "refused")

    def _make_room(self) -> str:
        return f"Lower request_characters under [model], or {self._chat.more_room}."


def make(settings: Settings) -> Local:
    return Local(settings.model)


def offer(settings: Settings) -> Offer:
    terms = t("Ollama or llama.cpp. Excerpts go to your own server and no further, and nobody bills.")
    at_hand = bool(shutil.which("ollama") or shutil.which("llama-server"))
    return Offer(Local.name, t("a model of your own"), terms, at_hand)
