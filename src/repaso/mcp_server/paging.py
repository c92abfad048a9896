"""Keeps every answer to a size that a client shows whole."""

from mcp.server.mcpserver.exceptions import ToolError

PAGE_BYTES = 16_000


def pages(text: str) -> list[str]:
    """Cut after a line where there is one."""
    rest, found = text.encode(errors="replace"), []
    while len(rest) > PAGE_BYTES:
        page = rest[: rest.rfind(b"\n", PAGE_BYTES // 2, PAGE_BYTES) + 1 or PAGE_BYTES].decode(errors="ignore")
        found.append(page)
        rest = rest[len(page.encode()) :]
    return [*found, rest.decode()]


def page_of(text: str, number: int) -> str:
    found = pages(text)
    if not 1 <= number <= len(found):
        raise ToolError(f"There is no page {number}. Ask for one from 1 to {len(found)}.")
    if len(found) == 1:
        return text
    onward = f" Call again with page={number + 1} for more." * (number < len(found))
    return f"{found[number - 1]}\n[Page {number} of {len(found)}.{onward}]"
