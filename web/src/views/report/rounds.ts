import type { SessionApi } from "../../api/session";
import type { event } from "../../api/types.gen";

/** What happened in one round. Round 0 is the checks before any work. */
export interface Round {
  number: number;
  began: string;
  usd: number;
  tokens: number;
  /** The last run of each check, by command. */
  checks: Map<string, event.CheckEnded>;
  /** The agent's claim, or else its last words. */
  words: string;
}

const types =
  "goal_set,round_started,delivered,turn_ended,call_ended,call_failed,check_ended,claimed,judge_ended,undone,task_started";

/** Fetches the events of a session's latest goal that the report is drawn from. */
export async function goalEvents(api: SessionApi): Promise<event.Event[]> {
  const [set] = (await api.log({ types: "goal_set", limit: 1 })).events;
  let events: event.Event[] = [];
  while (set && (events[0]?.seq ?? Infinity) > set.seq) {
    const page = await api.log({ types, before: events[0]?.seq, limit: 2000 });
    events = [...page.events, ...events];
    if (!page.more) break;
  }
  return events.filter(({ seq }) => set && seq >= set.seq);
}

const begin = (number: number, began: string): Round => ({
  number,
  began,
  usd: 0,
  tokens: 0,
  checks: new Map(),
  words: "",
});

/** The checks between a task's start and its first round are not those of the round before. */
function withoutTaskBaselines(events: event.Event[]): event.Event[] {
  let last: "round_started" | "task_started" | undefined;
  return events.filter(({ type }) => {
    if (type === "round_started" || (type === "task_started" && last)) last = type;
    return type !== "check_ended" || last !== "task_started";
  });
}

export function roundsOf(events: event.Event[]): Round[] {
  const rounds: Round[] = [];
  /** The open turn. Talk while the goal is stopped is not the goal's. */
  let turn: "goal" | "talk" | undefined;
  for (const e of withoutTaskBaselines(events)) {
    if (e.type === "goal_set") rounds.push(begin(0, e.time));
    if (e.type === "round_started") rounds.push(begin(e.round, e.time));
    if (e.type === "round_started") turn = "goal";
    if (e.type === "delivered") turn ??= e.for_goal ? "goal" : "talk";
    if (e.type === "turn_ended") turn = undefined;
    const round = rounds.at(-1);
    if (round && turn !== "talk") add(round, e);
  }
  return rounds;
}

function add(round: Round, e: event.Event): void {
  if ("purpose" in e && e.purpose === "warm_up") return; // It belongs to no round.
  if ("spend" in e) {
    round.usd += e.spend.usd;
    round.tokens += e.spend.usage.input + e.spend.usage.output;
  }
  if (e.type === "check_ended" && !e.stopped) round.checks.set(e.check.command, e);
  if (e.type === "claimed") round.words = e.summary;
  if (e.type === "call_ended" && e.purpose === "work") {
    round.words = e.message?.parts.findLast(({ kind }) => kind === "text")?.text?.trim() || round.words;
  }
}

export const passing = ({ checks }: Round) => [...checks.values()].filter(({ passed }) => passed).length;

/** Whether an undo is the last thing that touched the files. Only then does a bare undo take it back. */
export function canRedo(events: event.Event[]): boolean {
  const last = events.findLast(({ type }) => ["undone", "round_started", "delivered"].includes(type));
  return last?.type === "undone" && !last.redo;
}
