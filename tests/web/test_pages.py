"""What each page shows and its buttons do, without a browser."""

import html
import os
import re

import pytest
from world import add, archive

from repaso import runner
from repaso.setup.interview import archive_answers
from repaso.state.lock import hold
from repaso.web.plots import plot

NOTE = "notes/backups.md"


def words(page):
    return " ".join(re.sub(r"<[^>]*>", " ", page.partition("<main")[2]).split())


@pytest.fixture
def learned(world):
    return world.apply(add(NOTE, "- Backups run on Fridays.", world.say("Mind that backups run on Fridays.")))[0]


def test_a_new_home_has_every_page_and_is_left_as_it_is(world, site):
    shown = {
        "/": "with <code>repaso init</code>",
        "/log": "Nothing has happened",
        "/memory": "Nothing is here",
        "/health": "nothing to count",
    }
    assert [path for path, text in shown.items() if text not in site.get(path)] == []
    assert "Nothing found." in site.get("/memory/search", q="anything")
    for path in ("/log/cycle", "/conversation", "/memory/note", "/nowhere"):
        assert "There is nothing here" in site.get(path, 404, id="x", message="x", path="notes/x.md")
    assert not world.memory.exists()


def test_a_change_has_its_words_marked_and_its_quote_in_its_conversation(site, waiting):
    page = site.get("/", page="-3", at="x")
    assert "Lives in <del>Lugo</del>." in page and "Lives in <ins>Vigo</ins>." in page
    assert "Not there. <mark>I live in Vigo now</mark>, by the port." in page
    assert "Where shall I send it?" in page and "Where shall I send it?" in site.follow(page, "Open the conversation")


def test_a_conversation_that_was_excluded_since_is_not_shown(world, site):
    said = world.say("I prefer metric units, and sardines.", project="secret")
    world.apply(add("USER.md", "Prefers metric units.", said | {"quote": "I prefer metric units"}))
    assert "sardines" in site.get("/")
    world.settings["conversations"] = {"exclude_projects": ["/projects/secret"]}
    assert "sardines" not in site.get("/")
    site.get("/conversation", 404, message=said["message"])


def test_an_answer_to_a_change_that_was_decided_meanwhile_is_not_used(world, site, waiting):
    page = site.get("/")
    world.reject(waiting[0].id)
    assert "your answer was not used" in site.press(page, "/approve") and "Lugo" in world.read("USER.md")


def test_a_change_that_no_longer_fits_says_so(world, site, waiting):
    world.write("USER.md", "- Lives at sea.\n")
    assert "no longer fits" in site.press(site.get("/"), "/approve") and world.read("USER.md") == "- Lives at sea.\n"


def test_a_no_can_be_taken_back(world, site, waiting):
    site.press(site.press(site.get("/"), "/reject"), "/approve")
    assert "Vigo" in world.read("USER.md")


def test_a_wording_that_cannot_be_used_is_kept_in_its_box(world, site, waiting):
    page = site.press(site.get("/"), "/approve", **{f"text-{waiting[0].id}": "Lives <!-- here -->"})
    assert "cannot be used" in page and "Lives &lt;!-- here --&gt;</textarea>" in page and len(world.queue()) == 3


def test_a_wording_keeps_the_joiners_that_spell_it(world, site):
    line = "Greets with می\u200cخواهم"
    (record,) = world.apply(add("USER.md", f"- {line}.", world.say(f"{line}.")))
    page = site.get("/")
    offered = re.search(r"<textarea[^>]*>(.*)</textarea>", page)[1]
    site.press(page, "/approve", **{f"text-{record.id}": f"{offered} Always."})
    assert f"{line}. Always." in world.read("USER.md")


def test_while_a_run_is_active_pages_are_shown_and_an_answer_waits(world, site, waiting, home):
    with hold(home / ".local/share/repaso"):
        assert "Another repaso run is active" in site.press(site.get("/"), "/approve")
    assert len(world.queue()) == 3


def test_a_state_folder_that_cannot_be_used_gets_a_page_that_says_so(site, home):
    (home / ".local").write_text("In the way.")
    assert "This page cannot be shown" in site.get("/", 500)


