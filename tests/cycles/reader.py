"""A scripted model that knows what some sentences mean. It acts only on what a request shows it."""

from dataclasses import dataclass, field

from world import verdict

INVENTION = "Everyone was delighted."
RAPPORT = {"trust": "high for routine work", "tone": "brisk", "next_need": "help with the checkout"}


@dataclass
class Said:
    words: str
    kind: str = "fact"
    text: str = ""  # of its journal entry, if not the words themselves
    salience: int = 3
    speaker: str = "person"
    at_once: dict = field(default_factory=dict)  # a rule or a reminder
    closes: str = ""
    daily: dict | None = None
    weekly: dict | None = None


def filed(path, proposed, **more):
    return {"action": "add", "path": path, "proposed": f"- {proposed}", **more}


def quoted(path, *lines):
    return [{"file": path, "quote": line} for line in lines]


def texts(shown):
    return {file["path"]: file["text"] for file in shown["files"]}


def messages(shown):
    return [message for conversation in shown["conversations"] for message in conversation["messages"]]


class Reader:
    def __init__(self, model):
        self.known = {}
        model.on |= {task: getattr(self, task) for task in ("reflect", "daily", "weekly", "story", "check")}

    def learn(self, said):
        self.known[said.words] = said
        return said.words

    def _heard(self, shown):
        for message in messages(shown):
            for said in self.known.values():
                if said.words in message["text"] and not message.get("already_handled"):
                    yield said, [{"message": message["id"], "quote": said.words}]

    def reflect(self, shown):
        heard = list(self._heard(shown))
        entries = [
            {"kind": s.kind, "text": s.text or s.words, "salience": s.salience, "evidence": evidence, **s.at_once}
            for s, evidence in heard
        ]
        done = [
            {"reminder": reminder, "evidence": evidence}
            for said, evidence in heard
            for reminder in shown["open_reminders"]
            if said.closes and said.closes in reminder
        ]
        subject = shown["project"] or " ".join(entry["text"].split()[1] for entry in entries)
        rapport = {**RAPPORT, "last_interaction": f"work on {subject}"}
        return {"entries": entries, "done": done, "rapport": rapport if entries else None}

    def daily(self, shown):
        items, repeats = [], []
        for cited in (cited for entry in shown["entries"] for cited in entry["evidence"]):
            change = self.known[cited["quote"]].daily if cited["quote"] in self.known else None
            if change and change["proposed"] in texts(shown).get(change["path"], ""):
                repeats.append({"path": change["path"], "line": change["proposed"], "evidence": [cited]})
            elif change:
                items.append({**change, "evidence": [cited]})
        return {"items": items, "repeats": repeats}

    def weekly(self, shown):
        return {"items": [{**said.weekly, "evidence": cited} for said, cited in self._heard(shown) if said.weekly]}

    def story(self, shown):
        def sentences(entries):
            return [{"entries": [entry["entry"]], "text": entry["text"]} for entry in entries]

        told = []
        for story in shown["so_far"]:
            its = [entry for entry in shown["entries"] if entry["story_of"] == story]
            weightiest = sorted(its, key=lambda entry: -entry["salience"])[:2]
            told += [*sentences(weightiest), {"entries": [its[0]["entry"]], "text": INVENTION}]
        return {
            "story": told,
            "done": sentences(entry for entry in shown["entries"] if entry["text"].startswith("Renewed")),
            "stuck": sentences(entry for entry in shown["entries"] if entry["kind"] == "thread"),
        }

    def check(self, shown):
        invented = "No entry says so."
        return {"verdicts": [verdict(item, invented * (item.get("proposed") == INVENTION)) for item in shown["items"]]}
