"""Keeps notes findable: a pointer in the first index or in a topic's for each, and no link left dangling."""

import posixpath
from collections.abc import Callable, Collection

from repaso.memory import markdown
from repaso.memory.draft import Draft
from repaso.memory.header import fields_of
from repaso.memory.layout import LISTINGS, RELATED, TOPICS, WORKING, Role
from repaso.memory.layouts.base import Listed
from repaso.memory.links import Link, link_to, links_in, moved_text, rewrite_links, targets_in, without_links
from repaso.memory.wiki.generated import append_outside
from repaso.redaction import find_secrets
from repaso.words import readable, squash


def summary_of(text: str) -> str:
    fields = fields_of(text)
    stated = fields.get("description") or fields.get("summary") or next(markdown.each_statement(text), "")
    return _if_no_secret(squash(without_links(readable(str(stated)))))


def _if_no_secret(text: str) -> str:
    """What someone has put in one note must not spread to an index, which every conversation loads."""
    return "" if find_secrets(text) else text


def listed(draft: Draft, source: str, path: str) -> Listed:
    text = draft.text(path)
    title = _if_no_secret(markdown.title_of(text)) or draft.store.layout(path).default_title(path)
    return Listed(path, title, summary_of(text), link_to(source, path, title), draft.given_name(path))


def listed_in(draft: Draft, index: str) -> frozenset[str]:
    return targets_in(index, draft.text(index))


def links_to(draft: Draft, source: str, path: str) -> bool:
    if "[[" not in (text := draft.text(source)):
        return path in targets_in(source, text)
    links = links_in(source, text)
    return any(draft.leads_to(link, path) for link in links if link.by_name or link.target == path)


def index_for(draft: Draft, path: str) -> str:
    """Empty where the layout asks for none, or not yet."""
    layout = draft.store.layout(path)
    index = layout.index_for(path)
    if not index or index == layout.working or layout.starts_index(1) or draft.exists(index):
        return index
    return index * layout.starts_index(len(draft.notes_in(posixpath.dirname(path))))


def is_indexed(draft: Draft, path: str) -> bool:
    first, index = draft.store.layout(path).working, index_for(draft, path)
    if not index or links_to(draft, first, path):
        return True
    return index != first and links_to(draft, index, path) and is_indexed(draft, index)


def add_pointers(draft: Draft, index: str, lines: dict[str, str]) -> None:
    """`lines` has the line for each path."""
    layout = draft.store.layout(index)
    text = before = draft.read(index) or f"# {layout.default_title(index)}\n"
    sections: dict[str, list[str]] = {}
    for path, line in lines.items():
        sections.setdefault(layout.index_section(index, before, path), []).append(line)
    for section, its_lines in sections.items():
        text = append_outside(text, "\n".join(its_lines), section)
    draft.write(index, layout.tidied_index(before, text), essential=False)
    if index != layout.working:
        ensure_indexed(draft, index)


def pointer(draft: Draft, index: str, path: str) -> str:
    return draft.store.layout(index).index_line(listed(draft, index, path))


def first_index_lines(draft: Draft) -> int:
    home = draft.store.home
    return home.part(WORKING, draft.text(home.working)).count("\n")


def ensure_indexed(draft: Draft, path: str, working_lines: int = 0) -> None:
    """Gives the note a pointer if it has none: in the home's first index while that has fewer lines than this."""
    if is_indexed(draft, path):
        return
    layout, index = draft.store.layout(path), index_for(draft, path)
    if path in listed_in(draft, index):
        ensure_indexed(draft, index)
    else:
        index = layout.working if layout.is_home and first_index_lines(draft) < working_lines else index
        # An index that is started late, as Buddy's hubs are, lists the notes that came before it too.
        is_late = not (layout.starts_index(1) or draft.exists(index))
        paths = draft.notes_in(posixpath.dirname(path)) if is_late else [path]
        add_pointers(draft, index, {one: pointer(draft, index, one) for one in paths})


