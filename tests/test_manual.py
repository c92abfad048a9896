"""What the manual and the program's own messages tell a person to type, set or read still exists."""

import ast
import re
import tomllib
from pathlib import Path

import pytest
from markdown_it import MarkdownIt
from typer.main import get_command

from repaso.cli.commands import app
from repaso.cli.manual import pages
from repaso.settings import SECTIONS, load_settings

CHECKOUT = Path(__file__).parents[1]
README = CHECKOUT / "README.md"
PAGES = [README, *sorted(CHECKOUT.glob("docs/*.md"))]
SOURCES = [file.read_text() for file in CHECKOUT.glob("src/**/*.py")]
NAMES_IN_SOURCE = set(re.findall(r"\w+", "\n".join(SOURCES)))
COMMAND_LINE = get_command(app)

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def tokens(text, *kinds):
    blocks = MarkdownIt().enable("table").parse(text)
    return [token for block in blocks for token in (block, *(block.children or ())) if token.type in kinds]


def is_a_command(words):
    command = COMMAND_LINE
    while words and hasattr(command, "commands") and re.fullmatch(r"[a-z]+", words[0]):
        if not (command := command.commands.get(words.pop(0))):
            return False
    if command.name == "help" and words and words[0].islower() and words[0] not in pages():
        return False
    options = {"--help", "--install-completion"}
    options.update(option for each in command.params for option in (*each.opts, *each.secondary_opts))
    return options.issuperset(word for word in words if word.startswith("--"))


def stale_commands(lines):
    return [line for line in lines if not is_a_command(re.findall(r"[\w-]+", line))]


def commands_in(text):
    code = "\n".join(token.content for token in tokens(text, "code_inline", "fence"))
    return re.findall(r"(?m)^(?:\$ )?repaso ([^#\n]*)", code)


def stale_settings(text):
    named = [(section, key) for key, section in re.findall(r"`(\w+)(?: = [^`]+)?`\s+under\s+`\[(\w+)\]`", text)]
    named += re.findall(r"repaso_([a-z]+)__(\w+)", text.lower())
    for section, rows in re.findall(r"(?m)^\| Under `\[(\w+)\]`.*\n((?:\|.*\n)+)", text):
        named += [(section, key) for key in re.findall(r"(?m)^\| `(\w+)`", rows)]
    for block in tokens(text, "fence"):
        if block.info == "toml":
            named += [(section, key) for section, keys in tomllib.loads(block.content).items() for key in keys]
    known = load_settings().model_dump()
    stale = [f"{section}.{key}" for section, key in named if key not in known.get(section, ())]
    stale += [section for section in re.findall(r"(?i)under\s+`\[(\w+)\]`", text) if section not in SECTIONS]
    # A setting or a JSON field that is named without its section.
    return stale + [name for name in re.findall(r"`([a-z]+(?:_[a-z]+)+)[` ]", text) if name not in NAMES_IN_SOURCE]


def dead_links(text, page):
    def leads_somewhere(link):
        path, _, anchor = link.partition("#")
        if not (file := page.parent / path if path else page).exists():
            return False
        headings = re.findall(r"(?m)^#+ (.*)", file.read_text()) if anchor else []
        return not anchor or anchor in [re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in headings]

    links = [token.attrGet("href") or token.attrGet("src") for token in tokens(text, "link_open", "image")]
    dead = [link for link in links if "://" not in link and not leads_somewhere(link)]
    files = re.findall(r"(?<![\w/])(?:benchmarks|tests|src)/[\w/.]*[\w/]", text)
    return dead + [file for file in files if not (CHECKOUT / file).exists()]


@each_page
def test_its_commands_and_options_exist(page):
    assert stale_commands(commands_in(page.read_text())) == []


@each_page
def test_its_settings_exist(page):
    assert stale_settings(page.read_text()) == []


@each_page
def test_its_links_lead_somewhere(page):
    assert dead_links(page.read_text(), page) == []


def test_the_commands_that_messages_suggest_exist():
    nodes = [node for source in SOURCES if "repaso " in source for node in ast.walk(ast.parse(source))]
    texts = [node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str)]
    texts.append(pages()["settings"].read_text())
    suggested = re.findall(r"(?:: |`)repaso ([a-z][\w -]*)", "\n".join(texts))
    assert "help privacy" in suggested and stale_commands(suggested) == []


def test_the_readme_leads_to_every_page():
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in README.read_text()] == []


@pytest.mark.parametrize(
    "text",
    [
        "`repaso dream`",
        "```sh\nrepaso service restart  # again\n```",
        "```console\n$ repaso run weekly --deep\n```",
        "`repaso help nothing`",
        "`backend` under `[budget]`",
        "REPASO_MODEL__BAKEND",
        "```toml\n[backup]\nevery = 1\n```",
        "| Under `[search]` | Default |\n|---|---|\n| `ranker` | none |\n",
        "after `cool_days`",
        "[it](docs/setup.md#no-such-heading)",
        "![it](docs/gone.png)",
        "`python benchmarks/gone.py`",
    ],
)
def test_a_stale_text_is_noticed(text):
    assert stale_commands(commands_in(text)) + stale_settings(text) + dead_links(text, README)
