"""Search by meaning. What needs the extra, or a model that is already downloaded, is skipped without it."""

import os
from pathlib import Path

import pytest

from repaso.search import finder, meaning, models
from repaso.settings import SearchSettings

# Read before the tests' own HOME takes its place.
HUB = Path(os.environ.get("HF_HUB_CACHE") or Path.home() / ".cache/huggingface/hub")
DOG, OTHERS = "We adopted a beagle last week.", ("The invoice is overdue.", "Rebase before you merge.")


@pytest.fixture
def extra():
    for package in models.PACKAGES:
        pytest.importorskip(package)


@pytest.fixture
def embedder(extra, world):
    folder = next(HUB.glob(f"models--{SearchSettings().embedder.replace('/', '--')}/snapshots/*"), None)
    if not folder:
        pytest.skip("the default embedder has not been downloaded")
    world.settings = {"search": {"semantic": True, "embedder": str(folder)}}
    return folder


def test_without_the_packages_words_are_searched_and_the_fix_is_named(monkeypatch, world, hear, find, texts):
    monkeypatch.setattr(models, "PACKAGES", ("no_such_package",))
    world.settings = {"search": {"semantic": True}}
    hear(DOG)
    assert texts("beagle") == [DOG] and "semantic extra" in find.warnings[0]


def test_a_search_downloads_nothing(extra, world, hear, find, texts):
    world.settings = {"search": {"semantic": True, "embedder": "nobody/nothing"}}
    hear(DOG)
    assert texts("beagle") == [DOG] and "repaso search --index" in find.warnings[0]


def test_a_broken_model_is_named(extra, world, hear, find, texts):
    for name in ("model.onnx", "tokenizer.json"):
        (world.home / name).write_text("junk")
    world.settings = {"search": {"semantic": True, "embedder": str(world.home)}}
    hear(DOG)
    assert texts("beagle") == [DOG] and "cannot be loaded" in find.warnings[0]


def test_meaning_finds_what_shares_no_word_within_the_filters(embedder, world, hear, texts):
    hear(DOG, *OTHERS, project="/projects/home")
    world.write("notes/food.md", "I cannot eat peanuts.\n")
    assert texts("pet dog")[0] == DOG
    assert texts("allergies")[0] == "I cannot eat peanuts."
    assert texts("pet dog", project="work") == texts("") == []
    world.write("notes/food.md", "The train leaves at six.\n")
    assert texts("railway timetable")[0] == "The train leaves at six."


def test_what_is_not_embedded_yet_is_found_by_its_words(monkeypatch, embedder, hear, find, texts):
    monkeypatch.setattr(finder, "SEARCH_SECONDS", 0)
    hear(DOG, *OTHERS)
    assert texts("beagle") == [DOG] and "3 entries" in find.warnings[0]


def test_an_embedder_is_not_taken_for_a_reranker(embedder, world, find):
    world.settings["search"]["reranker"] = str(embedder)
    assert find("dog") == [] and "cross-encoder" in find.warnings[0]


def test_the_reranker_has_a_say(monkeypatch, embedder, world, hear, texts):
    class Reranker:
        reranks = True

        def judge(self, query, text):
            return float("again" in text)

    hear("The build failed.", "The build failed again, late at night.")
    assert texts("build failed")[0] == "The build failed."
    monkeypatch.setattr(meaning, "load", lambda name: Reranker() if name == "a/reranker" else models.load(name))
    world.settings["search"]["reranker"] = "a/reranker"
    assert "again" in texts("build failed")[0]
