"""The hooks that are JavaScript, run by Node.js as their agents call them."""

import json
import shutil
import subprocess
import sys

import pytest

NODE = shutil.which("node")  # before the tests empty PATH
pytestmark = pytest.mark.skipif(not NODE, reason="needs Node.js")

OPENCODE = """
const hooks = await Repaso({ directory: "/" }), found = [];
await hooks.event({ event: { type: "session.created", properties: { info: { id: "sub", parentID: "main" } } } });
for (const sessionID of ["main", "sub"]) {
  await hooks["chat.message"]({ sessionID }, { parts: [{ type: "text", text: "When do deploys go out?" }] });
  found.push([]);
  await hooks["experimental.chat.system.transform"]({ sessionID }, { system: found.at(-1) });
}
"""
OPENCLAW = """
const found = [];
for (const sessionKey of ["agent:main:main", "agent:main:telegram:group:7"]) {
  found.push([]);
  await handler({ sessionKey, context: { sessionId: sessionKey, workspaceDir: "/", bootstrapFiles: found.at(-1) } });
}
"""


def run(script, calls):
    program = f"{script}{calls}console.log(JSON.stringify(found));"
    return json.loads(subprocess.check_output([NODE, "--input-type=module"], input=program, text=True))


def test_opencodes_plugin_wakes_and_recalls_but_not_for_a_subagent(desk):
    desk.write("agent-memory/MEMORY.md", "- Moving house.\n")
    desk.connect("opencode", recall=True)
    # The real recall gives up on a slow machine, so this one answers with the prompt that it was given.
    echo = (
        "import json; print(json.dumps({'hookSpecificOutput': {'additionalContext': json.loads(input())['prompt']}}))"
    )
    script = desk.read(".config/opencode/plugins/repaso.js")
    script += f"repaso.recall &&= {json.dumps([sys.executable, '-c', echo])};"
    (woken, recalled), subagent = run(script, OPENCODE)
    assert "Moving house." in woken and recalled == "When do deploys go out?" and subagent == []


def test_openclaws_hook_tells_only_the_main_conversation_and_outlives_its_python(desk):
    desk.write("agent-memory/MEMORY.md", "- Moving house.\n")
    desk.connect("openclaw")
    (file,), group = run(script := desk.read(".openclaw/hooks/repaso/handler.js"), OPENCLAW)
    assert "Moving house." in file["content"] and group == []
    assert run(script.replace(sys.executable, "/gone/python"), OPENCLAW) == [[], []]
