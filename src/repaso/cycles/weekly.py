"""Weekly: holds the person's words against memory and memory against itself, and tells the week's story."""

from collections import Counter
from collections.abc import Iterator

from msgspec import Struct

from repaso.conversations.message import Message
from repaso.cycles import moving_down, observations, stories, wiki
from repaso.cycles.backlog import learning_since, waiting_conversations
from repaso.cycles.changes import Change, Changes, items_from
from repaso.cycles.daily import HOUSEKEEPING, prepared
from repaso.cycles.produced import shown_produced
from repaso.cycles.rounds import next_rounds
from repaso.cycles.talk import lots
from repaso.cycles.twins import find_twins
from repaso.cycles.view import Task, View
from repaso.memory.layout import TOPICS
from repaso.memory.markdown import statements
from repaso.proposals.item import Item
from repaso.proposals.questions import Batch, Questions
from repaso.proposals.verify import Proposal
from repaso.proposals.workspace import Workspace

# So many projects are reviewed each week however little was typed there; the others once it comes to that much.
BUSIEST, ENOUGH_CHARACTERS = 3, 1_000


class Review(Struct):
    items: list[Change]
    decisions: list[wiki.Decided] = []


def propose(ws: Workspace, questions: Questions) -> Proposal:
    view = View(ws)
    if not questions.judged:
        return Proposal(list(moving_down.by_rule(view, ws, questions)), [find_twins, *HOUSEKEEPING])
    with questions.together():
        reviews = questions.ask("weekly", Review, lambda: _review(ws, questions, view))
        tidied = questions.ask("tidy", Changes, lambda: _tidy(ws, questions, view))
        moves = moving_down.by_model(view, ws, questions)
        told = stories.of_weeks(ws, questions, view.draft) + stories.of_projects(ws, questions, view.draft)
    items: list[Item] = []
    for review in reviews:
        items += wiki.placed(items_from(review.reply.items, review.bad, review.batch, view, ws), view, ws)
        items += wiki.decision_items(review.reply.decisions, review.batch.about, view, ws)
    for answer in tidied:
        items += items_from(answer.reply.items, answer.bad, answer.batch, view, ws)
    items, joined = prepared(items, view, ws, questions)
    items += moving_down.apart_from(moves, items)
    return Proposal(items + told, [*joined, stories.link_down, stories.shorten_cards, find_twins, *HOUSEKEEPING])


def _review(ws: Workspace, questions: Questions, view: View) -> Iterator[Batch]:
    progress, task = questions.progress("weekly"), Task(ws, "weekly", Review, optional=["wiki"])
    conversations = [talk for talk in waiting_conversations(ws, progress) if any(m.speaker == "human" for m in talk)]
    for lot in lots(_where_enough_was_said(conversations, ws), ws, task.input_room, with_accounts=False):
        material = {
            "project": lot.project,
            "card": view.card(lot.project),
            **wiki.shown_wiki(lot.project, view, ws),
            **view.around(lot.words, lot.project, task.files_room - wiki.room_for(lot.project, ws)),
            "observations": observations.shown_observations(" ".join(lot.words), lot.project, ws, task.lists_room // 3),
            "proposed_before": shown_produced(lot.messages, ws, task.lists_room * 2 // 3),
            "conversations": lot.conversations,
        }
        yield task.batch(material, lot.messages, lot.project)


def _where_enough_was_said(conversations: list[list[Message]], ws: Workspace) -> list[list[Message]]:
    """A few sentences show no pattern, and reflect has read them. They wait until more is said in their project."""
    waiting = Counter[str]()
    for message in (message for talk in conversations for message in talk if message.speaker == "human"):
        waiting[ws.projects.name(message.project)] += len(message.text)
    if minor := {name for name, size in waiting.items() if size < ENOUGH_CHARACTERS}:
        minor -= _busiest(ws)
    return [talk for talk in conversations if ws.projects.name(talk[0].project) not in minor]


def _busiest(ws: Workspace) -> set[str]:
    query = """SELECT agent, conversation, project, sum(length(text)) FROM messages
        WHERE speaker = 'human' AND time >= ? GROUP BY project, agent, conversation"""
    typed = Counter[str]()
    for agent, conversation, folder, size in ws.db.execute(query, [learning_since(ws)]).fetchall():
        if not ws.exclusions.cover(agent, conversation, folder):
            typed[ws.projects.name(folder)] += size
    return {name for name, _ in typed.most_common(BUSIEST)}


def _tidy(ws: Workspace, questions: Questions, view: View) -> Iterator[Batch]:
    task, limit = Task(ws, "tidy", Changes), ws.settings.memory.note_lines

    def is_overgrown(path: str) -> bool:
        is_ours = ws.store.role(path) in TOPICS and ws.store.layout(path).is_home
        could_be = view.draft.text(path).count("\n") >= limit  # Far quicker to tell, for thousands of notes.
        return is_ours and could_be and len(statements(view.text(path))) > limit

    for round in next_rounds(questions.progress("tidy"), view, ws, most=1, one_at_a_time=is_overgrown):
        overgrown = [path for path in round.paths if is_overgrown(path)][:1]
        files = view.files(overgrown, "", task.files_room, each=task.files_room)
        files += view.files(
            [p for p in (*view.profile, view.working, *round.paths) if p not in overgrown], "", task.input_room - 1_000
        )
        material = {
            "files": files,
            "overgrown": overgrown,
            "other_notes": view.names(view.draft.paths(TOPICS), files),
            "proposed_before": shown_produced([view.path(file["path"]) for file in files], ws, task.lists_room),
        }
        yield task.batch(material, round.subjects)
