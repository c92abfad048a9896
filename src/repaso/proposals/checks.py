"""The checks on one item and its evidence. A new one is a function of a `Case`, and a line in `CHECKS`."""

import re
from collections.abc import Callable
from pathlib import PurePosixPath

from repaso.files import tidy_path
from repaso.memory.draft import Draft
from repaso.memory.header import fields_of
from repaso.memory.layout import CHRONICLES, THE_AGENTS, Role, is_rule
from repaso.memory.markdown import find_section, occurrences
from repaso.memory.wiki.records import status_of
from repaso.proposals.case import Case
from repaso.proposals.item import Basis, Item, Refusal
from repaso.proposals.literals import literals_missing
from repaso.proposals.public import why_not_public
from repaso.proposals.workspace import Workspace
from repaso.words import content_words, count, covered, fold

# Without a model to judge a rewording, this share of a moved text's words must come from the text it cites.
CARRIED_SHARE = 0.7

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
    trusted = case.judged and not case.ws.settings.traits.is_local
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
        raise Refusal(f"It is already in {tidy_path(case.item.path)}.", known=True)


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
