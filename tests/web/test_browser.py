"""In real Chromium: by mouse and by key, with the files looked at after each step."""

import shutil

import pytest
from isolation import at_home

NAMES = (
    "chromium",
    "chromium-browser",
    "google-chrome",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
)
CHROMIUM = next(filter(None, map(shutil.which, NAMES)), None)

playwright = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed; it is in the dev extra")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="no Chromium or Chrome was found on PATH")


@pytest.fixture(scope="module")
def browser(tmp_path_factory, no_desktop):
    with at_home(tmp_path_factory.mktemp("browser"), no_desktop), playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def page(site, browser):
    with browser.new_page() as page:
        complaints, addresses = [], []
        page.on("console", lambda message: complaints.append(message.text))
        page.on("pageerror", complaints.append)
        page.on("request", lambda request: addresses.append(request.url))
        yield page
    assert complaints == [] and all(address.startswith(f"{site.origin}/") for address in addresses)


def click(page, name):
    with page.expect_navigation():
        page.get_by_role("button", name=name, exact=True).or_(page.get_by_role("link", name=name)).first.click()


def press(page, key):
    with page.expect_navigation():
        page.keyboard.press(key)


def test_by_mouse_it_approves_edits_rejects_and_undoes(world, site, waiting, page):
    page.goto(site.address)
    click(page, "Approve")
    assert "- Lives in Vigo.\n" in world.read("USER.md")

    page.get_by_text("Edit").first.click()
    page.get_by_role("textbox").fill("Prefers metric units, but knots at sea.")
    click(page, "Approve this wording")
    assert "- Prefers metric units, but knots at sea.\n" in world.read("USER.md")

    click(page, "Reject")
    assert "briefly" not in world.read("AGENTS.md") and world.queue() == []
    assert "Nothing waits for you." in page.inner_text("main")

    click(page, "Log")
    click(page, "Undo")
    assert "knots" not in world.read("USER.md") and "Vigo" in world.read("USER.md")

    page.set_viewport_size({"width": 320, "height": 640})
    for name in ("Diff", "USER.md", "Why?", "Open the conversation", "Memory", "Health", "Log"):
        click(page, name)
        assert page.evaluate("document.documentElement.scrollWidth") <= 320, name


def test_by_key_alone_it_does_the_same(world, site, waiting, page):
    page.goto(site.address)
    page.keyboard.type("je Always. ear")
    page.keyboard.press("Escape")
    assert len(world.queue()) == 3

    page.keyboard.type("e Even in recipes.")
    press(page, "Control+Enter")
    assert "- Prefers metric units. Even in recipes.\n" in world.read("USER.md")

    press(page, "r")  # The one after it has the focus now.
    assert [record.id for record in world.queue()] == [waiting[0].id]

    press(page, "a")
    assert "Vigo" in world.read("USER.md")
    press(page, "u")
    assert "Lugo" in world.read("USER.md")

    press(page, "/")
    page.keyboard.type("recipes")
    press(page, "Enter")
    page.keyboard.press("j")
    press(page, "Enter")
    assert page.inner_text("h1") == "About me"
