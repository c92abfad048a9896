"""Stands in for `claude` and `codex`: does what `script` in the home says, and notes each call to the model.

Tests start it hundreds of times, mostly for a quick question, so it imports only what the answer needs.
"""

import marshal
import os
import sys

arguments = sys.argv[1:]
script = marshal.loads(os.read(os.open(f"{os.environ['HOME']}/script", os.O_RDONLY), 10**7))


def rehearse():
    import json
    import re
    from http.client import HTTPConnection

    if script["rehearsed"] is None:
        sys.exit("Error: unknown configuration field `agents.enabled`")
    connection = HTTPConnection(re.search(r"127\.0\.0\.1:\d+", " ".join(arguments))[0])
    connection.request("POST", "/responses", json.dumps(script["rehearsed"]))
    connection.getresponse()


def answer():
    import json
    from pathlib import Path

    call = {"arguments": arguments, "stdin": sys.stdin.read(), "environment": dict(os.environ)}
    call |= {"folder": str(Path.cwd()), "holds": [str(path) for path in Path().iterdir()]}
    call |= {"instructions": Path("../instructions.txt").read_text()}
    with (Path.home() / "calls.jsonl").open("a") as calls:
        print(json.dumps(call), file=calls)
    if script["helper"]:
        import subprocess

        # It holds the test's pipe open for as long as it lives.
        helper = subprocess.Popen(["/bin/sleep", "600"], stdout=(Path.home() / "alive").open("w"))
        if script["helper"] == "awaited":
            helper.wait()
    print(script["stdout"])
    sys.exit(script["status"])


if "--help" in arguments:
    print(*script["flags"])
elif arguments[:2] == ["features", "list"]:
    print(*script["features"], sep="\n")
elif arguments[:2] == ["debug", "models"]:
    print('{"models": [{"slug": "one", "tool_mode": "code"}]}')
elif arguments[-1] == "status":
    print(script["login"])
    sys.exit(0 if script["login"] else 1)
elif "127.0.0.1:" in " ".join(arguments):
    rehearse()
else:
    answer()