def test_the_log_has_each_cycle_with_its_diff_cost_and_undo(world, model, site, learned):
    with world.workspace() as ws:
        ws.db.execute("UPDATE calls SET dollars = 0.25")
    log = site.get("/log")
    assert "Monday, 5 January 2026" in log and "1 applied" in log and "1 request · $0.25" in log
    assert "<ins>+- Backups run on Fridays.</ins>" in site.follow(log, "Diff")
    undone = site.press(log, "/undo")
    assert not world.read(NOTE)
    site.press(undone, "/undo")
    assert "Fridays" in world.read(NOTE)


def test_a_note_has_its_links_and_says_why_a_line_is_there(world, site, learned):
    world.write(NOTE, world.read(NOTE) + "- By hand: see [[disks]] and [gone](gone.md).\n")
    world.write("notes/disks.md", "# Disks\n\nTwo of them.\n")
    page = site.get("/memory/note", path=NOTE)
    assert "Two of them." in (disks := site.follow(page, "disks")) and "Linked from Backups" in words(disks)
    assert "and gone." in page
    first = site.follow(page, "Why?")
    assert "<mark>Mind that backups run on Fridays.</mark>" in first
    assert "No cycle wrote this line" in site.follow(first, "Why?")
    assert "<mark>Fridays</mark>" in site.get("/memory/search", q="friday", **{"in": "memory"})


def test_a_pin_protects_the_note_is_logged_and_can_be_undone(world, site, learned):
    before = world.files()
    page = site.press(site.get("/memory/note", path=NOTE), "/pin")
    assert "\npinned: true\n" in world.read(NOTE) and "You pinned" in site.get("/log")
    assert f"Pin {NOTE}" in world.read("proposals/latest.md") and not world.git("status", "--porcelain")
    assert world.apply(add(NOTE, "Tapes go off site.", world.say("Tapes go off site.")))[0].status == "queued"
    site.press(page, "/undo")
    assert world.files() == before


@pytest.mark.parametrize(
    "text",
    [
        "Bare.",
        "\ufeff# Title\r\n\r\nText.\r\n",
        "---\ntitle: a: b\n---\nText.\n",
        "---\ntype: user\npinned: no\n---\nText.\n",
    ],
)
def test_a_note_of_any_form_is_pinned_and_unpinned(world, site, text):
    world.write(NOTE, text)
    pinned = site.press(site.get("/memory/note", path=NOTE), "/pin")
    assert "Unpin" in pinned and "Unpinned." in site.press(pinned, "/pin")
    assert "pinned: false" in world.read(NOTE) and world.read(NOTE).endswith(text[-6:])


def test_what_came_of_a_button_is_told_though_its_page_has_gone(world, site, learned):
    form = site.fields(site.get("/memory/note", path=NOTE), "/pin")
    (world.memory / NOTE).unlink()
    response = site.client.post("/pin", params={"token": site.token}, data=form)
    assert response.status_code == 404 and f"{NOTE} is not there." in response.text


def test_a_pin_that_cannot_be_taken_off_says_so(world, site):
    world.write(NOTE, text := "---\nmetadata:\n  pinned: true\n---\nText.\n")
    assert "by hand" in site.press(site.get("/memory/note", path=NOTE), "/pin") and world.read(NOTE) == text


def test_a_note_comes_back_from_the_archive_and_that_can_be_undone(world, site, learned):
    (put_away,) = world.apply(archive(NOTE, world.say("Forget about the backups, we no longer run them.")))
    if put_away.status == "queued":
        world.approve(put_away.id)
    before, archived = world.files(), site.get("/memory/note", path=f"archive/{NOTE}")
    world.wait(days=3)
    page = site.press(archived, "/bring-back")
    assert "last_accessed: 2026-01-08" in world.read(NOTE) and NOTE in world.read("MEMORY.md")
    assert "Mind that backups" in site.follow(page, "Why?") and "You brought back" in site.get("/log")
    assert "Undone." in site.press(page, "/undo") and world.files() == before
    world.write(NOTE, "A new one.\n")
    assert "is there already" in site.press(archived, "/bring-back") and world.read(NOTE) == "A new one.\n"


