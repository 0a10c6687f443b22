import { effect, signal } from "@preact/signals";
import { hasCode } from "../api/client";
import type { api } from "../api/types.gen";
import { newId } from "../ui/id";
import { Hub } from "./hub";
import type { Log } from "./log";
import { everListed, fetchSession, fetchSessions, forget, learn, sessions } from "./sessions";
import { type Frame, stream } from "./stream";

export const online = signal(true);

/** The session that this tab shows, if any. */
export const shown = signal<string>();

/** Whether the person can be taken to be looking at this tab. */
export const attended = signal(false);

const logs = new Map<string, Log>();
let hub: Hub | undefined;

/** Feeds a log, which has its first page, until the returned function is called. */
export function watch(id: string, log: Log): () => void {
  logs.set(id, log);
  hub?.announce();
  return () => logs.get(id) === log && logs.delete(id);
}

function presence() {
  const cursors = Object.fromEntries([...logs].map(([id, log]) => [id, log.last]));
  const replying = [...logs.values()].some((log) => log.replying);
  return { cursors, replying, viewing: attended.peek() ? shown.peek() : undefined };
}

function drop(id: string) {
  logs.delete(id);
  forget(id);
}

/** Fetches the rows that may have changed unheard. If that fails so will the stream, whose next opening leads here. */
function refresh() {
  fetchSessions((id) => logs.has(id) || id === shown.peek()).catch(() => {});
  for (const id of new Set([...logs.keys(), shown.peek()])) {
    if (id) fetchSession(id).catch((error) => hasCode(error, "not_found") && drop(id));
  }
}

type OnUnseen = (before: api.Session | undefined, now: api.Session) => void;

/** Reports rows however they are learnt, since what changed while the stream was down comes in a listing. */
function reportUnseen(onUnseen: OnUnseen): () => void {
  let known = sessions.peek();
  return sessions.subscribe((rows) => {
    const before = known;
    known = rows;
    if (!hub?.leading || !everListed.peek()) return;
    for (const [id, row] of rows) {
      if (row !== before.get(id) && !hub.inView(id)) onUnseen(before.get(id), row);
    }
  });
}

function receive(frame: Frame) {
  online.value = frame.kind !== "down";
  switch (frame.kind) {
    case "event":
      if (logs.get(frame.data.session)?.add(frame.data.event) === false) hub?.announce();
      return;
    case "delta":
      if (logs.get(frame.data.session)?.addDelta(frame.data) === false) hub?.announce();
      return;
    case "session":
      return learn([frame.data]);
    case "deleted":
      return drop(frame.data.session);
    case "open":
      return refresh();
  }
}

/** Keeps this tab up to date until the returned function is called. One tab hears of the changes that none shows. */
export function connect(onUnseen: OnUnseen): () => void {
  const channel = globalThis.BroadcastChannel ? new BroadcastChannel("dogged") : undefined;
  const listening = new AbortController();
  const on = (name: string, listener: () => void) => addEventListener(name, listener, { signal: listening.signal });

  function join() {
    hub ??= new Hub({
      tab: newId(),
      post: (note) => channel?.postMessage(note),
      onFrame: receive,
      stream,
      presence,
    });
    hub.announce();
    attend();
  }
  function leave() {
    hub?.close();
    hub = undefined;
  }
  function attend() {
    attended.value = !document.hidden && document.hasFocus();
  }

  channel?.addEventListener("message", ({ data }) => hub?.hear(data));
  for (const name of ["focus", "blur", "visibilitychange"]) on(name, attend);
  on("pageshow", join);
  on("pagehide", leave);
  join();
  refresh();
  const stopReporting = reportUnseen(onUnseen);
  const stopTelling = effect(() => {
    void [attended.value, shown.value];
    hub?.announce(false);
  });

  return () => {
    stopReporting();
    stopTelling();
    listening.abort();
    leave();
    channel?.close();
  };
}
