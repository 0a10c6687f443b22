import type { api } from "../../src/api/types.gen";
import type { Rig } from ".";
import { call, type Reply, say, shell } from "./model";

const events = 10_000;
export const lastWords = "That is all.";

/** One model call: notes in Markdown, and a few tool calls. One command in ten fails, and so is drawn open. */
function step(n: number): Reply {
  const notes = `Step ${n}: the **reader** keeps \`offset\` between calls, so the next page starts where this one ends.`;
  const reads = [0, 1, 2].flatMap((k) =>
    call("read", { path: "long.txt", offset: 1 + ((3 * n + k) % 900), limit: 12 }),
  );
  return [
    ...say(n % 5 ? notes : `${notes}\n\n- one\n- two\n\n\`\`\`go\nreturn r.next()\n\`\`\``),
    ...reads,
    ...shell(`seq ${n} ${n + 5}; exit ${n % 10 ? 0 : 1}`),
  ];
}

/** Has the real engine write a long session. */
export async function longSession({ server, model }: Rig): Promise<api.Session> {
  const dir = server.folder("long", {
    "long.txt": Array.from({ length: 1000 }, (_, n) => `line ${n} of a long file`).join("\n"),
  });
  let session = await server.create("A long session", { dir, settings: { price: "0.001,0.001" } });
  for (let turn = 0; session.seq < events; turn++) {
    model.add(...Array.from({ length: 20 }, (_, n) => step(20 * turn + n)), say(`Turn ${turn} is done.`));
    await server.send(session.id, `Go on with part ${turn}.`);
    await server.reaches(session.id, "idle");
    session = await server.ask(`/sessions/${session.id}`);
  }
  model.add(say(lastWords));
  await server.send(session.id, "Finish.");
  await server.reaches(session.id, "idle");
  return server.ask(`/sessions/${session.id}`);
}
