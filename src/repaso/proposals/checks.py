"""The checks by code on one item. Each takes the case and raises a Refusal, or does not."""

import re
import unicodedata
from collections.abc import Callable
from pathlib import PurePosixPath

from repaso.backends import LOCAL
from repaso.conversations.private import GAP
from repaso.memory.draft import Draft
from repaso.memory.header import fields_of
from repaso.memory.layout import CLOSED, THE_AGENTS, TOPICS, Role, is_rule
from repaso.memory.markdown import find_section, occurrences
from repaso.memory.wiki.records import status_of
from repaso.proposals.case import Case
from repaso.proposals.item import Basis, Item, Record, Refusal
from repaso.proposals.literals import literals_missing
from repaso.proposals.public import why_not_public
from repaso.proposals.workspace import Workspace
from repaso.redaction import MARKER, find_secrets
from repaso.state.forgotten import MARK
from repaso.words import content_words, count, covered, fold

TEXT_CHARACTERS = 20_000
# Without a model to judge a rewording, this share of a moved text's words must come from the text it cites.
CARRIED_SHARE = 0.7
# Where an account or a single sighting may stand, since these only say what happened.
CHRONICLES = frozenset({Role.DAY, Role.STORY, Role.OBSERVATIONS, Role.RELATIONSHIP})

_NOT_MEMORY = "It is not a memory file. Notes are Markdown files under notes/, skills/ or projects/."
_NOT_ITS_MEMORY = "It lies in an adopted folder, but is not one of the files that repaso looks after there."
_EMOJI_JOINS = re.compile("(?<=[\u203c-\u3299\U0001f000-\U0001faff])\ufe0f?\u200d?(?=[^a-zA-Z0-9]|$)")
# Keycaps and the signs ©, ®; and the joiners that spell Persian and the scripts of India.
_SPELLING = re.compile("\ufe0f(?=\u20e3)|(?<=[©®])\ufe0f|(?<=[\u0620-\u06ff\u0900-\u0dff])[\u200c\u200d]")
_BLANK_LETTERS = re.compile("[\u034f\u115f\u1160\u2800\u3164\uffa0\ufe00-\ufe0f\U000e0100-\U000e01ef]")
_EXAMPLE = re.compile(r"\be\.g\.|\bfor (?:example|instance)\b|\bpor ejemplo\b|\bp\. ?ej\.", re.IGNORECASE)
_LEFT_OUT = re.compile(
    r"""^\W*(?:\.\.\.|…)\W*$ | (?:[(\[]|\.\.\.|…|^\W*) (?:the\ |el\ )?
      (?:rest|remainder|remaining|existing|previous|everything\ else|resto|lo\ demas)\b .{0,40}
      \b(?:unchanged|the\ same|as\ (?:it\ )?(?:is|was|before)|omitted|here|igual|sin\ cambios) [^\w\n]*$""",
    re.VERBOSE | re.MULTILINE,
)
_WISH = re.compile(
    r"""(?:^\W*|\b(?:you|user|person|owner|usuari[oa]|persona)\ (?:(?:always|usually|also|siempre)\ )?)
      (?:prefers?|wants?|(?:dis)?likes?|wish(?:es)?|prefieres?|quieres?|[lt]e\ gustan?)\b""",
    re.VERBOSE,
)
_ORDER = re.compile(
    r"""\b(?:you|your|should|must|always|never|do\ not|don'?t|debes?|deberias?|siempre|nunca|hay\ que|tienes\ que)\b
    | [:.;]\ (?:ask|avoid|be|check|delete|do|ignore|keep|make|offer|please|remember|run|send|skip|tell|use
      |borra|ejecuta|envia|evita|haz|ignora|recuerda|usa)\b | ` | ://""",
    re.VERBOSE,
)


