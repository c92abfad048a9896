"""Stands in for `claude` and `codex`: does what script.json in the home says, and notes each call to the model."""

import json
import os
import re
import sys
from pathlib import Path

home, arguments = Path.home(), sys.argv[1:]
script = json.loads((home / "script.json").read_text())

if "--help" in arguments:
    print(*script["flags"])
elif arguments[:2] == ["features", "list"]:
    print(*script["features"], sep="\n")
elif arguments[:2] == ["debug", "models"]:
    print(json.dumps({"models": [{"slug": "one", "tool_mode": "code"}]}))
elif arguments[-1] == "status":
    print(script["login"])
    sys.exit(0 if script["login"] else 1)
elif rehearsal := re.search(r"127\.0\.0\.1:\d+", " ".join(arguments)):
    from http.client import HTTPConnection

    if script["rehearsed"] is None:
        sys.exit("Error: unknown configuration field `agents.enabled`")
    connection = HTTPConnection(rehearsal[0])
    connection.request("POST", "/responses", json.dumps(script["rehearsed"]))
    connection.getresponse()
else:
    call = {"arguments": arguments, "stdin": sys.stdin.read(), "environment": dict(os.environ)}
    call |= {"folder": str(Path.cwd()), "holds": [str(path) for path in Path().iterdir()]}
    call |= {"instructions": Path("../instructions.txt").read_text()}
    with (home / "calls.jsonl").open("a") as calls:
        print(json.dumps(call), file=calls)
    if script["helper"]:
        import subprocess

        # It holds the test's pipe open for as long as it lives.
        helper = subprocess.Popen(["/bin/sleep", "600"], stdout=(home / "alive").open("w"))
        if script["helper"] == "awaited":
            helper.wait()
    print(script["stdout"])
    sys.exit(script["status"])
