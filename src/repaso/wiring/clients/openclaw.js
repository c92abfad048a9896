// OpenClaw asks at every turn. Reminders are given only once, so a conversation keeps its first answer.
let woken = {};

export default async function handler({ sessionKey, context }) {
  // Other conversations may be with other people, who are not to be told the person's journal.
  if (!/^agent:[^:]+:main$/.test(sessionKey)) return;
  const key = `${context.sessionId} ${new Date().toDateString()}`;
  if (woken.key !== key) {
    woken = { key, text: ask(repaso.wake, { session_id: context.sessionId, cwd: context.workspaceDir }) };
  }
  const content = await woken.text;
  if (content) context.bootstrapFiles.push({ name: "MEMORY.md", path: "repaso/MEMORY.md", content, missing: false });
}
