"""One chat call, in Ollama's own dialect or in the OpenAI one that llama.cpp speaks."""

from dataclasses import dataclass
from typing import Any

from repaso.models.backend import Usage
from repaso.models.local_server import Server
from repaso.settings import ModelSettings

Messages = list[dict[str, str]]

CHARACTERS_PER_TOKEN = 3


@dataclass(frozen=True)
class Completion:
    text: str
    usage: Usage
    ended: bool  # by itself, and not at a limit


def tokens_needed(settings: ModelSettings) -> int:
    """The same for every request, because Ollama loads the model anew when the size of the context changes."""
    return settings.request_characters // CHARACTERS_PER_TOKEN + settings.reply_tokens


class Ollama:
    """Ollama has the OpenAI route too, but there the size of the context cannot be set."""

    more_room = "name a model with a longer context"

    def __init__(self, server: Server, model: str, settings: ModelSettings) -> None:
        self._server, self._model, self._settings = server, model, settings
        self.context = tokens_needed(settings)
        match server.optional("/api/show", {"model": model}):
            case {"model_info": dict(facts)}:
                longest = facts.get(f"{facts.get('general.architecture')}.context_length")
                self.context = min(self.context, longest or self.context)

    def complete(self, messages: Messages, schema: dict[str, Any]) -> Completion:
        options = {"num_ctx": self.context, "num_predict": self._settings.reply_tokens}
        body = {"model": self._model, "messages": messages, "format": schema, "options": options, "stream": False}
        # Newer versions then refuse a prompt that is too long. Older ones cut it all the same.
        whole = {"truncate": False, "shift": False}
        reply = self._server.call("/api/chat", body | whole, self._settings.timeout_seconds)
        match reply:
            case {"message": {"content": str(text)}, "done": bool(done)}:
                usage = Usage(reply.get("prompt_eval_count") or 0, reply.get("eval_count") or 0)
                return Completion(text, usage, ended=done and reply.get("done_reason") != "length")
        raise self._server.foreign()


class LlamaCpp:
    def __init__(self, server: Server, model: str, settings: ModelSettings) -> None:
        self._server, self._model, self._settings = server, model, settings
        self.more_room = f"start the server with --ctx-size {tokens_needed(settings)}"
        self.context = 0  # not known
        match server.optional("/props"):
            case {"default_generation_settings": {"n_ctx": int(context)}}:
                self.context = context

    def complete(self, messages: Messages, schema: dict[str, Any]) -> Completion:
        body = {
            "model": self._model,
            "messages": messages,
            "response_format": {"type": "json_schema", "json_schema": {"name": "reply", "schema": schema}},
            "max_tokens": self._settings.reply_tokens,
        }
        match self._server.call("/v1/chat/completions", body, self._settings.timeout_seconds):
            case {
                "choices": [{"message": {"content": str() | None as text}, "finish_reason": reason}],
                "usage": {"prompt_tokens": int(read), "completion_tokens": int(written)},
            }:
                return Completion(text or "", Usage(read, written), ended=reason == "stop")
        raise self._server.foreign()
