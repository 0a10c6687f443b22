import { signal } from "@preact/signals";
import { api as http } from "../api/client";
import type { api } from "../api/types.gen";

/** How many sessions the sidebar lists. Search finds the rest. */
const listed = 200;

/** Every session that this tab has heard of, by id. */
export const sessions = signal<ReadonlyMap<string, api.Session>>(new Map());

/** Whether the list has come, and so whether an empty one means that there are none. */
export const everListed = signal(false);

/** Counts what is learnt, so that a slow reply cannot undo what the stream has said since it was asked for. */
let clock = 0;
const learnt = new Map<string, number>();

export function learn(rows: api.Session[], asOf = ++clock): void {
  const next = new Map(sessions.peek());
  for (const row of rows) {
    const seq = next.get(row.id)?.seq;
    const overtaken = (learnt.get(row.id) ?? 0) > asOf;
    if (seq === undefined ? overtaken : row.seq < seq || (row.seq === seq && overtaken)) continue;
    next.set(row.id, row);
    learnt.set(row.id, asOf);
  }
  sessions.value = next;
}

export function forget(id: string): void {
  const next = new Map(sessions.peek());
  next.delete(id);
  learnt.set(id, ++clock);
  sessions.value = next;
}

/** Learns the session that a request answers with. */
export async function learnFrom(reply: Promise<api.Session>): Promise<api.Session> {
  const asOf = ++clock;
  const session = await reply;
  learn([session], asOf);
  return session;
}

export const fetchSession = (id: string) => learnFrom(http.get(`/sessions/${encodeURIComponent(id)}`));

export async function listSessions(query: { q?: string; archived?: boolean }): Promise<api.Session[]> {
  return (await http.get<{ sessions: api.Session[] }>("/sessions", { ...query, limit: listed })).sessions;
}

/** Lists afresh. A session that is not in the list is dropped, unless it is open. */
export async function fetchSessions(isOpen: (id: string) => boolean): Promise<void> {
  const asOf = ++clock;
  learn(await listSessions({}), asOf);
  everListed.value = true;
  sessions.value = new Map([...sessions.peek()].filter(([id]) => (learnt.get(id) ?? 0) >= asOf || isOpen(id)));
}
