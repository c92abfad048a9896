"""Nothing personal passes, and ordinary technical text does. Every person here is made up."""

import tarfile

import pytest

from repaso.memory.wiki.personal import Kind, personal_in

PERSONAL = {
    Kind.EMAIL: ["Send the report to ops@shop.example.", "Log in as `a.b+c@example.com`."],
    Kind.ADDRESS: ["Staging is 192.168.1.20.", "Use http://10.0.0.5:8080/", "HOST=172.20.1.1", "ssh fd12:3456::1"],
    Kind.HOME: ["Data is in /home/kit/data.", "`/Users/kit`", r"C:\Users\kit\shop", "~/work/shop", "`~/.ssh/deploy`"],
    Kind.PHONE: ["On call: +34 612 345 678.", "Call (415) 555-0132.", "Su móvil es el 612345678.", "555.123.4567"],
    Kind.MONEY: [
        "It costs $5 a month.",
        "Son 1.200 € al mes.",
        "The budget is 40k USD.",
        "Cuesta dos mil euros.",
        "Hosting is ₹5000.",
        "The budget is 40k a year.",
    ],
    Kind.NAME: [
        "Marta reviews each release.",
        "Ask Oyelaran before a deploy.",
        "Pregúntale a Xoán antes de publicar.",
        "Thandiwe said no to Kafka.",
        "It needs Dr. Okafor's consent.",
        "Lo revisa Íñigo.",
        "_Marta_ reviews.",
        "Marta/Pedro review it.",
        "First ask marta.",
        "Ping @okafor before a release.",
        "```sh\nmake release  # only once Marta is here\n```",
    ],
    Kind.MATTER: [
        "No deploys on Fridays, when my daughter swims.",
        "Releases wait while the maintainer is on sick leave.",
        "I'm quitting in May, so write it all down.",
        "`make release # not while my daughter swims`",
        "Short sessions, because of migraines.",
        "No publicar los martes, que voy a terapia.",
        "Hasta que cobre mi nómina, nada de servidores.",
    ],
}
ORDINARY = [
    "Ask @claude for a review, and tell @dependabot to rebase. It makes 300 calls a day. Set MAX_ADAM_STEPS.",
    "Run `make test` against 127.0.0.1:5432, and bind to 0.0.0.0 in Docker.",
    "Clone git@github.com:acme/shop.git, pin react@18.2.0 and torch==10.0.0.1, and export icon@2x.png.",
    "Settings are read from `~/.config/shop/config.toml`; the page is src/home/index.tsx.",
    "`GET /users/42` and `/api/users/list` need a token.",
    "The form at /users/settings posts to `/users/preferences/save`, and /users/{id}/orders is paged.",
    "Pass the tag as `$1`; `awk '{print $2}'` gives the name.",
    "The health check must pass. Kill child processes, and keep the font family.",
    "Store each price and salary as integer cents, in EUR.",
    "Ask Claude to run Jenkins; Ruby, Julia and MariaDB are supported. Mark slow tests. Max 3 retries.",
    "Tests use `alice` and `Bob` as fixtures. Ask before a deploy.",
    "Ejecuta las pruebas con pytest antes de publicar; cada nodo conoce su padre y la prioridad es baja.",
]


@pytest.mark.parametrize(("kind", "text"), [(kind, text) for kind, texts in PERSONAL.items() for text in texts])
def test_what_is_personal_is_found(kind, text):
    assert {found for found, _ in personal_in(text)} == {kind}


@pytest.mark.parametrize("text", ORDINARY)
def test_technical_text_passes(text):
    assert personal_in(text) == []


def test_a_lower_case_users_folder_is_a_home_when_it_is_somebodys(home):
    assert (Kind.HOME, "/users/oyelaran") in personal_in("It is in /users/oyelaran/data.", ["Kit Oyelaran"])
    assert (Kind.HOME, f"/users/{home.name}") in personal_in(f"It is in /users/{home.name}/data.")
    assert personal_in("It is in /mnt/c/users/kit/data.") == [(Kind.HOME, "/mnt/c/users/kit")]


def test_a_rare_name_is_found_once_it_is_known():
    text = "Releases are cut by Wanjiru."
    assert personal_in(text) == [] and personal_in(text, ["Wanjiru Kamau"]) == [(Kind.NAME, "Wanjiru")]


def test_public_instruction_files_and_records_raise_no_false_alarm(shared):
    with tarfile.open(shared / "memory-files.tar") as files:
        wanted = [f for f in files if f.isfile() and (f.name.endswith(("AGENTS.md", "CLAUDE.md")) or "/adr-" in f.name)]
        texts = [
            files.extractfile(file).read().decode(errors="replace") for file in wanted if file.name.endswith(".md")
        ]
    found = {what for text in texts for line in text.splitlines() for _, what in personal_in(line)}
    # One project's records name Michael Nygard, and plan a private network.
    assert len(texts) > 15 and {what for what in found if not what.startswith("10.")} == {"Michael"}
