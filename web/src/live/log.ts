import { batch, signal } from "@preact/signals";
import type { api, event } from "../api/types.gen";

/** How many events are fetched at once. */
const page = 250;
/** News is gathered for this long, and drawn together. */
const gather = 30;

const isOfCall = ({ type }: event.Event) => type.startsWith("call_");

/** A window on a session's log: from some event to the latest, with no gap. */
export class Log {
  /** Undefined until the first page has come. */
  readonly events = signal<event.Event[]>();
  readonly more = signal(false);
  /** The reply so far, while the model writes it. */
  readonly arriving = signal({ text: "", reasoning: "" });

  /** The seq of the latest event, drawn or not. */
  last = 0;
  /** Whether a model call is under way. */
  replying = false;
  /** How many bytes of the reply have come. */
  private sizes = { text: 0, reasoning: 0 };
  private news: event.Event[] = [];
  private reply = this.arriving.value;
  private timer?: ReturnType<typeof setTimeout>;

  constructor(private readonly fetchPage: (query: { before?: number; limit: number }) => Promise<api.Log>) {}

  /** Fetches the end of the log, or else the page before the window. */
  async extend(): Promise<void> {
    const first = () => this.events.peek()?.[0]?.seq;
    const before = first();
    const { events, more } = await this.fetchPage({ before, limit: page });
    if (before !== first()) return;
    if (!this.last) this.replying = events.findLast(isOfCall)?.type === "call_started";
    this.last ||= events.at(-1)?.seq ?? 0;
    batch(() => {
      this.events.value = [...events, ...(this.events.peek() ?? [])];
      this.more.value = more;
    });
  }

  /** Takes an event from the stream, which may repeat itself. It answers false if some before it are missing. */
  add(e: event.Event): boolean {
    if (isOfCall(e)) this.clearReply(); // Even on a repeat, since the open call's words come after it.
    if (!this.last || e.seq <= this.last) return true;
    if (e.seq > this.last + 1) return false;
    this.last = e.seq;
    this.news.push(e);
    if (isOfCall(e)) this.replying = e.type === "call_started";
    this.drawSoon();
    return true;
  }

  /** Takes a piece of the reply, which a new stream gives from its start. It answers false if some is missing. */
  addDelta({ text, reasoning, offset = 0 }: api.Delta): boolean {
    const part = reasoning ? "reasoning" : "text";
    if (!this.replying) return true;
    if (offset && offset !== this.sizes[part]) return false;
    this.sizes[part] = offset + new TextEncoder().encode(text).length;
    this.reply = { ...this.reply, [part]: offset ? this.reply[part] + text : text };
    this.drawSoon();
    return true;
  }

  /** Extends the window unasked, though never so far that trim would undo it. */
  deepen(): void {
    if (this.more.peek() && (this.events.peek()?.length ?? 0) < 6 * page) this.extend().catch(() => {}); // The next event tries again.
  }

  /** Lets go of old events, so that a page left open all night stays light. */
  trim(): void {
    const events = this.events.peek() ?? [];
    if (events.length < 8 * page) return;
    batch(() => {
      this.events.value = events.slice(-2 * page);
      this.more.value = true;
    });
  }

  private clearReply(): void {
    this.reply = { text: "", reasoning: "" };
    this.sizes = { text: 0, reasoning: 0 };
  }

  private drawSoon(): void {
    this.timer ??= setTimeout(() => {
      this.timer = undefined;
      batch(() => {
        if (this.news.length) this.events.value = [...(this.events.peek() ?? []), ...this.news.splice(0)];
        this.arriving.value = this.reply;
      });
    }, gather);
  }
}
