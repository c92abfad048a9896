"""What Ana says, by day, and what a model makes of the files that come of it. Day 0 is Monday 2026-01-05."""

from cycles.reader import Said, filed, quoted, texts
from world import add, remove, replace

from repaso.demo.script import Turn

HOLIDAY = range(35, 56)  # 9 February to 1 March
PORT = "The staging database listens on port 5433."
OLD_HOST, NEW_HOST = "Invoices are rendered on the host pluto.", "Invoices are rendered on the host saturn."
BRIEF, TERSE = "Keep answers short.", "Skip the closing summary in answers."
COMMITS = "Write commit messages in the imperative, with a body that says why the change was needed."
ROLE, HOME = "Works as a backend engineer on an online shop.", "Lives in Madrid."
WHO = "I am a backend engineer on an online shop, and live in Madrid."
RETRIES = [f"Calls to the {name} API must be retried, as it drops requests." for name in ("carrier", "tax", "mail")]
PRINCIPLE = "Calls to any outside API must be retried."
PRINTER = [f"The label printer needs its {part} cleaned monthly." for part in ("roller", "sensor", "blade", "tray")]
WAREHOUSE = [f"Aisle {n} of the warehouse holds {goods}." for n, goods in enumerate(
    ["lamps", "rugs", "chairs", "mirrors", "vases", "clocks", "candles", "frames"], 1
)]  # fmt: skip
PEOPLE = {"Marta": "runs support", "Iker": "keeps the books", "Noor": "designs the storefront", "Tom": "buys stock"}

BY_HAND = {
    "notes/passport.md": "---\npinned: true\ncreated: 2025-01-01\n---\n# Passport\n\n- It is in the blue folder.\n",
    "notes/reviews.md": "---\ntype: feedback\ncreated: 2025-01-01\n---\n# Reviews\n\n- Review tests first.\n",
    "notes/office.md": "# Office\n\n- The standup starts at 9:30.\n",
}


def fact(words, path, **more):
    change = {name: more.pop(name) for name in ("related", "type", "section", "title") if name in more}
    return Said(words, daily=filed(path, words, **change), **more)


def rule(words, text, kind="preference"):
    return Said(words, kind, text, at_once={"rule": {"text": text}})


def task(words, text, date, owner):
    return Said(words, "task", text, at_once={"reminder": {"task": text, "date": date, "owner": owner}})


def account(words, path, proposed):
    return Said(words, "lesson", speaker="assistant", daily=filed(path, proposed))


def habit(words):
    wish = "Likes to see the diff before a commit."
    return Said(
        words, "habit", "Asked to see the diff before the commit.", 2, daily=filed("USER.md", wish, inferred=True)
    )


def reads(path):
    return Turn(read=f"agent-memory/{path}")


def runs(command):
    return Turn(run=command)


CACHE = ("notes/build-cache.md", "A stale build cache breaks the asset pipeline.")
RELEASE = ("skills/release.md", "To release, tag the commit and then run `make publish`.")
OUTAGE = "The billing webhook charged 40 customers twice yesterday."
THREAD = "The refund export still times out."

