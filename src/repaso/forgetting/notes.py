"""Takes forgotten text out of the files of every store, and commits that."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import PurePosixPath

from repaso.files import tidy_path
from repaso.forgetting.prose import PLAIN_MARK, echoed, scrubbed, words_at
from repaso.forgetting.values import renamed
from repaso.memory import pointers
from repaso.memory.draft import Draft
from repaso.memory.header import body_of
from repaso.memory.layout import TOPICS, Role
from repaso.memory.layouts.base import Layout
from repaso.memory.markdown import statements
from repaso.memory.steps import Step, net_steps
from repaso.memory.store import Blocked, Changed, Store, Unusable
from repaso.redaction import find_secrets
from repaso.state.forgotten import Forgotten, Hash
from repaso.words import count

NOT_OURS = frozenset({Role.THEIRS, Role.REWRITTEN, Role.OTHER})


def echoing_name(path: str, text: str, forgotten: Forgotten) -> Iterator[Hash]:
    """A hash for the file's name, if that was made from the text and keeps a part of it."""
    if spans := forgotten.spans(text):
        file, rest = PurePosixPath(path), " ".join(statements(scrubbed(text, forgotten)))
        taken = " ".join(line for line in statements(text) if line not in rest)
        if echoed(file.stem, taken, words_at(spans, text), rest):
            yield Hash.of(file.name)


def edits(store: Store, forgotten: Forgotten) -> list[Step]:
    """A note that has nothing else to say is deleted, and one that has the text in its name is renamed."""
    draft = Draft(store)
    for path in draft.paths(set(Role) - NOT_OURS):
        with suppress(Unusable):
            _edit(path, draft, forgotten)
    for path in {step.path for step in draft.steps if step.after is not None and store.role(step.path) in TOPICS}:
        if draft.exists(path) and path.rpartition("/")[2].startswith(PLAIN_MARK):
            pointers.ensure_indexed(draft, path)
    # A pointer takes its label and summary from the note, whose frontmatter may have been all that it had.
    for path in {step.path for step in draft.steps}:
        draft.write(path, (text := draft.read(path)) and scrubbed(text, forgotten))
    return net_steps(draft.steps)


def _edit(path: str, draft: Draft, forgotten: Forgotten) -> None:
    before = draft.read(path) or ""
    after, name = scrubbed(before, forgotten), renamed(path, forgotten)
    is_note = draft.store.live_role(path) in TOPICS
    if is_note and after != before and pointers.says_nothing(path, re.sub(r"\r(?!\n)", "\n", after)):
        pointers.redirect_links(draft, path, None)
        draft.write(path, None)
    elif after != before or name != path:
        draft.write(path, after)
        if name != path and draft.store.role(name) is draft.store.role(path):
            _rename(path, name, draft)


def _rename(path: str, name: str, draft: Draft) -> None:
    """The name is taken if the note was renamed before, and has been made again since."""
    if (earlier := draft.read(name)) is None:
        pointers.move_note(draft, path, name)
        return
    more = re.sub(r"\A\s*# .*\n\s*", "", body_of(draft.text(path)))
    draft.write(name, earlier + "\n" * (not earlier.endswith("\n")) + more)
    pointers.redirect_links(draft, path, name)
    draft.write(path, None)


def write(steps: list[Step], store: Store) -> list[str]:
    """Returns why some have to wait. Another program's edit wins, and the next attempt starts from it."""
    obstacles = {layout: store.obstacle(layout) for layout in {store.layout(step.path) for step in steps}}
    failures: list[str] = []
    for step in steps:
        # What could not be written under its new name must not be deleted under its old one.
        if obstacles[store.layout(step.path)] or (step.after is None and failures):
            continue
        try:
            store.write(step.path, step.after, step.mode, over=step.before)
        except Changed:
            failures.append(f"Another program has just changed {tidy_path(step.path)}.")
        except (Unusable, Blocked) as error:
            failures.append(str(error))
    return [*filter(None, obstacles.values()), *failures]


def commit(steps: list[Step], store: Store, forgotten: Forgotten, when: str) -> None:
    """Unlike a cycle, it never commits other people's edits first: that would put the text into Git's history."""
    written = {step.path for step in steps}
    for layout in (store.home, *store.others):
        repository = store.repository_of(layout)
        if not store.obstacle(layout):
            names = [name for name in repository.changed() if _is_due(name, layout, written, store, forgotten)]
            repository.commit(names, f"forget: {count(len(names), 'file')}", when)


def _is_due(name: str, layout: Layout, written: set[str], store: Store, forgotten: Forgotten) -> bool:
    """Told from the last commit too, so that what a killed run had written is committed by the next."""
    if store.role(path := layout.prefix + name) in NOT_OURS:
        return False
    try:
        now, committed = store.read(path), store.repository_of(layout).committed_text(name)
    except Unusable:
        return False
    is_clean = now is None or not forgotten.found_in(f"{name}\n{now}")
    if not is_clean or set(find_secrets(now or "")) - set(find_secrets(committed)):
        return False
    if not committed and f"{PLAIN_MARK}-" in name:
        return True
    held_it = forgotten.found_in(f"{name}\n{committed}")
    if layout.is_home:
        return held_it or path in written
    # In someone else's repository, a file that also holds their uncommitted work is theirs to commit.
    return held_it and (now is None or now.split() == scrubbed(committed, forgotten).split())
