"""Fetches from and pushes to the memory home's remote. Nothing here ever asks a question."""

import os
import re
from contextlib import suppress
from pathlib import Path
from urllib.parse import unquote

from repaso.errors import RepasoError, UsageError
from repaso.files import tidy_path
from repaso.memory.git_process import GitFailed
from repaso.redaction import redact
from repaso.sync.graph import Graph
from repaso.words import clip, readable, squash, visible

_NO_PROMPTS = {
    "GIT_TERMINAL_PROMPT": "0",
    "GIT_ASKPASS": "",
    "SSH_ASKPASS_REQUIRE": "never",
    "GCM_INTERACTIVE": "never",
}
_THE_PERSONS = ("GIT_SSH", "GIT_SSL_", "GIT_PROXY_")
_CONFIG = ("protocol.ext.allow=never", "credential.interactive=false")
# A remote that is a folder is served by a Git on this machine, which would run that folder's hooks and commands.
_RECEIVER = (
    "git -c core.hooksPath=/dev/null -c core.fsmonitor=false -c core.alternateRefsCommand=true "
    "-c receive.denyCurrentBranch=refuse -c receive.autogc=false receive-pack"
)
_REFUSED = re.compile(
    r"authentication failed|permission denied \(|could not read (username|password)|host key verif|error: 40[13]",
    re.IGNORECASE,
)
_OUT_OF_REACH = re.compile(
    r"could not resolve|unable to look up|(failed to|couldn't|could not|unable to) connect|timed out|unreachable"
    r"|no route to host|connection (refused|reset|closed)|empty reply|early eof|error: (429|5\d\d)",
    re.IGNORECASE,
)


class Offline(Exception):
    """The remote is out of reach, which passes by itself."""


class PushRefused(RepasoError):
    """The remote did not take a push. Another machine may have been quicker."""


def _folder(address: str) -> str:
    """Empty for an address on the network."""
    if address.startswith("file://"):
        return unquote(address.removeprefix("file://"))
    return "" if re.match(r"[^/]+:", address) else address


def _without_login(text: str) -> str:
    return redact(re.sub(r"(https?://)[^/@\s]+@", r"\1", readable(text)))


class Remote:
    def __init__(self, graph: Graph, root: Path, name: str) -> None:
        self._graph, self._root, self._name = graph, root, name
        self.git = f"git -C {tidy_path(root)}"
        try:
            self._address = graph.ask("remote", "get-url", "--", name)
        except GitFailed:
            if name in graph.ask("remote").split("\n"):
                raise
            self._address = ""

    @property
    def address(self) -> str:
        """As it may be shown and stored. Empty if the home has no such remote."""
        return _without_login(self._address)

    def add(self, given: str) -> None:
        """An address that leads to no repository is not kept, so that a slip is mended by typing it again."""
        # Git would take a relative path from the memory home, and the person means it from where they are.
        address = os.path.abspath(os.path.expanduser(given)) if _folder(given) == given else given  # noqa: PTH100, PTH111
        if not given.strip() or given.startswith("-") or visible(given) != given:
            raise UsageError("That is not the address of a Git repository. Give one as you would to git clone.")
        if self._address in (given, address):
            return
        if self._address:
            raise UsageError(
                f"The memory home's remote {self._name} is {self.address}, and was not changed. To change it: "
                f"{self.git} remote set-url {self._name} {_without_login(address)}"
            )
        self._graph.ask("remote", "add", "--", self._name, address)
        self._address = address
        try:
            if self.is_missing:
                raise UsageError(f"{self.address} is not there. Make it with: git init --bare {self.address}")
            with suppress(Offline):
                self._reach("ls-remote", "--heads", "--", self._name)
        except RepasoError:
            self._graph.ask("remote", "remove", self._name)
            raise

    @property
    def is_missing(self) -> bool:
        folder = os.path.expanduser(_folder(self._address))  # noqa: PTH111
        return bool(folder) and not any(os.path.exists(self._root / f"{folder}{end}") for end in ("", ".git"))  # noqa: PTH110

    def fetch(self) -> dict[str, str]:
        """The last commit of each of its branches."""
        tracking = f"refs/remotes/{self._name}/"
        options = (
            "--quiet",
            "--prune",
            "--no-tags",
            "--no-recurse-submodules",
            "--no-write-fetch-head",
            "--no-auto-gc",
        )
        self._reach("fetch", *options, "--", self._name, f"+refs/heads/*:{tracking}*")
        listed = self._graph.ask("for-each-ref", "--format=%(refname) %(objectname)", tracking)
        branches = dict(line.removeprefix(tracking).split(" ") for line in listed.split("\n") if line)
        return {name: commit for name, commit in branches.items() if name != "HEAD"}

    def branch_for(self, ours: str, branches: dict[str, str]) -> str:
        """One home may have been started on main and the other on master."""
        upstream = self._graph.find("config", f"branch.{ours}.merge").removeprefix("refs/heads/")
        choices = (upstream, ours, "main", "master", *(branches if len(branches) == 1 else ()))
        return next((name for name in choices if name in branches), ours)

    def push(self, commit: str, branch: str) -> None:
        addresses = self._graph.ask("remote", "get-url", "--push", "--all", self._name).split("\n")
        options = ["--quiet", "--no-follow-tags", "--no-signed", "--recurse-submodules=no"]
        options += [f"--receive-pack={_RECEIVER}"] * any(map(_folder, addresses))
        self._reach("push", *options, "--", self._name, f"{commit}:refs/heads/{branch}")

    def _reach(self, *arguments: str) -> None:
        environment = {name: value for name, value in os.environ.items() if name.startswith(_THE_PERSONS)}
        try:
            self._graph.repository.reach(*arguments, config=_CONFIG, environment=environment | _NO_PROMPTS)
        except GitFailed as failure:
            raise self._explained(failure.said) from None

    def _explained(self, said: str) -> Exception:
        lines = [line for line in _without_login(said).splitlines() if line.strip() and not line.startswith("To ")]
        cause = clip(squash(visible(re.sub(r"^(remote: |fatal: |error: )+", "", "".join(lines[:1])))), 200).rstrip(".:")
        if self.is_missing:
            return Offline(f"{self.address} is not there just now.")
        if _REFUSED.search(said):
            return RepasoError(
                f"{self.address} did not let repaso in: {cause}. repaso never asks for a password, so set up a key or "
                f"a credential helper until this asks for none either: {self.git} push --dry-run {self._name} HEAD"
            )
        if _OUT_OF_REACH.search(said):
            return Offline(f"{self.address} cannot be reached just now: {cause}.")
        if "rejected]" in said:
            return PushRefused(
                f"{self.address} did not take this machine's changes: {cause}. "
                "Use a bare repository (git init --bare), and a branch that you may push to."
            )
        return RepasoError(
            f"{self.address} cannot be used as a remote: {cause}. "
            f"Check the address, and that a Git repository is there."
        )