def pointer_lines(index: str, text: str) -> dict[str, str]:
    """The list lines that open with their only link, by its target. A [[wikilink]] in the remark does not count."""
    found = {}
    for line in markdown.lines_of(text):
        bullet, links = markdown.BULLET.match(line), links_in(index, line)
        if bullet and links and links[0].start == bullet.end() and all(link.by_name for link in links[1:]):
            found[links[0].target] = line
    return found


def take_pointers(draft: Draft, index: str, wanted: Callable[[Link], bool]) -> dict[str, str]:
    """Removes pointers from an index, and returns them by target."""
    text = draft.text(index)
    links = list(filter(wanted, links_in(index, text)))
    lines = dict.fromkeys(
        text[text.rfind("\n", 0, link.start) + 1 : text.find("\n", link.start) + 1 or None] for link in links
    )
    targets = {link.target for link in links}
    taken = {target: line for target, line in pointer_lines(index, "".join(lines)).items() if target in targets}
    if taken:
        doomed = set(taken.values())
        left = "".join(line for line in markdown.lines_of(text) if line not in doomed)
        draft.write(index, draft.store.layout(index).tidied_index(text, left), essential=False)
    return taken


def move_note(draft: Draft, old: str, new: str, working_lines: int = 0) -> None:
    """Moves a file and mends the links to it. A note that leaves for the archive leaves the indexes too."""
    # Obsidian also finds a file by its bare name, or from the top of the vault.
    by_names = draft.store.layout(old).links_follow_names
    text = moved_text(draft.read(old) or "", old, new, stays=lambda link: by_names and draft.dangles(link))
    draft.write(new, text, mode=draft.store.mode(old))
    redirect_links(draft, old, new)
    draft.write(old, None)
    if draft.store.role(new) in TOPICS:
        ensure_indexed(draft, new, working_lines)


def redirect_links(draft: Draft, old: str, new: str | None, spared: Collection[str] = ()) -> None:
    """Points the links to `old` at `new`, or with None turns them into plain text, except in the files to be spared."""
    store, layout = draft.store, draft.store.layout(old)
    names_reach = layout.links_follow_names or (new and store.role(new) is not Role.ARCHIVE)
    for source in draft.mentioning(old):
        if source == new or source in spared or store.role(source) is Role.THEIRS:
            continue
        is_listing = store.role(source) in LISTINGS or source == layout.working
        if is_listing and (new is None or store.role(new) is Role.ARCHIVE):
            take_pointers(draft, source, lambda link: draft.leads_to(link, old))
        elif new is None and (line := _related_line(draft, source, old)):
            text = markdown.without_empty_section(draft.text(source).replace(line, "", 1), RELATED)
            draft.write(source, text, essential=False)

        def mended(link: Link, source: str = source) -> str | None:
            if not draft.leads_to(link, old) or (new and names_reach and draft.leads_to(link, new)):
                return None
            return link.leading_to(source, new)

        draft.write(source, rewrite_links(source, draft.text(source), mended), essential=False)


def _related_line(draft: Draft, source: str, target: str) -> str:
    """The line under Related that is nothing but a link to the target."""
    for line in pointer_lines(source, markdown.section_text(draft.text(source), RELATED)).values():
        if draft.leads_to(link := links_in(source, line)[0], target) and link.end == len(line.rstrip()):
            return line
    return ""


def says_nothing(path: str, text: str) -> bool:
    """Whether only headings, frontmatter and links to related notes are left."""
    related = pointer_lines(path, markdown.section_text(text, RELATED))
    return len(markdown.statements(text)) == len(related)


def archive_path(draft: Draft, path: str) -> str:
    """A free name in the archive: an earlier note of the same name is never overwritten."""
    first = candidate = draft.store.archive_of(path)
    copy = 1
    while draft.exists(candidate):
        copy += 1
        candidate = f"{first[:-3]}~{copy}.md"
    return candidate
