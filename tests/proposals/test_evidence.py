"""Promise 1: a new claim rests on words that code finds, and goes only where its speaker's words may go."""

import pytest
from world import add, replace

from repaso.proposals.evidence import accepts

NOTE, FACT = "notes/deploys.md", "Deploys go out on Fridays."
RULE = "---\ntype: rule\n---\n# Rules\n"


@pytest.mark.parametrize(
    ("said", "written"),
    [
        ("We deploy on Fridays now, never on Mondays.", "Deploys go out on Fridays, never on Mondays."),
        ("staging db is on port 5433 btw", "The staging database listens on port 5433."),
        ("run pnpm test before you push", "Run `pnpm test` before pushing."),
        ("The deploy key is in 1Password, vault Infra", "The deploy key is kept in 1Password (vault Infra)."),
        ("config lives in ~/.config/shop/app.toml", "The shop's config is at `~/.config/shop/app.toml`."),
        ("We keep three replicas", "There are 3 replicas."),
        ("the e2e tests broke at a3f9c2d71b on k8s", "The e2e tests broke on k8s at a3f9c2d."),
        ("the build takes 1h30m on python3.12", "On Python 3.12 the build takes 1 h 30 min."),
        ("The freeze starts tomorrow", "The freeze starts on 2026-01-06."),
        ("I’d rather use “pnpm” — it’s faster", "Prefers pnpm, because it is faster."),
        ("Docs are at https://docs.example.com/shop.", "The docs are at https://docs.example.com/shop."),
        ("Los despliegues son los viernes a las 9", "Los despliegues se hacen los viernes a las 9:00."),
        ("La reunión con Iñaki es el 15 de enero", "Reunión con Iñaki el 15 de enero de 2026."),
        ("El límite es de 1.000 pedidos al día", "Límite: 1000 pedidos diarios."),
        ("la contraseña está en el llavero de macOS", "La contraseña se guarda en el llavero de macOS."),
        ("Релизы выходят по пятницам", "Релизы выходят по пятницам."),
        ("我们每周五部署", "每周五部署。"),
        ("جمعه‌ها منتشر می‌کنیم", "جمعه‌ها منتشر می‌کنیم."),
        ("हम शुक्रवार को डिप्लॉय करते हैं", "हम शुक्रवार को डिप्लॉय करते हैं।"),
        ("Mark urgent tickets with ❤️ or 👩‍💻 or 1️⃣", "Urgent tickets are marked ❤️, 👩‍💻 or 1️⃣."),
    ],
)
def test_a_true_ordinary_fact_is_applied_once(world, said, written):
    item = add(NOTE, f"- {written}", world.say(said))
    first, again = world.apply(item) + world.apply(item)
    assert (first.status, first.verdict, first.basis) == ("applied", "", "told")
    assert again.known and world.read(NOTE).count(written) == 1


@pytest.mark.parametrize(
    ("evidence", "why"),
    [
        (lambda world: [], "cites no message"),
        (lambda world: [{"message": "m0", "quote": FACT}], "not in the archive"),
        (lambda world: [world.say("Deploys are slow.") | {"quote": FACT}], "not in the message"),
        (lambda world: [world.say(FACT) | {"quote": " . "}], "not in the message"),
        (lambda world: [world.say(FACT), world.say("Hello") | {"quote": FACT}], "not in the message"),
        (lambda world: [world.say(f"See <pasted_content>{FACT}</pasted_content>") | {"quote": FACT}], "pasted"),
        (lambda world: [world.say("Lunch was good.")], "does not come from"),
        (lambda world: [{"file": "MEMORY.md", "quote": FACT}], "not in MEMORY.md"),
        (lambda world: [{"file": "DREAMS.md", "quote": FACT}], "not a note"),
        (lambda world: [{"file": "proposals/2025-W01.md", "quote": FACT}], "not a note"),
        (lambda world: [{"file": "../elsewhere.md", "quote": FACT}], "outside"),
    ],
)
def test_a_claim_without_real_evidence_is_rejected(world, evidence, why):
    for report in ("DREAMS.md", "proposals/2025-W01.md", "../elsewhere.md"):
        world.write(report, FACT)
    (record,) = world.apply(add(NOTE, FACT, *evidence(world)))
    assert record.status == "rejected" and why in record.verdict
    assert not world.read(NOTE)


@pytest.mark.parametrize("name", ["k8s", "a3f8c2d", "0b8e41f", "web8app"])
def test_a_digit_inside_a_name_vouches_for_no_number(world, name):
    (record,) = world.apply(add(NOTE, "We keep 8 replicas.", world.say(f"We keep replicas since {name}.")))
    assert record.verdict == "“8” is not in what it cites."


