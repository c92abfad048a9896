// Gives "" whatever goes wrong: the agent has to go on.
async function ask([program, ...words], event) {
  try {
    const { execFile } = await import("node:child_process");
    const options = { env: { ...process.env, ...repaso.variables }, timeout: repaso.timeout };
    const reply = await new Promise((resolve) => {
      const child = execFile(program, words, options, (_, output) => resolve(output));
      child.stdin.on("error", () => {}).end(JSON.stringify(event));
    });
    return JSON.parse(reply).hookSpecificOutput.additionalContext;
  } catch {
    return "";
  }
}
