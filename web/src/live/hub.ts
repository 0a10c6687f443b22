import type { Cursors, Frame } from "./stream";

/** What a tab has open, and which session its reader is looking at. */
export interface Presence {
  cursors: Cursors;
  /** A reply is arriving, whose opening only a new stream gives. */
  replying?: boolean;
  viewing?: string;
}

export type Note = { tab: string } & (
  | { kind: "want"; presence: Presence; rewind: boolean }
  | { kind: "lead"; term: number; online: boolean }
  | { kind: "frame"; frame: Frame }
  | { kind: "leave" }
);

interface Wiring {
  /** Names this tab. */
  tab: string;
  /** Sends a note to every other tab, whose hub gets it in `hear`. */
  post: (note: Note) => void;
  stream: (cursors: Cursors, emit: (frame: Frame) => void) => () => void;
  presence: () => Presence;
  onFrame: (frame: Frame) => void;
}

const heartbeat = 5000;
/** A hidden tab's timers may fire only once a minute. */
const forgetAfter = 180_000;

/**
 * Shares one stream among a browser's tabs, since it allows only six connections to a host.
 *
 * Each tab keeps saying what it wants. The leader answers, streams what all of them want, and passes every frame on.
 * A tab that gets no answer takes the lead with a higher term, to which any other leader yields. Web Locks would
 * elect too, but plain HTTP lacks them, and a tab that a phone has frozen keeps its lock.
 */
export class Hub {
  private leader = { tab: "", term: 0 };
  private online = true;
  private others = new Map<string, Presence & { heard: number }>();
  private streamed: Cursors = {};
  private hangUp?: () => void;
  private election?: ReturnType<typeof setTimeout>;
  private readonly beat = setInterval(() => this.announce(false), heartbeat);

  constructor(private readonly wiring: Wiring) {}

  get leading(): boolean {
    return this.leader.tab === this.wiring.tab;
  }

  /** Whether any tab shows a session. Only the leader knows. */
  inView(session: string): boolean {
    return this.everyone().some(({ viewing }) => viewing === session);
  }

  /** Says what this tab wants. With rewind, the stream goes back for events that the tab lacks. */
  announce(rewind = true): void {
    const { tab, post, presence } = this.wiring;
    if (this.leading) {
      this.serve(presence(), rewind);
      this.proclaim(); // A rival may have been elected while this tab was frozen.
      return;
    }
    post({ tab, kind: "want", presence: presence(), rewind });
    this.election ??= setTimeout(() => this.lead(), this.leader.tab ? 2000 : 200);
  }

  hear(note: Note): void {
    switch (note.kind) {
      case "want":
        this.others.set(note.tab, { ...note.presence, heard: Date.now() });
        if (!this.leading) return;
        this.serve(note.presence, note.rewind);
        this.proclaim();
        break;
      case "lead":
        this.follow(note);
        break;
      case "frame":
        if (note.tab === this.leader.tab) this.deliver(note.frame);
        break;
      case "leave":
        this.others.delete(note.tab);
        if (note.tab !== this.leader.tab) return;
        this.leader.tab = "";
        this.announce();
    }
  }

  close(): void {
    clearInterval(this.beat);
    this.endElection();
    this.hangUp?.();
    this.wiring.post({ tab: this.wiring.tab, kind: "leave" });
  }

  private follow({ tab, term, online }: Note & { kind: "lead" }): void {
    const outranked = term < this.leader.term || (term === this.leader.term && tab < this.leader.tab);
    if (outranked) {
      if (this.leading) this.proclaim();
      return;
    }
    this.endElection();
    if (tab === this.leader.tab) return;
    this.hangUp?.();
    this.hangUp = undefined;
    this.leader = { tab, term };
    this.deliver({ kind: online ? "open" : "down" });
    this.announce();
  }

  private lead(): void {
    this.endElection();
    this.leader = { tab: this.wiring.tab, term: this.leader.term + 1 };
    this.proclaim();
    this.reopen(this.wiring.presence().cursors);
  }

  private proclaim(): void {
    this.wiring.post({ kind: "lead", ...this.leader, online: this.online });
  }

  private endElection(): void {
    clearTimeout(this.election);
    this.election = undefined;
  }

  private serve({ cursors, replying }: Presence, rewind: boolean): void {
    const lacks = ([id, seq]: [string, number]) => !(id in this.streamed) || (rewind && seq < (this.streamed[id] ?? 0));
    if ((rewind && replying) || Object.entries(cursors).some(lacks)) this.reopen(cursors);
  }

  /** Goes on from where the stream stood, or from earlier where `needed` says so. */
  private reopen(needed: Cursors): void {
    const from: Cursors = {};
    for (const [id, seq] of this.everyone().flatMap(({ cursors }) => Object.entries(cursors))) {
      from[id] = Math.min(from[id] ?? Infinity, this.streamed[id] ?? seq, needed[id] ?? Infinity);
    }
    this.hangUp?.();
    this.streamed = from;
    this.hangUp = this.wiring.stream(from, (frame) => {
      if (frame.kind === "down") this.prune();
      this.wiring.post({ tab: this.wiring.tab, kind: "frame", frame });
      this.deliver(frame);
    });
  }

  /** Stops asking for sessions that no tab wants, one of which may have been deleted. */
  private prune(): void {
    for (const id of Object.keys(this.streamed)) {
      if (!this.everyone().some(({ cursors }) => id in cursors)) delete this.streamed[id];
    }
  }

  private deliver(frame: Frame): void {
    this.online = frame.kind !== "down";
    this.wiring.onFrame(frame);
  }

  private everyone(): Presence[] {
    const present = [...this.others.values()].filter(({ heard }) => Date.now() - heard < forgetAfter);
    return [this.wiring.presence(), ...present];
  }
}
