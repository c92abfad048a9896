"""Picks the person's own words out of what pi and OpenClaw save under the role `user`.

One set of rules serves both: away from its folder, a file does not show which of them wrote it.
"""

import re

from repaso.conversations.intake import within_limit
from repaso.conversations.readers.records import without_elements

AUTOMATIC = (
    "[cron:",
    "[OpenClaw ",
    "[Inter-session message]",
    "[Subagent Context]",
    "[Subagent Task]",
    "[System Message]",
    "[Queued announce messages",
    "[Queued user message",
    "A new session was started via /new",
    "A scheduled reminder has been triggered",
    "An async command you ran earlier has completed",
    "Continue the OpenClaw runtime event",
    "Follow the heartbeat monitor",
    "Pre-compaction memory flush",
    "Read HEARTBEAT.md",
)
FROM_OUTSIDE = "<<<EXTERNAL_UNTRUSTED_CONTENT"
ELEMENTS = {
    '<skill name="': "</skill>",
    '<file name="': "</file>",
    "<<<BEGIN_OPENCLAW_INTERNAL_CONTEXT>>>": "<<<END_OPENCLAW_INTERNAL_CONTEXT>>>",
    "Context:\n<active_memory_plugin>": "</active_memory_plugin>",
    "<active_memory_plugin>": "</active_memory_plugin>",
}
AFTER_HISTORY = "[Current message - respond to this]"
QUEUE = "[Queued messages while agent was busy]"
QUEUED = re.compile(r"^---\nQueued #\d+.*\n", re.MULTILINE)
TRAILING_CONTEXT = re.compile(r"^(?:Context: ⟦openclaw:ctx⟧|Untrusted context \(metadata)", re.MULTILINE)
# A heading, with its fenced JSON or its lines up to a blank one.
CONTEXT = re.compile(
    r"^.{0,200}(?:⟦openclaw:ctx⟧|\(untrusted[^()\n]{0,60}\):)[ \t]*$"
    r"(?:\n```json(?:\n(?!```$).*+)*+(?:\n```)?|(?:\n.++)*+)",
    re.MULTILINE,
)
QUOTE = re.compile(r"^\[(?:Replying to|Quoting) (?s:.*?)(?:^\[/(?:Replying|Quoting)\]|\Z)", re.MULTILINE)
# The person sent it on, and somebody else wrote it. Later versions say so in a heading of the context.
FORWARDED, FORWARDED_CONTEXT = "[Forwarded from ", "Forwarded message context"
NOTICES = re.compile(
    r"^\[(?:message_id:|media attached)[^\n]*\]$|^To send an image back, prefer the message tool.*", re.MULTILINE
)
SYSTEM_LINES = re.compile(r"(?:\s*+System(?: \(untrusted\))?: \[.*+(?:\nSystem(?: \(untrusted\))?:.*+)*+)*+\s*")
CHANNELS = "WhatsApp|Telegram|Signal|Slack|Discord|iMessage|BlueBubbles|Matrix|Teams|Google Chat|WebChat|LINE|Zalo|IRC"
ENVELOPE = re.compile(
    rf"\[(?:(?:{CHANNELS}) [^\]\n]{{0,300}}|[A-Z][a-z]{{2}} \d{{4}}-\d\d-\d\d \d\d:\d\d[^\]\n]{{0,20}})\] *"
)
GROUP = re.compile(
    r"^\[Chat messages since your last reply|^\[from: .*\]$|^Chat history since last reply"
    rf"|^\[(?:{CHANNELS}) [^\]\n]{{0,300}}?(?:@g\.us|\b[Gg]roup\b|\bGuild\b|(?<!\S)#\w| id:-\d)"
    r'|^Conversation info.*\n```json\n[^`]{0,4000}?"(?:is_group_chat": ?true|group_subject"|group_channel")',
    re.MULTILINE,
)


def is_from_group(text: str) -> bool:
    return bool(GROUP.search(within_limit(text)))


def typed_words(text: str, shared: bool) -> str | None:
    """None for a prompt that is not the person's. Empty if theirs had no words, as with a picture."""
    if FROM_OUTSIDE in text:
        return None
    if text.startswith(QUEUE):
        # In a group, the held messages are by anyone.
        held = [] if shared else [_one(message) for message in QUEUED.split(text)[1:]]
        return "\n\n".join(filter(None, held)) or None
    return _one(text)


def _one(text: str) -> str | None:
    for opening, closing in ELEMENTS.items():
        text = without_elements(text, opening, closing)
    text = TRAILING_CONTEXT.split(text.rpartition(AFTER_HISTORY)[2], maxsplit=1)[0]
    if any(block.startswith(FORWARDED_CONTEXT) for block in CONTEXT.findall(text)):
        return ""
    text = NOTICES.sub("", QUOTE.sub("", CONTEXT.sub("", text))).partition(FORWARDED)[0]
    for prefix in (SYSTEM_LINES, ENVELOPE, SYSTEM_LINES, ENVELOPE):
        text = text[found.end() :] if (found := prefix.match(text)) else text
    return None if text.startswith(AUTOMATIC) else text.strip()
