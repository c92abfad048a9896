"""Secrets that are known by their shape alone."""

import re
from collections.abc import Iterator
from functools import cache

TOKENS = {
    "1Password service account": r"ops_eyJ[\w+/=-]{30,}",
    "age": r"AGE-SECRET-KEY-1[A-Z0-9]{40,}",
    "Anthropic, OpenAI and the like": r"sk-(?=[\w-]{0,80}?[A-Za-z0-9]{16}|ant-api|proj-[A-Z0-9])[\w-]{20,}",
    "Atlassian": r"ATATT3[\w=-]{30,}",
    "AWS": r"A[KS]IA[A-Z0-9]{16}\b",
    "Databricks": r"dapi[0-9a-f]{32}",
    "DigitalOcean": r"do[opr]_v1_[0-9a-f]{40,}",
    "Discord bot": r"[MNO][\w-]{23,27}\.[\w-]{6}\.[\w-]{27,}",
    "Discord webhook": r"(?<=/api/webhooks/)\d{10,20}/[\w-]{20,}",
    "Docker Hub": r"dckr_pat_[\w-]{20,}",
    "Doppler": r"dp\.(?:pt|st|sa|ct)\.[\w.-]{30,}",
    "GitHub": r"gh[pousr]_[A-Za-z0-9]{20,}|github_pat_\w{30,}",
    "GitLab": r"gl(?:pat|dt|rt|ptt|cbt)-[\w-]{20,}(?:\.[\w-]+)*",
    "Google": r"AIza[\w-]{30,}|GOCSPX-[\w-]{20,}|ya29\.[\w-]{20,}(?:\.[\w-]+)*",
    "Grafana": r"gl(?:sa|c)_[\w+/=]{30,}",
    "Groq, Hugging Face, npm, Replicate": r"(?:gsk|hf|npm|r8)_[A-Za-z0-9]{30,}",
    "JSON Web Token": r"eyJ[\w-]{8,2000}+\.[\w-]{8,}+\.[\w-]*",
    "Linear": r"lin_api_[A-Za-z0-9]{30,}",
    "Mailgun": r"key-[0-9a-f]{32}\b",
    "Notion": r"(?:ntn|secret)_[A-Za-z0-9]{40,}",
    "Perplexity, xAI": r"(?:pplx|xai)-[A-Za-z0-9]{40,}",
    "PyPI": r"pypi-Ag[\w-]{30,}",
    "SendGrid": r"SG\.[\w-]{16,40}\.[\w-]{30,}",
    "Shopify": r"shp(?:at|ca|pa|ss)_[0-9a-fA-F]{32}",
    "Slack": r"(?:xox[abeprs]|xapp)-\d[A-Za-z0-9-]{14,}",
    "Slack webhook": r"(?<=hooks\.slack\.com/services/)[\w/]{20,}",
    "Stripe": r"[sr]k_(?:live|test)_[A-Za-z0-9]{16,}|whsec_[A-Za-z0-9+/=]{24,}",
    "Supabase": r"sbp_[0-9a-f]{40}|sb_secret_[\w-]{20,}",
    "Tailscale": r"tskey-[a-z]+-[\w-]{20,}",
    "Telegram bot": r"(?:bot)?\d{8,10}:AA[\w-]{30,}",
    "Twilio": r"SK[0-9a-f]{32}\b",
    "Vault": r"hv[sb]\.[\w-]{24,}",
}
# Each of them has an unbroken run of this many letters, digits, dashes and underscores.
_RUN = b"x" * 20
_RUNS = re.sub(rb"[\w+=-]", b"x", bytes(range(256)))


def long_words(folded: bytes) -> Iterator[tuple[int, int]]:
    """The only places worth a look."""
    runs, end = folded.translate(_RUNS) + b" ", 0
    while (at := runs.find(_RUN, end)) >= 0:
        start, end = max(end, runs.rfind(b" ", end, at)), runs.find(b" ", at)
        yield start, end


def by_shape(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    return (match.span() for match in _any_token().finditer(text, start, end))


@cache
def _any_token() -> re.Pattern[str]:
    # In pasted JSON a token can follow the two characters of an escaped line end.
    return re.compile(rf"(?:(?<![A-Za-z0-9])|(?<=\\n))(?:{'|'.join(TOKENS.values())})", re.ASCII)