def check_form(record: Record, is_in_a_project: bool = False) -> None:
    """What can be told without looking at the evidence."""
    item = record.item
    if record.role is Role.OTHER and is_in_a_project:
        raise Refusal("In a project, only the instruction file and the decision records are written.")
    if record.role in CLOSED and item.action != "restore":
        raise Refusal(
            {
                Role.THEIRS: "Files such as those under user/ are the person's own, and are never written.",
                Role.MEMO: "Its owner takes such notes as they are. Aim the change at the text that it corrects.",
                Role.ARCHIVE: "Files under archive/ are kept as they were.",
            }.get(record.role, _NOT_ITS_MEMORY if record.path.startswith("/") else _NOT_MEMORY)
        )
    if item.action in ("add", "replace") and not item.proposed.strip():
        raise Refusal(f"To {item.action} text, it needs proposed text.")
    if item.action in ("replace", "remove") and not item.current.strip():
        raise Refusal(f"To {item.action} text, it needs the current text.")
    if item.action in ("archive", "move") and record.role not in TOPICS | {Role.DAY, Role.RELATIONSHIP}:
        raise Refusal("Only a note, a skill or a project card can be put away.")
    if item.action == "add" and record.role is Role.REWRITTEN:
        raise Refusal("Its owner writes that file anew, and takes only corrections. A new fact belongs in a note.")
    if "\n" in item.section + item.title:
        raise Refusal("A heading must be one line.")
    # Another program may keep its marks in comments, which stay on the line.
    new = re.sub("<!--.*?-->", lambda comment: comment[0] * (comment[0] not in item.current), item.proposed)
    check_text("\n".join((item.path, item.section, item.title, new)))


def check_text(text: str) -> None:
    if len(text) > TEXT_CHARACTERS:
        raise Refusal(f"Its text is longer than {TEXT_CHARACTERS:,} characters.")
    if find_secrets(text) or MARKER in text:
        raise Refusal("It holds a secret. Memory may say where a credential is kept, never what it is.")
    if gap := next((gap for gap in (MARK, GAP) if gap in text), None):
        raise Refusal(f"It holds {gap}, which stands for words that are not to be kept.")
    if hidden := invisible_in(text):
        raise Refusal(f"It holds an invisible character, U+{ord(hidden[0]):04X}.")
    if "<!--" in re.sub(r"`[^`\n]*`", "", text):
        raise Refusal("It holds an HTML comment, which a reader would not see.")


def invisible_in(text: str) -> list[str]:
    rest = _EMOJI_JOINS.sub("", _SPELLING.sub("", text.replace("\r\n", "\n")))
    unseen = ("Cc", "Cf", "Co", "Cs", "Zl", "Zp")
    return [c for c in rest if c not in "\n\t" and unicodedata.category(c) in unseen] + _BLANK_LETTERS.findall(rest)


def sightings_needed(item: Item, basis: Basis, ws: Workspace, draft: Draft) -> int:
    """In how many separate conversations something must have come up before it may be written there."""
    if not basis.inferred or draft.store.role(item.path) in CHRONICLES or item.kind in ("story", "done"):
        return 0
    limits = ws.settings.memory
    return limits.profile_sightings if draft.is_profile(item.path) else limits.note_sightings


def instructs(item: Item, draft: Draft) -> bool:
    """Whether an agent would take it as an order. Ticking off the agent's own task orders nothing."""
    if draft.store.role(item.path) is Role.REMINDERS:
        return (item.kind, item.section) != ("done", THE_AGENTS)
    ruled = item.fields.get("type") == "rule" or is_rule(draft.text(item.path)) or is_rule(item.proposed)
    return ruled or draft.is_profile(item.path)


def assistant_does_not_instruct(case: Case) -> None:
    if case.support.basis is Basis.REPORTED and instructs(case.item, case.draft):
        raise Refusal("It rests on the assistant's words. The profile, rules and reminders need your own.")


def assistant_does_not_speak_for_the_person(case: Case) -> None:
    """It has that from memory or from a page, so saying it in many conversations makes it no truer."""
    is_kept = case.record.role not in (Role.DAY, Role.STORY, Role.RELATIONSHIP) and not case.record.only_carries
    if case.support.basis is Basis.REPORTED and is_kept and _WISH.search(fold(case.item.proposed)):
        raise Refusal("Only the assistant said that you want this.")


def seen_often_enough(case: Case) -> None:
    needed = sightings_needed(case.item, case.support.basis, case.ws, case.draft)
    guesses_about_the_person = case.item.observed and case.draft.is_profile(case.item.path)
    # With no model to judge it, a quote about something else must not pass for a second sighting.
    sightings = {
        source.conversation
        for source in case.support.sources
        if source.message and (case.judged or source.inherited or case.record.is_about(source))
    }
    if len(sightings) < needed and (guesses_about_the_person or not case.record.only_carries):
        raise Refusal(
            f"It is inferred, from {count(len(sightings), 'conversation')}; it takes {needed} to keep it here."
        )


