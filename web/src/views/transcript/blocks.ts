import type { event } from "../../api/types.gen";
import type { Entry, Transcript } from "./transcript";

/** A screenful or so of entries, which is drawn as one. */
export interface Block {
  /** Rises along the log, and stays the same as the window on the log grows. */
  index: number;
  entries: Entry[];
}

const eventsPerBlock = 32;
const blocksPerChapter = 8;

/** Runs of tool lines sit close together, and so are never split. */
const leads = (entry: Entry) =>
  entry.kind === "event"
    ? ["round_started", "task_started", "commanded", "fired"].includes(entry.event.type)
    : ["message", "notes", "card"].includes(entry.kind);

/** Months of skipped runs may be one line, so fetching more of them never fills the screen. */
export const opensWithSkips = ({ entries }: Transcript) => entries[0]?.kind === "skipped";

/** Divides a transcript. The cards that await an answer are set apart, to be drawn last however old they are. */
export function blocksOf(
  transcript: Transcript,
  pending: event.Card[],
  partial: boolean,
): { blocks: Block[]; awaited: event.Card[] } {
  const awaited = pending.filter(({ id }) => !transcript.cards.get(id)?.ended);
  const blocks: Block[] = [];
  for (const entry of transcript.entries) {
    if (entry.kind === "card" && awaited.some(({ id }) => id === entry.card.id)) continue;
    const [last, index] = [blocks.at(-1), Math.floor(entry.seq / eventsPerBlock)];
    if (last && !(leads(entry) && index > last.index)) last.entries.push(entry);
    else blocks.push({ index, entries: [entry] });
  }
  // The first lacks its beginning, and so its true index.
  if (partial && blocks.length > 1 && !opensWithSkips(transcript)) blocks.shift();
  return { blocks, awaited };
}

export function chaptersOf(blocks: Block[]): Map<number, Block[]> {
  const chapters = new Map<number, Block[]>();
  for (const block of blocks) {
    const key = Math.floor(block.index / blocksPerChapter);
    chapters.set(key, [...(chapters.get(key) ?? []), block]);
  }
  return chapters;
}
