"""A made-up month on two machines, with a scripted model. `benchmarks/two_machines.py` lives many, and busier ones."""

import random
from datetime import UTC, datetime, timedelta

from cycles.reader import Reader, Said, filed
from machines import Machine, bare, in_step

from repaso.memory.header import fields_of
from repaso.schedule import due
from repaso.setup import memory_checks

START = datetime(2026, 1, 5, 9, tzinfo=UTC)
TOPICS = ("printers", "deploys", "invoices", "backups")


class Month:
    def __init__(self, home, seed, active, online):
        """On any day, a machine is used with the chance `active`, and then reaches the remote with `online`."""
        self.machines = Machine(home / "laptop"), Machine(home / "desktop")
        self.facts, self.refused, self.reads = [], [], dict.fromkeys(TOPICS, 0)
        self._remote, self._random, self._active, self._online = (
            bare(home / "remote.git"),
            random.Random(seed),
            active,
            online,
        )
        self._readers = {machine: Reader(machine.use_model()) for machine in self.machines}

    def live(self, days=30):
        for machine in self.machines:
            machine.join(self._remote)
        for day in range(days):
            for machine in self._random.sample(self.machines, 2):
                if self._random.random() < self._active:
                    self._use(machine, day)
        for machine in self.machines:
            machine.now = START + timedelta(days)
        self.machines[1].sync()
        self.machines[0].run("monthly")
        in_step(*self.machines)
        return self

    def _use(self, machine, day):
        machine.now, topic = START + timedelta(day), self._random.choice(TOPICS)
        path, fact = f"notes/{topic}.md", f"The {topic} need the setting {machine.name}{day}x."
        self.facts.append((path, fact))
        machine.say(self._readers[machine].learn(Said(fact, daily=filed(path, fact))), project="shop")
        if text := machine.read(path):
            # As Buddy's agents count their own reads.
            reads = fields_of(text)["access_count"]
            machine.write(path, text.replace(f"access_count: {reads}\n", f"access_count: {reads + 1}\n"))
            self.reads[topic] += 1
        if day % 7 == 3:
            self.refused.append(rule := f"Answer in the dialect {machine.name}{day}x.")
            machine.reject(machine.learn("USER.md", rule).id)
        machine.settings["sync"] = {"automatic": self._random.random() < self._online}
        with machine.workspace() as ws:
            kinds = due(ws.db, ws.settings, ws.clock.now())
        outcome = machine.run(kinds[-1])
        assert not (outcome.exit_status or outcome.warnings), outcome
        machine.settings["sync"] = {}

    def check(self):
        laptop, desktop = self.machines
        files = {path: content.decode() for path, content in laptop.files().items()}
        journal = "".join(text for path, text in files.items() if path.startswith("journal/2"))
        for path, fact in self.facts:
            assert (files[path].count(f"- {fact}\n"), journal.count(fact)) == (1, 1), fact
        assert not any(rule in text for rule in self.refused for text in files.values())
        assert not any("<<<<<<<" in text for text in files.values()) and laptop.queue() == desktop.queue() == []
        stories = "".join(text for path, text in files.items() if path.startswith("journal/weeks/"))
        assert "laptop" in stories and "desktop" in stories
        with desktop.workspace() as ws:
            assert list(memory_checks.links(ws)) == [] and ws.log.select("kind IN ('weekly', 'monthly')") == []
        return {topic: fields_of(files[f"notes/{topic}.md"])["access_count"] for topic in TOPICS}
