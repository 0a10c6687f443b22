import { request, withQuery } from "../api/client";
import type { api } from "../api/types.gen";
import { readFrames } from "./sse";

/** What the server says, and whether it can be heard. Rows that changed before an "open" must be fetched. */
export type Frame =
  | { kind: "event"; data: api.EventFrame }
  | { kind: "delta"; data: api.DeltaFrame }
  | { kind: "session"; data: api.Session }
  | { kind: "deleted"; data: api.DeletedFrame }
  | { kind: "open" }
  | { kind: "down" };

/** The last seq that has been seen of each session. */
export type Cursors = Record<string, number>;

/** The server sends something every 15 seconds, so this long a silence is a dead connection. */
const silence = 40_000;

/** Streams until the returned function is called. It moves the cursors on, and reconnects from them. */
export function stream(cursors: Cursors, emit: (frame: Frame) => void): () => void {
  let attempt = new AbortController();
  let timer: ReturnType<typeof setTimeout>;
  let failures = 0;
  let stopped = false;

  function after(delay: number, then: () => void) {
    clearTimeout(timer);
    if (!stopped) timer = setTimeout(then, delay);
  }

  function receive(kind: string, text: string) {
    if (stopped || !["event", "delta", "session", "deleted"].includes(kind)) return;
    const frame = { kind, data: JSON.parse(text) } as Frame;
    if (frame.kind === "event") cursors[frame.data.session] = frame.data.event.seq;
    if (frame.kind === "deleted") delete cursors[frame.data.session];
    emit(frame);
  }

  async function connect() {
    attempt = new AbortController();
    const watch = () => after(silence, () => attempt.abort());
    const sessions = Object.entries(cursors).map(([id, seq]) => `${id}:${seq}`);
    const began = Date.now();
    watch();
    try {
      const { body } = await request(
        "GET",
        withQuery("/events", { sessions: sessions.join() }),
        undefined,
        attempt.signal,
      );
      emit({ kind: "open" });
      if (body) await readFrames(body, receive, watch);
    } catch {
      attempt.abort(); // Whatever went wrong, the cure is to connect again.
    }
    if (stopped) return;
    emit({ kind: "down" });
    failures = Date.now() - began > 5000 ? 0 : failures + 1;
    after(Math.min(3000, 150 * 2 ** failures), connect);
  }

  connect();
  return () => {
    stopped = true;
    clearTimeout(timer);
    attempt.abort();
  };
}
