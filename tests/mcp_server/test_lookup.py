"""The server as a whole, and the tools that give memory back."""

import re

from repaso.injection import without_injected
from repaso.mcp_server.paging import PAGE_BYTES, pages
from repaso.recall.budget import tokens

SECRET = "ghp_" + "a1B2" * 9
CALLS = {
    "recall": {"query": "oven"},
    "search": {"query": "oven"},
    "read": {"path": "MEMORY.md"},
    "pending": {},
    "propose": {"path": "notes/a.md", "words": "oven"},
    "fetch_request": {},
    "answer_request": {"request": "a", "reply": {}},
}


def test_no_tool_approves_and_those_that_only_look_say_so(agent):
    tools = agent.portal.call(agent.client.list_tools).tools
    assert {tool.name for tool in tools} == set(CALLS)
    assert {tool.name for tool in tools if tool.annotations.read_only_hint} == {"recall", "search", "read", "pending"}
    assert all(f"`{name}`" in agent.client.instructions for name in CALLS)
    assert "approve" not in f"{tools}{agent.client.instructions}".lower()


def test_with_broken_settings_each_tool_says_so(agent):
    agent.settings_file.write_text("[broken")
    for tool, arguments in CALLS.items():
        assert "config.toml" in agent(tool, fails=True, **arguments)


def test_search_leads_to_read(agent, world):
    world.write("notes/oven.md", f"# Oven\n\n- It runs hot.\n- Its key is {SECRET}\n")
    world.say("What broke?", role="assistant", conversation="one")
    said = world.say("The oven door.", conversation="one")
    found = agent("search", query='"oven*(')
    assert "notes/oven.md line 3" in found and said["message"] in found and SECRET not in found
    assert "notes/" not in agent("search", query="oven", within="conversations", since="2026-01-01")
    assert re.search(r"(?s)What broke\?.*the person.*The oven door\.", agent("read", path=said["message"]))
    note = agent("read", path="notes/oven.md")
    assert "runs hot" in note and SECRET not in note
    assert without_injected(found + note) == ""


def test_read_and_recall_count_as_use(agent, world):
    world.write("notes/oven.md", "- The oven runs hot.\n")
    world.write("notes/flour.md", "- Flour is dear.\n")
    agent("read", path="notes/oven.md")
    assert "Flour is dear." in agent("recall", query="flour", goal="planning")
    world.wait(hours=6)
    world.run("daily")
    assert all("access_count: 1" in world.read(f"notes/{name}.md") for name in ("oven", "flour"))


def test_read_reaches_nothing_but_memory_and_what_search_returns(agent, world, home):
    (project := home / "shop").mkdir()
    for file in (project / "AGENTS.md", project / "plans.md", home / "diary.md"):
        file.write_text("Use pnpm.\n")
    agent.hears("Use pnpm here.", project=str(project))
    agent("propose", path="notes/pnpm.md", proposed="- Use pnpm here.", words="Use pnpm")
    (world.memory / "notes/link.md").symlink_to(home / "diary.md")
    (world.memory / "notes/folder").symlink_to(home)
    assert str(project / "AGENTS.md") in agent("search", query="pnpm", within="wiki")
    assert "Use pnpm." in agent("read", path=str(project / "AGENTS.md"))
    outside = [home / "diary.md", project / "plans.md", home / ".local/share/repaso/repaso.db"]
    for path in [*map(str, outside), "../diary.md", "notes/link.md", "notes/folder/diary.md", ".git/config", "", "\0"]:
        assert "is no memory file" in agent("read", fails=True, path=path)
    assert "There is no notes/gone.md" in agent("read", fails=True, path="notes/gone.md")

    message = re.search(r"m[0-9a-f]{14}", agent("search", query="pnpm", within="conversations"))[0]
    agent.move_to(world, conversations={"exclude_projects": [str(project)]})
    for path in (str(project / "AGENTS.md"), message):
        agent("read", fails=True, path=path)


def test_every_answer_is_bounded(agent, world):
    world.write("notes/oven.md", "".join(f"- The oven {n} {'烤箱' * 200}\n" for n in range(200)))
    assert len(agent("search", query="oven", limit=10_000).encode()) < PAGE_BYTES + 200
    assert 7_000 < tokens(agent("recall", query="oven", budget=10**9)) <= 8_000
    first = agent("read", path="notes/oven.md")
    assert len(first.encode()) < PAGE_BYTES + 200 and "page=2" in first
    last = int(re.search(r"Page 1 of (\d+)", first)[1])
    assert "The oven 199" in agent("read", path="notes/oven.md", page=last)
    assert f"from 1 to {last}" in agent("read", fails=True, path="notes/oven.md", page=0)


def test_pages_lose_nothing_of_an_endless_line():
    assert "".join(found := pages(text := "烤" * 20_000)) == text and len(found) == 4
