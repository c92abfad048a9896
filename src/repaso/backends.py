"""The backends. A new one is a module in `models/` that fits `Adapter`, and a line in `BACKENDS`.

What is known of each stands here, apart from its code, so that the settings and the daemon import none.
"""

from typing import TYPE_CHECKING, Literal, NamedTuple


class Traits(NamedTuple):
    """Whatever treats one backend unlike another asks these, and never goes by its name."""

    module: str
    about: str  # For `status`. It may hold {with_model}, {spent} and {budget}.
    costs: Literal["dollars", "plan", "nothing"]  # Calls on the person's plan count in tokens alone.
    client: str = ""  # The person's own program that it runs.
    judges: bool = True  # There is a model behind it.
    hands_off: bool = False  # Somebody else asks that model, in their own time.
    names_its_model: bool = False  # By `name` under [model], and not by `cheap` and `strong`.
    is_local: bool = False  # So the model shares the person's machine, and may be small.
    has_key_file: bool = False

    @property
    def is_budgeted(self) -> bool:
        return self.costs != "nothing"

    @property
    def calls_a_model(self) -> bool:
        return self.judges and not self.hands_off


BACKENDS = {
    "rules": Traits("rules", "no model, explicit statements only", "nothing", judges=False),
    "anthropic": Traits("anthropic_api", "${spent:.2f} of ${budget:.2f} today", "dollars", has_key_file=True),
    "claude-cli": Traits("claude_cli", "your own Claude Code, on your subscription", "plan", "claude"),
    "codex-cli": Traits(
        "codex_cli", "your own Codex, on your subscription{with_model}", "plan", "codex", names_its_model=True
    ),
    "local": Traits("local", "your own model server{with_model}", "nothing", names_its_model=True, is_local=True),
    "handoff": Traits("handoff", "requests wait in files for another model to answer", "nothing", hands_off=True),
}
# As they are put to the person: subscriptions first, and doing without a model last.
OFFERED = sorted(BACKENDS, key=lambda name: (BACKENDS[name].costs != "plan", not BACKENDS[name].judges))

if TYPE_CHECKING:
    BackendName = str
    OfferedName = str
else:
    BackendName, OfferedName = Literal[*BACKENDS], Literal[*OFFERED]


def traits_of(name: str) -> Traits:
    """For a name on record, which another version may have written."""
    return BACKENDS.get(name) or Traits(name, name, "nothing")
