"""Lives the biography as the daemon and the person would, and keeps what memory looked like on each day."""

import posixpath
import re
from datetime import UTC, date, datetime, time, timedelta

from cycles import biography
from cycles.reader import Reader, Said

from repaso.demo.script import Conversation, Turn
from repaso.demo.transcripts import write_conversation
from repaso.schedule import due

START = date(2026, 1, 5)
DAYS, IDLE_DAYS = 180, 30
EVERY_NIGHT_UNTIL = 65
NOVEMBER = range(-63, -35)


def day(iso):
    return (date.fromisoformat(iso) - START).days


def moment(number, hour, minute=0):
    return datetime.combine(START + timedelta(number), time(hour, minute), UTC)


def is_switched_on(number):
    """Later on, the machine is off on most nights that follow a day of routine, and the next run catches up."""
    today = moment(number, 6)
    follows_an_event = any(when == number - 1 for when, _ in biography.EVENTS)
    return not EVERY_NIGHT_UNTIL < number < DAYS - 1 or today.weekday() == 6 or today.day == 1 or follows_an_event


def talk(world, start, project, *turns, agent="claude-code"):
    """Saves a transcript in the agent's own format."""
    write_conversation(world.home, Conversation(start.toordinal(), start.time(), agent, project, turns), start)


def links(files, path):
    targets = re.findall(r"\]\(([^)]+)\)", files[path])
    return [posixpath.normpath(posixpath.join(posixpath.dirname(path), target)) for target in targets]


def within_three_links(files):
    reached = {"MEMORY.md"}
    for _ in range(3):
        reached |= {target for path in reached for target in links(files, path)}
    return reached


def snapshot(world):
    return {path: content.decode() for path, content in world.files().items()}


class Life:
    def __init__(self, world):
        self.world, self.model = world, world.use_model()
        self.reader = Reader(self.model)
        self.model.on |= {"tidy": biography.tidy, "merge": biography.merge, "monthly": biography.monthly}
        self.morning = {}  # The files after each night's run.
        self.waiting = {}  # The queue at the same time.
        self.records = []
        self.conversations = 0
        world.settings = {"memory": {"note_lines": 10, "profile_characters": 520}}

    def live(self):
        for path, text in biography.BY_HAND.items():
            self.world.write(path, text)
        for number in NOVEMBER:
            self._work(number, [biography.routine(number * 3 + n + 700) for n in range(3)])
        self._run(moment(0, 5), "monthly", since=START + timedelta(NOVEMBER.start))
        for number in range(DAYS):
            self.night(number)
            self._work(number, [biography.routine(number) if number % 7 < 2 else Turn(person="Run the tests.")])
            if number == 0:
                self._run(moment(0, 12), "reflect")
                self.first_noon, self.first_queue = snapshot(self.world), self.world.queue()
        return self

    def night(self, number):
        now = moment(number, 6)
        with self.world.workspace() as ws:
            kinds = due(ws.db, ws.settings, now)
        if kinds and is_switched_on(number):
            self._run(now, kinds[-1])
        self.morning[number], self.waiting[number] = snapshot(self.world), self.world.queue()
        if now.weekday() == 6 and self.waiting[number] and number not in biography.HOLIDAY:
            assert not self.world.approve(*(record.id for record in self.waiting[number])).problems

    def run_all(self):
        """Deals with the last days' conversations, so that nothing is left waiting."""
        self._run(moment(DAYS, 6), "monthly")

    def _run(self, now, kind, **options):
        self.world.now = now
        outcome = self.world.run(kind, scheduled=True, **options)
        assert not outcome.exit_status, outcome
        self.records += outcome.records.values()

    def _work(self, number, routine):
        if moment(number, 9).weekday() > 4 or number in biography.HOLIDAY:
            return
        for project, steps in {"shop": routine, "garden": []}.items():
            steps = steps + biography.EVENTS.get((number, project), [])
            if turns := [turn for step in steps for turn in self._turns(step)]:
                talk(self.world, moment(number, 9), project, *turns, agent=("claude-code", "codex")[number % 2])
                self.conversations += 1

    def _turns(self, step):
        if not isinstance(step, Said):
            return [step]
        words = self.reader.learn(step)
        if step.speaker == "assistant":
            return [Turn(person="How did it go?"), Turn(assistant=words)]
        return [Turn(person=words), Turn(assistant="Noted.")]
