import type { Command } from "../../ui/Menu";
import { Chip } from "./Chip";
import { t } from "./messages";

/** A kind of plan mode, by the name of its slash command. */
export type Planning = "plan" | "interview";

const icons = { plan: "plan", interview: "chat" } as const;

export const startPlanning = (kind: Planning, start: (kind: Planning) => void): Command => ({
  label: t(`${kind}First`),
  icon: icons[kind],
  run: () => start(kind),
});

export const promptOf = (kind: Planning) => (kind === "plan" ? "placeholderPlan" : "placeholderInterview");

export function PlanningChip({ kind, onClick }: { kind: Planning; onClick: () => void }) {
  return <Chip icon={icons[kind]} text={t(kind)} hint={t(`${kind}Off`)} onClick={onClick} />;
}
