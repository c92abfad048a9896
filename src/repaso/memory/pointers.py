"""Keeps notes findable: a pointer in MEMORY.md or in a topic index for each, and no link left dangling."""

import re
from collections.abc import Callable

from repaso.memory import markdown
from repaso.memory.draft import Draft
from repaso.memory.layout import POINTERS, RELATED, TOPICS, WORKING, Role, default_title, index_for, role_of
from repaso.memory.links import Link, link_to, links_in, moved_text, rewrite_links


def title(draft: Draft, path: str) -> str:
    return markdown.title_of(draft.text(path)) or default_title(path)


def listed_in(draft: Draft, index: str) -> set[str]:
    return {link.target for link in links_in(index, draft.text(index))}


def is_indexed(draft: Draft, path: str) -> bool:
    def lists(index: str) -> bool:
        return any(draft.leads_to(link, path) for link in links_in(index, draft.text(index)))

    index = index_for(path)
    return lists(WORKING) or (index != WORKING and lists(index) and is_indexed(draft, index))


def add_pointers(draft: Draft, index: str, lines: list[str]) -> None:
    text = draft.read(index) or f"# {default_title(index)}\n"
    if index == WORKING:
        text = markdown.with_section(text, POINTERS)
    draft.write(index, markdown.append(text, "\n".join(lines), POINTERS * (index == WORKING)), essential=False)
    if index != WORKING:
        ensure_indexed(draft, index)


def pointer(draft: Draft, index: str, path: str) -> str:
    return "- " + link_to(index, path, title(draft, path))


def ensure_indexed(draft: Draft, path: str, working_lines: int = 0) -> None:
    """Gives the note a pointer if it has none: in MEMORY.md while that has fewer lines than this."""
    if not is_indexed(draft, path):
        index = index_for(path)
        if path in listed_in(draft, index):
            ensure_indexed(draft, index)
        else:
            index = WORKING if draft.text(WORKING).count("\n") < working_lines else index
            add_pointers(draft, index, [pointer(draft, index, path)])


def pointer_lines(index: str, text: str) -> dict[str, str]:
    """The list lines that open with their only link, by its target."""
    found = {}
    for line in markdown.lines_of(text):
        bullet, links = markdown.BULLET.match(line), links_in(index, line)
        if bullet and len(links) == 1 and links[0].start == bullet.end():
            found[links[0].target] = line
    return found


def take_pointers(draft: Draft, index: str, wanted: Callable[[Link], bool]) -> dict[str, str]:
    """Removes pointers from an index, and returns them by target."""
    text = draft.text(index)
    targets = {link.target for link in links_in(index, text) if wanted(link)}
    taken = (
        {target: line for target, line in pointer_lines(index, text).items() if target in targets} if targets else {}
    )
    if taken:
        doomed = set(taken.values())
        draft.write(index, "".join(line for line in markdown.lines_of(text) if line not in doomed), essential=False)
    return taken


def move_note(draft: Draft, old: str, new: str, working_lines: int = 0) -> None:
    """Moves a file and mends the links to it. A note that leaves for the archive leaves the indexes too."""
    draft.write(new, moved_text(draft.read(old) or "", old, new), mode=draft.store.mode(old))
    redirect_links(draft, old, new)
    draft.write(old, None)
    if role_of(new) in TOPICS:
        ensure_indexed(draft, new, working_lines)


def redirect_links(draft: Draft, old: str, new: str | None) -> None:
    """Points the links to `old` at `new`, or with None turns them into plain text."""
    for source in draft.mentioning(old):
        if source == new or role_of(source) is Role.THEIRS:
            continue
        if role_of(source) in (Role.WORKING, Role.INDEX) and (new is None or role_of(new) is Role.ARCHIVE):
            take_pointers(draft, source, lambda link: draft.leads_to(link, old))
        elif new is None and (line := _related_line(draft, source, old)):
            text = markdown.without_empty_section(draft.text(source).replace(line, "", 1), RELATED)
            draft.write(source, text, essential=False)

        def mended(link: Link, source: str = source) -> str | None:
            if not draft.leads_to(link, old):
                return None
            return link_to(source, new, link.label, link.anchor) if new else link.label

        draft.write(source, rewrite_links(source, draft.text(source), mended), essential=False)


def _related_line(draft: Draft, source: str, target: str) -> str:
    """The line under Related that is nothing but a link to the target."""
    line = pointer_lines(source, markdown.section_text(draft.text(source), RELATED)).get(target, "")
    return line if line and links_in(source, line)[0].end == len(line.rstrip()) else ""


def says_nothing(path: str, text: str) -> bool:
    """Whether only headings, frontmatter and links to related notes are left."""
    related = pointer_lines(path, markdown.section_text(text, RELATED))
    return len(markdown.statements(text)) == len(related)


def archive_path(draft: Draft, path: str) -> str:
    """A free name in the archive: an earlier note of the same name is never overwritten."""
    candidate, copy = f"archive/{path}", 1
    while draft.exists(candidate):
        copy += 1
        candidate = f"archive/{path[:-3]}~{copy}.md"
    return candidate


def live_path(archived: str) -> str:
    return re.sub(r"~\d+\.md$", ".md", archived.removeprefix("archive/"))