# (day, project): what is said and read. Claude Code is used on even days, and Codex on odd ones.
EVENTS = {
    (0, "shop"): [
        Said("It is raining again.", salience=1),
        Said(OUTAGE, "lesson", salience=5, daily=filed("notes/billing.md", "The billing webhook can charge twice.")),
        rule("No! Never push to main, open a pull request.", "Never push to main; open a pull request.", "correction"),
        task("I must renew the TLS certificate on Friday.", "Renew the TLS certificate", "2026-01-09", "person"),
        task("On Friday, check the backups for me.", "Check the backups", "2026-01-09", "agent"),
        fact(PORT, "notes/staging-database.md"),
        Said(THREAD, "thread", daily=filed("MEMORY.md", THREAD)),
    ],
    (1, "shop"): [
        account("The asset pipeline broke because the build cache was stale.", *CACHE),
        account("I released it: I tagged the commit, then ran `make publish`.", *RELEASE),
        account("The fonts failed to load once.", "notes/fonts.md", "The fonts can fail to load."),
        habit("Show me the diff before you commit."),
    ],
    (1, "garden"): [
        fact("The drip valve opens at dawn.", "notes/irrigation.md"),
        fact("Tomatoes go in the south bed.", "notes/tomatoes.md", related=["notes/irrigation.md"]),
        fact("The compost bin stands behind the shed.", "notes/compost.md"),
        fact("Roses are pruned in late winter.", "notes/roses.md", type="seasonal"),
        fact("The garden planner stores its beds in SQLite.", "projects/garden.md", section="Decisions"),
    ],
    (2, "shop"): [
        fact("The staging database is restored every night.", "notes/staging-databases.md"),
        Said("I'm a backend engineer on an online shop.", daily=filed("USER.md", ROLE)),
        Said("I live in Madrid.", daily=filed("USER.md", HOME)),
        rule("Keep your answers short, always.", BRIEF),
        reads("notes/staging-database.md"),
    ],
    (3, "shop"): [
        account("The build cache was stale again, which broke the asset pipeline.", *CACHE),
        habit("Let me see the diff first, then commit."),
        reads("notes/staging-database.md"),
    ],
    (4, "shop"): [
        Said("I renewed the TLS certificate.", "outcome", "Renewed the TLS certificate.", closes="TLS"),
        runs("cat ~/agent-memory/notes/staging-database.md"),
    ],
    (7, "shop"): [
        account("Released: tagged the commit and ran `make publish`.", *RELEASE),
        runs("sed -n 1,20p ~/agent-memory/notes/staging-database.md"),
        Said("Please drop the cheerleading, I like it dry.", "preference", weekly=filed("SOUL.md", "Be dry in tone.")),
    ],
    (8, "shop"): [habit("Diff first, please, before the commit."), reads("notes/staging-database.md")],
    (9, "shop"): [fact(line, "notes/outside-apis.md", title="Outside APIs") for line in RETRIES],
    (10, "shop"): [fact(line, "notes/warehouse.md") for line in WAREHOUSE + PRINTER],
    (14, "shop"): [Said("As I said, staging is on port 5433.", daily=filed("notes/staging-database.md", PORT))],
    (15, "shop"): [fact(OLD_HOST, "notes/invoices.md"), rule("Always skip the closing summary in answers.", TERSE)],
    (21, "shop"): [fact(f"{name} {job}.", f"notes/{name.lower()}.md") for name, job in PEOPLE.items()],
    (22, "shop"): [fact(NEW_HOST, "notes/hosts.md"), fact("The standup starts at 10:00.", "notes/meetings.md")],
    (63, "shop"): [rule(f"From now on: {COMMITS}", COMMITS)],
    (100, "shop"): [reads("archive/notes/tomatoes.md")],
    (101, "garden"): [fact("The compost is turned on Saturdays.", "notes/compost.md")],
    (170, "shop"): [reads("notes/staging-database.md")],
}


def routine(number):
    part = ("cart", "search", "coupon", "address", "wishlist", "receipt", "login")[number % 7]
    words = f"We shipped ticket {1000 + number}, which fixes the {part} page."
    return Said(words, "outcome", words.replace("We s", "S"), 4 if number % 9 == 0 else 2)


def tidy(shown):
    files, items = texts(shown), []
    apis = files.get("notes/outside-apis.md", "")
    if all(line in apis for line in RETRIES) and PRINCIPLE not in apis:
        cases = quoted("notes/outside-apis.md", *RETRIES)
        items.append(add("notes/outside-apis.md", f"- {PRINCIPLE}", *cases, inferred=True))
    for line in PRINTER if "notes/warehouse.md" in shown["overgrown"] else ():
        cited = quoted("notes/warehouse.md", line)
        items.append(add("notes/label-printer.md", f"- {line}", *cited, group="split", related=["notes/warehouse.md"]))
        items.append(remove("notes/warehouse.md", line, *cited, group="split"))
    if ROLE in files.get("USER.md", "") and WHO not in files["USER.md"]:
        items.append(add("USER.md", WHO, *quoted("USER.md", ROLE, HOME), section="Who I am"))
    return {"items": items}


def merge(shown):
    cited = quoted("AGENTS.md", BRIEF, TERSE)
    merged = replace("AGENTS.md", BRIEF, "Keep answers short, with no closing summary.", *cited, group="a")
    both = [merged, remove("AGENTS.md", TERSE, *cited, group="a")]
    return {"items": both if TERSE in texts(shown)["AGENTS.md"] else []}


def monthly(shown):
    def place(line):
        return next(({"path": path, "line": line} for path, text in texts(shown).items() if line in text), None)

    # It takes the older host for the likelier: the record has to overrule it.
    pairs = [(OLD_HOST, NEW_HOST), ("The standup starts at 10:00.", "The standup starts at 9:30.")]
    found = [{"reason": "They disagree.", "likelier": place(one), "other": place(other)} for one, other in pairs]
    people = [path for name in PEOPLE if (path := f"notes/{name.lower()}.md") in shown["loose_notes"]]
    return {
        "contradictions": [pair for pair in found if pair["likelier"] and pair["other"]],
        "folders": [{"reason": "They are colleagues.", "name": "people", "notes": people}],
    }
