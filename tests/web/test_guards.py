"""Only the person's own browser gets in, and what is in notes and conversations stays text."""

import re
from html.parser import HTMLParser

import pytest
from world import add

from repaso.web.app import ACTIONS, PAGES

MARKUP = """<script>alert(1)</script> <img src=x onerror=alert(1)> "'></textarea><blink>"""


@pytest.mark.parametrize("token", [None, "", "wrong", "ñ"])
def test_nothing_is_served_or_done_without_the_token(world, site, waiting, token):
    form, before = site.fields(site.get("/"), "/approve"), world.files()
    query = {} if token is None else {"token": token, "ticket": token}
    answers = [site.client.get(path, params=query) for path in (*PAGES, "/static/keys.js", "/nowhere")]
    answers += [site.client.post(path, params=query, data=form) for path in ACTIONS]
    assert {answer.status_code for answer in answers} == {403}
    assert not any(site.token in answer.text for answer in answers)
    assert world.files() == before and not site.client.cookies


@pytest.mark.parametrize(
    "header",
    [
        {"Host": "example.com"},
        {"Host": "127.0.0.1.example.com:{port}"},
        {"Host": "example.com:{port}", "Origin": "http://example.com:{port}"},
        {"Origin": "https://example.com"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
    ],
)
def test_a_foreign_host_or_origin_is_refused_even_with_the_token(world, site, waiting, header):
    form, query = site.fields(site.get("/"), "/approve"), {"token": site.token}
    headers = {name: value.format(port=site.origin.rpartition(":")[2]) for name, value in header.items()}
    assert site.client.get("/", params=query, headers=headers).status_code == 403
    assert site.client.post("/approve", params=query, data=form, headers=headers).status_code == 403
    assert len(world.queue()) == 3
    site.client.post("/approve", params=query, data=form, headers={"Origin": site.origin})
    assert len(world.queue()) == 2


def test_the_address_that_a_browser_is_started_with_works_once(site):
    address = site.guard.address_for_once()
    assert site.token not in address
    assert [site.client.get(address).status_code for _ in range(2)] == [200, 403]


def test_following_a_link_changes_nothing_and_an_action_leads_nowhere_else(world, site, waiting):
    form = site.fields(page := site.get("/"), "/approve")
    site.get("/approve", 405, **form)
    assert len(world.queue()) == 3
    assert "Applied." in site.press(page, "/approve", back="//example.com/?a=b")


def test_only_memory_files_are_shown(world, site, waiting, home):
    (home / "diary.md").write_text("Private.")
    world.write("notes/real.md", "Real.")
    (world.memory / "notes/link.md").symlink_to(home / "diary.md")
    for path in (
        "../diary.md",
        str(home / "diary.md"),
        "~/diary.md",
        "notes/link.md",
        ".git/config",
        "notes",
        "",
        "\0",
    ):
        site.get("/memory/note", 404, path=path)
    assert "Real." in site.get("/memory/note", path="notes/real.md")


class Elements(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.found = []
        self.feed(page)

    def handle_starttag(self, tag, attributes):
        self.found.append((tag, dict(attributes)))


def test_text_stays_text_on_every_page(world, site):
    name = "notes/<blink>.md"
    links = "[a](javascript:alert(1)) ![b](https://example.com/b.png) [c](//example.com) [d](/undo) <ftp://example.com>"
    world.write(
        name, f"# {MARKUP}\n\n- {MARKUP} \u202e\n- {links}\n\n| {MARKUP} |\n|:-:|\n| x |\n\n```\n{MARKUP}\n```\n"
    )
    world.say(MARKUP, role="assistant", conversation="talk")
    said = world.say(f"I write {MARKUP} often.", conversation="talk")
    queued, applied = world.apply(
        add("USER.md", f"Writes {MARKUP} often.", said, section=MARKUP, reason=MARKUP),
        add("notes/habits.md", f"Often I write {MARKUP}", world.say(f"Often I write {MARKUP}")),
    )
    assert (queued.status, applied.status) == ("queued", "applied")
    pages = [
        *map(site.get, ("/", "/log", "/memory")),
        site.get("/log/cycle", id=applied.cycle),
        site.get("/memory/note", path=name, line=3),
        site.get("/memory/search", q=MARKUP),
        site.get("/conversation", message=said["message"]),
        site.press(site.get("/"), "/approve", **{f"text-{queued.id}": f"{MARKUP}<!-- x -->"}),
    ]
    for page in pages:
        assert "&lt;script&gt;" in page and "\u202e" not in page
        for tag, attributes in Elements(page).found:
            assert tag != "blink" and not any(name.startswith(("on", "style")) for name in attributes)
            assert tag != "script" or attributes["src"].startswith("/static/keys.js")
            assert attributes.get("src", "/static/").startswith("/static/")
            target = attributes.get("href", "#")
            assert re.match(r"#|/(?!/|undo)", target) or (
                attributes["rel"] == "noreferrer" and site.token not in target
            )


def test_the_browser_is_told_to_load_nothing_from_outside_and_to_keep_nothing(site):
    headers = site.client.get(site.address).headers
    assert headers["content-security-policy"].startswith("default-src 'none'; style-src 'self'; script-src 'self';")
    assert "unsafe" not in headers["content-security-policy"]
    assert (headers["cache-control"], headers["referrer-policy"]) == ("no-store", "same-origin")


def test_a_secret_that_a_hand_put_in_a_note_is_blanked(world, site):
    secret = "ghp_" + "a1B2c3D4e5F6" * 3
    world.write("notes/keys.md", f"# Key {secret}\n\n- The token is {secret}.\n")
    for page in (site.get("/memory"), site.get("/memory/note", path="notes/keys.md")):
        assert secret not in page
