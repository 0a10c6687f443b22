import type { event, report } from "../../api/types.gen";
import { count, moment, money } from "../../i18n/format";
import type { IconName } from "../../ui/Icon";
import type { Tone } from "../../ui/marks";
import { t } from "./messages";

export const looks: Record<event.GoalState, { icon: IconName; tone: Tone }> = {
  active: { icon: "goal", tone: "accent" },
  inactive: { icon: "circle", tone: "warn" },
  waiting: { icon: "clock", tone: "warn" },
  paused: { icon: "pause", tone: "plain" },
  blocked: { icon: "alert", tone: "bad" },
  spent: { icon: "alert", tone: "warn" },
  complete: { icon: "done", tone: "good" },
  cleared: { icon: "close", tone: "plain" },
};

export function headline({ state, proof = "checked" }: { state: event.GoalState; proof?: event.Proof }): string {
  return t(`headline.${state === "complete" ? proof : state}`);
}

export const reasonOf = ({ reason, until }: report.Result) =>
  [reason, until && t("until", { time: moment(until) })].filter(Boolean).join(" · ");

export const against = (used: string, limit: string | 0 | undefined) => (limit ? t("of", { used, limit }) : used);

/** What a goal has spent of its limit: in money if the model has a price, and otherwise in tokens. */
export function spendOf({ priced, usd, tokens, limits }: report.Result): { text: string; share: number } {
  const [used, limit, word] = priced ? [usd, limits.usd, money] : [tokens.input + tokens.output, limits.tokens, count];
  const amount = against(word(used), limit && word(limit));
  return { text: priced ? amount : t("tokens", { amount }), share: limit ? used / limit : 0 };
}

export function checkLook({ passed, stale }: report.Check): { icon: IconName; tone: Tone; label: string } {
  if (passed) return { icon: "done", tone: "good", label: t("passes") };
  return stale
    ? { icon: "circle", tone: "plain", label: t("stale") }
    : { icon: "failed", tone: "bad", label: t("fails") };
}