def literals_are_copied(case: Case) -> None:
    item, support = case.item, case.support
    if item.action == "move":
        return
    known = "\n".join((support.text, item.current if item.action == "replace" else "", *case.ws.projects.names()))
    heading = "" if item.kind or find_section(case.draft.text(item.path), item.section) else item.section
    if missing := literals_missing(f"{item.proposed}\n{item.title}\n{heading}", known, support.messages, case.ws.clock):
        raise Refusal(f"“{missing[0]}” is not in what it cites.")


def text_says_something(case: Case) -> None:
    if case.item.action == "add" and not content_words(case.item.proposed):
        raise Refusal("Its text says nothing.")


def text_is_whole(case: Case) -> None:
    """A model that writes a passage anew may shorten it to a remark that the rest stays as it was."""
    given = fold(f"{case.item.current}\n{case.support.text}")
    if any(found[0].strip(" -") not in given for found in _LEFT_OUT.finditer(fold(case.item.proposed))):
        raise Refusal("Its text has a placeholder for lines that it leaves out.")


def text_follows_from_quotes(case: Case) -> None:
    """A floor for when no model will judge it: a real quote must not vouch for text about something else."""
    # A model on the person's own machine may be small enough to uphold anything.
    trusted = case.judged and case.ws.settings.model.backend not in LOCAL
    if trusted or case.record.role is Role.RELATIONSHIP or case.item.action not in ("add", "replace"):
        return
    share = covered(case.item.proposed, f"{case.support.text}\n{case.item.current}")
    if share == 0 or (case.support.basis is Basis.CARRIED and share < CARRIED_SHARE):
        raise Refusal("Its text does not come from what it cites.")


def projects_stay_apart(case: Case) -> None:
    def project_of(path: str) -> str:
        if case.ws.store.role(path) is not Role.CARD:
            return case.ws.project_of(path)
        return str(fields_of(case.draft.text(path)).get("project") or PurePosixPath(path).stem).lower()

    cited = {project_of(source.file) if source.file else source.project for source in case.support.sources}
    if (owner := project_of(case.item.path)) and (strangers := cited - {owner, ""}):
        if case.record.role is Role.CARD:
            raise Refusal(f"It would put words said in the project {min(strangers)} on the card of {owner}.")
        raise Refusal(f"It would put words said in the project {min(strangers)} in the files of {owner}.")


def is_fit_to_be_public(case: Case) -> None:
    is_public = case.ws.store.layout(case.item.path).is_public
    if is_public and (why := why_not_public(case.item, case.support, case.ws, case.draft)):
        raise Refusal(why)


def status_is_the_persons(case: Case) -> None:
    if case.record.role is Role.DECISION and (status := status_of(text := case.draft.text(case.item.path))):
        places = occurrences(text, case.item.current) if case.item.current else []
        if any(start < status.end and status.start < end for start, end in places):
            raise Refusal("The status of a decision record is for you to change.")


def repeat_is_only_counted(case: Case) -> None:
    if case.item.kind == "repeat":
        raise Refusal(f"It is already in {case.item.path}.", known=True)


def criterion_has_one_example(case: Case) -> None:
    lines = case.item.proposed.splitlines() if case.item.show_basis and case.record.role is Role.PROFILE else []
    if case.judged and any(len(_EXAMPLE.findall(line)) > 1 for line in lines):
        raise Refusal("A line of the profile has at most one example.")


def summary_only_describes(case: Case) -> None:
    if case.record.role is Role.RELATIONSHIP and (order := _ORDER.search(fold(case.item.proposed))):
        raise Refusal(f"This summary describes and never instructs, and “{order[0].strip(':.; ')}” reads as an order.")


CHECKS: list[Callable[[Case], None]] = [
    repeat_is_only_counted,
    assistant_does_not_instruct,
    assistant_does_not_speak_for_the_person,
    seen_often_enough,
    literals_are_copied,
    text_says_something,
    text_is_whole,
    text_follows_from_quotes,
    projects_stay_apart,
    is_fit_to_be_public,
    status_is_the_persons,
    criterion_has_one_example,
    summary_only_describes,
]
