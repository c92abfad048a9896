"""What a call costs."""

from typing import TYPE_CHECKING

from repaso.models.backend import Request, Usage

if TYPE_CHECKING:
    from repaso.settings import Settings

# Dollars per million tokens, in and out, as of December 2026.
PRICES = {
    "claude-haiku-5-5": (0.10, 0.50),
    "claude-sonnet-5-5": (2.0, 10.0),
    "claude-sonnet-5-6": (2.0, 10.0),
    "claude-opus-5-5": (4.0, 20.0),
    "claude-opus-5-6": (4.0, 20.0),
    "claude-fable-5-1": (10.0, 50.0),
}
LONG_PROMPT_TOKENS = 100_000
LONG_PROMPT_PRICES = {"claude-haiku-5-5": (0.50, 2.50)}

_FRAMING_TOKENS = 1_000  # allows for what the provider adds, such as its own words on structured output
_BYTES_PER_TOKEN = 3
_LIKELY_REPLY_TOKENS = 2_000


def dollars(settings: "Settings", model: str, usage: Usage) -> float:
    """An unknown model is priced like the dearest, so that the budget errs towards stopping."""
    long_prompt = LONG_PROMPT_PRICES if usage.input_tokens > LONG_PROMPT_TOKENS else {}
    prices = PRICES | long_prompt | settings.budget.prices
    price_in, price_out = prices.get(model) or max(prices.values(), key=sum)
    return (usage.input_tokens * price_in + usage.output_tokens * price_out) / 1e6


def worst_usage(settings: "Settings", request: Request) -> Usage:
    """No token is shorter than a byte."""
    return Usage(len(request.text.encode()) + _FRAMING_TOKENS, settings.model.reply_tokens)


def likely_usage(settings: "Settings", request: Request) -> Usage:
    reply_tokens = min(_LIKELY_REPLY_TOKENS, settings.model.reply_tokens)
    return Usage(len(request.text.encode()) // _BYTES_PER_TOKEN, reply_tokens)
