"""The backends. A new one is a module in `models/` that fits `Adapter`, and a line in `BACKENDS`.

What is known of each stands here, apart from its code, so that the settings and the daemon import none.
"""

from typing import TYPE_CHECKING, Literal, NamedTuple


class Traits(NamedTuple):
    module: str
    about: str  # For `status`. It may hold {with_model}, {spent} and {budget}.
    client: str = ""  # The person's own program that it runs, on their subscription.
    calls_a_model: bool = True
    names_its_model: bool = False  # By `name` under [model], and not by `cheap` and `strong`.
    is_local: bool = False  # So the model shares the person's machine, and may be small.


BACKENDS = {
    "rules": Traits("rules", "no model, explicit statements only", calls_a_model=False),
    "anthropic": Traits("anthropic_api", "${spent:.2f} of ${budget:.2f} today"),
    "claude-cli": Traits("claude_cli", "your own Claude Code, on your subscription", "claude"),
    "codex-cli": Traits("codex_cli", "your own Codex, on your subscription{with_model}", "codex", names_its_model=True),
    "local": Traits("local", "your own model server{with_model}", names_its_model=True, is_local=True),
    "handoff": Traits("handoff", "requests wait in files for another model to answer", calls_a_model=False),
}

CLIENTS = {name: traits.client for name, traits in BACKENDS.items() if traits.client}
LOCAL = {name for name, traits in BACKENDS.items() if traits.is_local}
NAMING_A_MODEL = {name for name, traits in BACKENDS.items() if traits.names_its_model}
NOTHING_TO_CALL = {name for name, traits in BACKENDS.items() if not traits.calls_a_model}
# As they are put to the person: subscriptions first, and doing without a model last.
OFFERED = sorted(BACKENDS, key=lambda name: (name not in CLIENTS, name == "rules"))

if TYPE_CHECKING:
    BackendName = str
    OfferedName = str
else:
    BackendName, OfferedName = Literal[*BACKENDS], Literal[*OFFERED]
