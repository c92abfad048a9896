"""The backends as they are put to the person: what leaves the machine, and who bills."""

import os
import shutil
from dataclasses import dataclass

from repaso.language import t
from repaso.settings import BackendName, Settings, key_file


@dataclass(frozen=True)
class Offer:
    backend: BackendName
    title: str
    terms: str
    at_hand: bool


def has_key(settings: Settings) -> bool:
    return bool(settings.model.api_key.get_secret_value() or os.environ.get("ANTHROPIC_API_KEY")) or key_file().exists()


def offers(settings: Settings) -> list[Offer]:
    """What the person already has comes first."""

    def plan(company: str) -> str:
        return t(
            "Excerpts of your conversations and memory go to {company}, with secrets blanked. "
            "They count against your plan, and its terms apply.",
            company=company,
        )

    found = [
        Offer("claude-cli", t("your Claude subscription"), plan("Anthropic"), bool(shutil.which("claude"))),
        Offer("codex-cli", t("your ChatGPT subscription"), plan("OpenAI"), bool(shutil.which("codex"))),
        Offer(
            "anthropic",
            t("an Anthropic API key"),
            t(
                "Excerpts of your conversations and memory go to Anthropic, with secrets blanked. "
                "Anthropic bills the key: at most ${dollars} a day.",
                dollars=f"{settings.budget.daily_dollars:,.2f}",
            ),
            has_key(settings),
        ),
        Offer(
            "local",
            t("a model of your own"),
            t("Ollama or llama.cpp. Excerpts go to your own server and no further, and nobody bills."),
            bool(shutil.which("ollama") or shutil.which("llama-server")),
        ),
        Offer(
            "rules",
            t("simple rules and no model"),
            t("Nothing leaves this machine, and nobody bills. Only statements like “remember that …” are learned."),
            True,
        ),
        Offer(
            "handoff",
            t("replies that you provide"),
            t("Each request is written to a file, for an agent of your choice to answer. repaso sends nothing."),
            False,
        ),
    ]
    return sorted(found, key=lambda offer: not offer.at_hand)
