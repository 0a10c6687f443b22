import { useState } from "preact/hooks";
import type { Tone } from "../../ui/marks";
import { t } from "./messages";

interface Props {
  title: string;
  points: { round: number; value: number }[];
  word: (value: number) => string;
  /** A level to draw a dashed line at. */
  mark?: { value: number; label: string };
  /** Values that the scale must reach. */
  range?: number[];
  tone: Tone;
}

const roundName = (n: number) => (n ? t("round", { n }) : t("start"));

/** A value by round. It shows the last figure, or the one that is pointed at. */
export function Chart({ title, points, word, mark, range = [], tone }: Props) {
  const [pointed, setPointed] = useState<number>();
  const [first, last] = [points[0], points.at(-1)];
  if (!first || !last || first === last) return null;

  const values = [...points.map(({ value }) => value), ...range];
  const low = Math.min(...values);
  const high = Math.max(...values);
  // In percent, so that the drawing can have any size.
  const x = (round: number) => ((round - first.round) / (last.round - first.round || 1)) * 100;
  const y = (value: number) => (high === low ? 50 : 100 - ((value - low) / (high - low)) * 100);
  const line = points.map(({ round, value }) => `${x(round)},${y(value)}`).join(" ");
  const shown = points[pointed ?? -1] ?? last;

  function point({ currentTarget, clientX }: PointerEvent) {
    const { left, width } = (currentTarget as Element).getBoundingClientRect();
    const distances = points.map(({ round }) => Math.abs(x(round) - ((clientX - left) / width) * 100));
    setPointed(distances.indexOf(Math.min(...distances)));
  }

  return (
    <figure class="chart panel" data-tone={tone}>
      <figcaption class="muted clip" title={title}>
        {title}
      </figcaption>
      <p class="chart-figure">
        <strong>{word(shown.value)}</strong>{" "}
        <span class="muted">{pointed === undefined ? mark?.label : roundName(shown.round)}</span>
      </p>
      <svg
        role="img"
        aria-label={points.map(({ round, value }) => `${roundName(round)}: ${word(value)}`).join("; ")}
        onPointerMove={point}
        onPointerLeave={() => setPointed(undefined)}
      >
        <svg viewBox="0 0 100 100" preserveAspectRatio="none" aria-hidden="true">
          <polygon points={`0,100 ${line} 100,100`} />
          {mark && mark.value >= low && mark.value <= high && (
            <line x1={0} x2={100} y1={y(mark.value)} y2={y(mark.value)} />
          )}
          <polyline points={line} />
        </svg>
        {(points.length <= 12 ? points : [shown]).map((p) => (
          <circle key={p.round} cx={`${x(p.round)}%`} cy={`${y(p.value)}%`} r={p === shown ? 3.5 : 2} />
        ))}
      </svg>
      <p class="chart-axis row muted">
        <span>{roundName(first.round)}</span>
        <span>{roundName(last.round)}</span>
      </p>
    </figure>
  );
}
