import type { Server } from "./server";

/** Gives the agent some memory, skills and connectors. */
export async function furnish(server: Server): Promise<void> {
  const write = (name: string, text: string, base = 0) =>
    server.ask(`/memory/pages/${encodeURIComponent(name)}`, { text, base }, "PUT");
  await write("facts", "- Prefers tea.\n- Lives in Đà Nẵng.\n");
  await write("facts", "- Prefers coffee.\n- Lives in Đà Nẵng.\n- Writes Go.\n", 1);
  await write("journal/2026-01-05", "## Importer\n\nThe exports use semicolons.\n");
  await write("scratch/todo", "Renew the domain.\n");
  await write("shared/on-call", "The rota changes on Mondays.\n");
  await server.ask("/skills", {
    name: "release",
    description: "Cut a release. Use when asked to tag a version.",
    instructions: "1. Run the checks.\n2. Tag it.",
  });
  server.folder("project/skills/fixtures", { "SKILL.md": "Make test data with scripts/make.sh.\n" });
  await server.ask("/connectors", {
    name: "notes",
    command: "no-such-program",
    args: ["--stdio"],
    env: { MODE: "fast" },
  });
  await server.ask("/connectors/notes/test", {}).catch(() => {}); // It is there to show a failure.
  const tracker = { command: "node", args: ["tools/tracker.js"], env: { API_KEY: "written-in-the-file", LEVEL: "2" } };
  server.folder("project", { ".mcp.json": JSON.stringify({ mcpServers: { tracker } }) });
  server.folder("project/.dogged", { "config.toml": 'setup = ["npm ci"]\n' });
}
