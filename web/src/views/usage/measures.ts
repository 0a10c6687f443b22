import type { api } from "../../api/types.gen";
import { count, money, percent } from "../../i18n/format";
import type { Tone } from "../../ui/marks";

/** One way to size some calls. */
export interface Measure {
  name: "cost" | "tokens" | "hitRate";
  of: (used: api.Used) => number;
  word: (value: number) => string;
  tone: Tone;
  /** The top of its axis, if that does not depend on the values. */
  top?: number;
}

export const measures = {
  cost: { name: "cost", of: (used) => used.usd, word: money, tone: "accent" },
  tokens: { name: "tokens", of: ({ tokens }) => tokens.input + tokens.output, word: count, tone: "accent" },
  hitRate: { name: "hitRate", of: (used) => used.hit_rate, word: percent, tone: "good", top: 1 },
} satisfies Record<string, Measure>;

/** The least number at or above a value whose half is round too. */
export function roundTop(value: number): number {
  if (value <= 0) return 1;
  const unit = 10 ** Math.floor(Math.log10(value));
  return ([1, 2, 3, 4, 6, 8].find((n) => n * unit >= value) ?? 10) * unit;
}
