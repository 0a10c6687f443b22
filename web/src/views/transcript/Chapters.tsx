import { type Block, chaptersOf } from "./blocks";
import { Entries } from "./Entries";

/** Draws blocks in chapters, which the browser skips while they are out of sight. */
export function Chapters({ blocks, working }: { blocks: Block[]; working: boolean }) {
  const chapters = [...chaptersOf(blocks)];
  return (
    <>
      {chapters.map(([key, chapter], at) => (
        // The first and the last may still grow, and a skipped chapter keeps the height that it last had.
        <div key={key} class={at > 0 && at < chapters.length - 1 ? "chapter measured" : "chapter"}>
          {chapter.map(({ index, entries }) => (
            <Entries key={index} entries={entries} working={working} />
          ))}
        </div>
      ))}
    </>
  );
}
