"""repaso as people get it: built, installed away from the checkout, and run. No network is used."""

import re
import shutil
import subprocess
import sys
import sysconfig
from importlib import metadata
from pathlib import Path

import pytest
from demo.beginning import begins_to_learn
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from world import files_in, git

CHECKOUT = Path(__file__).parents[1]


def run(*command, cwd):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True, timeout=600)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture
def source(home):
    """A repository of its own, with what the working tree holds now."""
    ignored = [line.strip("/") for line in (CHECKOUT / ".gitignore").read_text().split()]
    shutil.copytree(CHECKOUT, folder := home / "source", ignore=shutil.ignore_patterns(".git", *ignored))
    for arguments in (["init"], ["add", "."], ["commit", "--message", "All"]):
        git(folder, *arguments)
    return folder


def wheel(source):
    run(sys.executable, "-m", "build", "--no-isolation", cwd=source)  # by way of the sdist
    return next(source.glob("dist/*.whl"))


def git_url(source):
    return f"git+{source.as_uri()}"


def files_of(folder):
    return {name: content for name, content in files_in(folder).items() if not re.search(r"__pycache__|(^|/)\.", name)}


@pytest.mark.parametrize("package", [wheel, git_url])
def test_the_demo_runs_outside_the_checkout(home, source, package):
    run(sys.executable, "-m", "venv", "--without-pip", "venv", cwd=home)
    python, installed = home / "venv/bin/python", next(home.glob("venv/lib/*/site-packages"))
    # This lends the dependencies and pip. Python does not follow the lender's own .pth files, so not the checkout.
    (installed / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    offline = ("--no-index", "--no-deps", "--no-build-isolation", "--ignore-installed", "--no-compile")
    run(python, "-m", "pip", "install", *offline, package(source), cwd=home)
    shutil.rmtree(source)

    assert run(python, "-c", "import repaso; print(repaso.__file__)", cwd=home).startswith(str(installed))
    written = files_of(CHECKOUT / "src/repaso")
    for folder in ("prompts", "deploy", "docs"):
        written |= {f"{folder}/{name}": content for name, content in files_of(CHECKOUT / folder).items()}
    shipped = files_of(installed / "repaso")
    assert [name for name, content in written.items() if shipped.get(name) != content] == []
    assert "[budget]" in run(home / "venv/bin/repaso", "help", "settings", cwd=home)
    # The files are the checkout's, with which tests/demo lives all three months.
    assert begins_to_learn(home / "venv/bin/repaso", "demo", "demo", cwd=home)


def requirements(name, extra=""):
    listed = map(Requirement, metadata.requires(name) or ())
    return [each for each in listed if not each.marker or each.marker.evaluate({"extra": extra})]


def test_every_import_is_a_declared_dependency():
    sources = "\n".join(file.read_text() for file in (CHECKOUT / "src").rglob("*.py"))
    # Ruff keeps every import on a line of its own.
    modules = re.findall(r"(?m)^ *(?:from(?= \S+ import )|import(?= \S+(?: as \w+)?(?:  #|$))) ([\w.]+)", sources)
    foreign = {module.split(".")[0] for module in modules} - sys.stdlib_module_names - {"repaso"}
    # The extra's packages need not be installed, and each is imported by its own name.
    foreign -= {each.name.replace("-", "_") for each in requirements("repaso", "semantic") if each.marker}
    providers = metadata.packages_distributions()
    declared = {canonicalize_name(each.name) for each in requirements("repaso")}
    assert foreign >= {"anthropic", "git", "typer"}
    assert {canonicalize_name(providers[module][0]) for module in foreign} <= declared


def test_constraints_pin_everything_that_gets_installed():
    lines = (CHECKOUT / "constraints.txt").read_text().splitlines()
    pinned = {canonicalize_name(re.fullmatch(r"([\w.-]+)==[\w.]+", line)[1]) for line in lines}
    needed, waiting = set(), requirements("repaso", "dev")
    while waiting:
        if (name := canonicalize_name((each := waiting.pop()).name)) not in needed:
            needed.add(name)
            waiting += [more for extra in each.extras or [""] for more in requirements(name, extra)]
    assert needed <= pinned