def test_health_has_the_figures_of_stats_and_each_agents_limit(world, site, learned, home):
    (home / ".claude").mkdir()
    world.write("MEMORY.md", "- A line.\n" * 150)
    page = site.get("/health")
    assert "<title>5 Jan 2026: 1</title>" in page
    assert re.search(r"Claude Code Briefing at the start [\d,]+ of 9,500 bytes MEMORY.md 150 of 200 lines", words(page))


def test_health_plots_each_week_against_the_limit_that_the_agent_was_nearest_to(world, site, home):
    (home / ".claude").mkdir()
    shares = []
    for lines, fact in ((120, "backups run on Fridays"), (180, "lunch is at noon")):
        world.write("MEMORY.md", "".join(f"- Line {number}.\n" for number in range(lines)))
        world.say(f"Remember that {fact}.")
        world.run("daily")
        shares.append(round(len(world.read("MEMORY.md").rstrip().splitlines()) / 2))
        world.wait(days=14)
    plot = site.get("/health").partition('aria-label="Claude Code"')[2].partition("</svg>")[0]
    first, second = shares
    assert 60 <= first < second and "its limit" in plot
    assert re.findall(r"<title>(.*) 2026: (\d+)%", plot) == [
        ("5 Jan", f"{first}"),
        ("12 Jan", f"{first}"),
        ("19 Jan", f"{second}"),
    ]


@pytest.mark.parametrize(
    ("values", "whole", "top"), [([0], True, 2), ([3], True, 4), ([530, 9], True, 600), ([0.07], False, 0.08)]
)
def test_a_plots_scale_is_round_and_holds_its_bars(values, whole, top):
    drawn = plot(values, whole=whole)
    assert drawn.top == pytest.approx(top) and drawn.bars[0].height == pytest.approx(100 * values[0] / top)


def test_every_page_speaks_spanish(world, site):
    os.environ["LANG"] = "es_ES.UTF-8"
    world.say("Recuerda que las copias se hacen los viernes.")
    world.say("A partir de ahora, usa unidades métricas.")
    world.run("weekly")
    review, log = site.get("/"), site.get("/log")
    pages = [review, log, site.follow(review, "Abrir la conversación"), site.get("/health"), site.get("/memory")]
    pages += [
        site.follow(log, "Ciclo diario"),
        site.get("/memory/search", q="métricas"),
        site.press(review, "/approve"),
    ]
    for page in pages:
        assert '<html lang="es">' in page
        assert not re.findall(r"(?i)\b(?:the|it|is|in|to|you|your|and|of|why|not)\b", words(page))


def test_what_goes_wrong_is_told_in_spanish_too(world, site, waiting):
    os.environ["LANG"] = "es_ES.UTF-8"
    applied = site.press(site.get("/"), "/approve")
    site.press(applied, "/undo")
    assert "no tiene nada que deshacer: ya está deshecho." in site.press(applied, "/undo")
    applied = site.press(site.get("/"), "/approve")
    (world.memory / ".git/MERGE_HEAD").touch()
    for page in (site.press(applied, "/undo"), site.press(site.get("/"), "/approve"), site.get("/health")):
        assert "están en espera: hay un merge a medias. Termínalo o cancélalo." in page


def test_answers_given_in_init_are_called_that(world, site):
    with world.workspace() as ws:
        archive_answers({"about": "I am Ana, a baker."}, ws)
    world.do(runner.draft_profile)
    assert "You said in repaso's set-up on" in html.unescape(words(page := site.get("/")))
    assert "· repaso's set-up" in html.unescape(words(site.follow(page, "Open the conversation")))


def test_a_change_that_waits_already_is_not_called_rejected(world, site):
    world.say("From now on, run the tests before every commit.")
    world.do(runner.draft_profile)
    world.run("daily")
    shown = words(site.get("/log"))
    assert "1 waiting already" in shown and "waiting already Run the tests" in shown and "rejected" not in shown
