// The text goes into the system prompt, which OpenCode builds anew for each request and never saves.
export const Repaso = async ({ directory }) => {
  const subagents = new Set();
  const woken = new Map();
  const recalled = new Map();
  const about = (id) => ({ session_id: id, cwd: directory });
  return {
    event: async ({ event }) => {
      if (event.type === "session.created" && event.properties.info.parentID) subagents.add(event.properties.info.id);
    },
    "chat.message": async ({ sessionID: id }, { parts }) => {
      if (!repaso.recall || subagents.has(id)) return;
      const typed = parts.filter((part) => part.type === "text" && !part.synthetic);
      recalled.set(id, await ask(repaso.recall, { ...about(id), prompt: typed.map((part) => part.text).join("\n") }));
    },
    "experimental.chat.system.transform": async ({ sessionID: id }, { system }) => {
      // A subagent has the rules and the tools already, among its instructions.
      if (!id || subagents.has(id)) return;
      if (!woken.has(id)) woken.set(id, ask(repaso.wake, about(id)));
      system.push(...[await woken.get(id), recalled.get(id)].filter(Boolean));
    },
  };
};
