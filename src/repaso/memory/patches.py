"""Carries a change from one version of a text over to a later one."""

from collections import Counter
from difflib import SequenceMatcher

from repaso.memory.header import body_of, newline_of
from repaso.memory.markdown import lines_of
from repaso.words import stems

# With this share of its words elsewhere, a line counts as carried over.
REWORDED_SHARE = 0.7


def _bare(text: str) -> list[str]:
    return [line.rstrip("\r\n") for line in lines_of(text)]


def carry_over(old: str, new: str, now: str) -> str | None:
    """Makes the change `old` → `new` in `now`; None if a later edit touched the same lines.

    Git's merge is too strict for this: it calls neighbouring lines a conflict, and notes grow line by line.
    """
    old_lines, new_lines, result = _bare(old), lines_of(new), lines_of(now)
    blocks = SequenceMatcher(None, old_lines, _bare(now), autojunk=False).get_matching_blocks()
    position = {a + n: b + n for a, b, size in blocks for n in range(size)}
    newline = newline_of(now)
    changes = SequenceMatcher(None, old_lines, _bare(new), autojunk=False).get_opcodes()
    for tag, start, end, new_start, new_end in reversed(changes):
        if tag == "equal":
            continue
        incoming = [line.rstrip("\r\n") + newline for line in new_lines[new_start:new_end]]
        said = [n for n in range(start, end) if old_lines[n].strip()]
        if any(n not in position for n in said):
            return None
        if said:
            at = position[said[0]]
            doomed = [position[n] for n in range(start, end) if n in position]
            # A blank line goes only with its neighbours; otherwise later text may be leaning on it.
            if doomed[-1] + 1 < len(result) and result[doomed[-1] + 1].strip():
                doomed = [position[n] for n in said]
            for n in reversed(doomed):
                del result[n]
            at -= sum(n < at for n in doomed)
        elif any(line.strip() for line in incoming) and already_made(old, old + newline + "".join(incoming), now):
            continue
        elif anchors := [position[n] + 1 for n in range(start) if n in position]:
            at = anchors[-1]
        elif position or not old_lines:
            at = min(position.values(), default=0) if start else 0
        else:
            return None
        if incoming and at and not result[at - 1].endswith("\n"):
            result[at - 1] += newline
        result[at:at] = incoming
    return "".join(result)


def already_made(old: str, new: str, now: str) -> bool:
    """Whether `now` has the lines that the change adds and lacks those it takes away."""
    before, after, present = (Counter(line for line in _bare(text) if line.strip()) for text in (old, new, now))
    added, taken = after - before, before - after
    return all(present[line] >= after[line] for line in added) and all(present[line] <= after[line] for line in taken)


def with_lost_lines(earlier: str, now: str) -> str:
    """`now`, with each line of the earlier version that it lacks put back where it stood."""
    old, result, newline = _bare(earlier), lines_of(now), newline_of(now)
    lost = set(lost_lines(earlier, now))
    for _, start, end, at, _ in reversed(SequenceMatcher(None, old, _bare(now), autojunk=False).get_opcodes()):
        if lost.intersection(old[start:end]):
            if at and not result[at - 1].endswith("\n"):
                result[at - 1] += newline
            result[at:at] = [line + newline for line in old[start:end] if line in lost or not line.strip()]
    return "".join(result)


def lost_lines(earlier: str, now: str) -> list[str]:
    """Those of the body that are gone. One that was only reworded or wrapped anew is not."""
    present = set(_bare(now))
    added = "\n".join(present - set(_bare(earlier)))
    missing = [line for line in _bare(body_of(earlier)) if line.strip() and line not in present]
    kept = stems(added)
    return [line for line in missing if len(stems(line) & kept) < REWORDED_SHARE * max(len(stems(line)), 1)]
