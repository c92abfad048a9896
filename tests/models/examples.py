"""The request and reply that the tests of `models` share."""

import json
from datetime import date

import msgspec

from repaso.models.backend import Request
from repaso.models.schema import schema_of

TODAY = date(2026, 12, 20)
SECRET = "ghp_" + "Zq8x1LmN4pR7tV0wY3bC6dF9hJ2kM5nP8sU1"
GOOD = {"notes": [{"text": "Deploys go out on Fridays."}]}


class Note(msgspec.Struct):
    text: str
    weight: int = 1


class Notes(msgspec.Struct):
    notes: list[Note] = []
    story: str = ""


EXPECTED = Notes([Note("Deploys go out on Fridays.")])


def request(words="hello", tier="strong"):
    return Request("notes", "Take notes.", json.dumps({"words": words}), schema_of(Notes), tier)


def ask(client, words="hello", tier="strong"):
    (result,) = client.ask([request(words, tier)], Notes, "cycle-1")
    return result


def ask_many(client, how_many):
    return client.ask([request(str(number)) for number in range(how_many)], Notes, "cycle-1")