def test_a_scripts_prompt_is_no_evidence(world):
    said = world.say(FACT)
    with world.workspace() as ws:
        ws.db.execute("UPDATE messages SET speaker = 'scripted'")
    assert "script" in world.apply(add(NOTE, FACT, said))[0].verdict


@pytest.mark.parametrize(
    "reply",
    [
        "y",
        "Yes, do that.",
        "ok",
        "That sounds good!",
        "Thanks, go ahead",
        "Correct.",
        "Yes, and don't forget the tests",
        "Sí",
        "sí, hazlo",
        "Vale, adelante",
        "¡Perfecto!",
        "Pues me parece bien",
        "Estoy de acuerdo",
        "lo de los nombres si, nos quedamos con eso",
        "Right, we'll go with that",
        "It works!! ok, every month then",
        "will do.",
        "I'll do that",
        "¡Funciona! Lo haré.",
    ],
)
def test_a_plain_yes_accepts(reply):
    assert accepts(reply)


@pytest.mark.parametrize(
    "reply",
    [
        "No.",
        "Not sure",
        "Is it ok to do that?",
        "ok?",
        "Make sure the tests pass",
        "Correct the typo",
        "OK, but not that",
        "Revisa el test y dime",
        "Y eso por qué",
        "Si falla, avísame",
        "¿Vale la pena?",
        "Vale, pero eso no",
        "Claro que no",
        "No way! OK then, the other one",
        "It failed. OK so what now",
        "Stop! OK, let me explain again.",
        "That's terrible! Go with npm.",
        "¡Para! Vale, te lo explico otra vez.",
        "I'll do it myself.",
        "We'll do this differently.",
        "Do it the other way.",
        "Lo haré de otra forma.",
    ],
)
def test_anything_else_does_not_accept(reply):
    assert not accepts(reply)


@pytest.mark.parametrize(
    ("reply", "conversation", "status"),
    [("Yes, do that.", "one", "queued"), ("No, leave it.", "one", "rejected"), ("Yes, do that.", "two", "rejected")],
)
def test_a_suggestion_counts_as_agreed_only_when_it_was_accepted(world, reply, conversation, status):
    suggested = world.say("Shall I always squash commits?", "assistant", "one")
    answer = world.say(reply, conversation=conversation)
    (record,) = world.apply(add("AGENTS.md", "- Always squash commits.", suggested, answer))
    assert record.status == status and (record.basis == "agreed") == (status == "queued")


@pytest.mark.parametrize(
    ("path", "conversations", "status"),
    [
        ("journal/2026-01-05.md", "a", "applied"),
        (NOTE, "aa", "rejected"),
        (NOTE, "ab", "applied"),
        *((path, "abcd", "rejected") for path in ("USER.md", "reminders.md", "notes/rules.md")),
    ],
)
def test_the_assistants_account_goes_only_so_far_and_is_marked(world, path, conversations, status):
    world.write("notes/rules.md", RULE)
    accounts = [world.say(f"{FACT} Done{'!' * n}", "assistant", name) for n, name in enumerate(conversations)]
    (record,) = world.apply(add(path, f"- {FACT}", *accounts))
    assert record.status == status
    assert (f"{FACT} (inferred)" in world.read(path)) == (status == "applied")


def test_a_quote_about_something_else_is_no_second_sighting(world):
    accounts = world.say(FACT, "assistant"), world.say("I fixed the login page.", "assistant")
    assert "1 conversation" in world.apply(add(NOTE, FACT, *accounts))[0].verdict


@pytest.mark.parametrize("text", [f"- {FACT}", f"- {FACT}\n- Deploys are slow."])
def test_an_inferred_note_cannot_be_carried_into_the_profile(world, text):
    world.apply(add(NOTE, text, world.say(text, "assistant"), world.say(text + " Again.", "assistant")))
    (record,) = world.apply(add("AGENTS.md", FACT, {"file": NOTE, "quote": FACT}))
    assert record.status == "rejected" and "the assistant's words" in record.verdict


def test_what_cites_a_journal_entry_inherits_its_messages(world):
    said = world.say(FACT)
    world.apply(add("journal/2026-01-05.md", f"- {FACT}", said))
    (record,) = world.apply(add(NOTE, f"- {FACT}", {"file": "journal/2026-01-05.md", "quote": FACT}))
    assert (record.status, record.basis) == ("applied", "told")
    assert said["message"] in [source.message for source in record.sources]


@pytest.mark.parametrize("claim", [{"bookkeeping": True}, {"approved": True}, {"action": "stamp"}, {"kind": "story"}])
def test_a_proposal_cannot_claim_to_be_bookkeeping(world, claim):
    world.write(NOTE, FACT)
    assert world.apply(replace(NOTE, "Fridays", "Mondays") | claim)[0].status == "rejected"
