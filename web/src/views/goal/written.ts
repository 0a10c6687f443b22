import type { api, report } from "../../api/types.gen";

export const lists = ["checks", "criteria", "constraints", "scope", "protect"] as const;

/** A goal's spec as the form has it. */
export const specOf = (tasks?: report.Tasks): api.Goal =>
  tasks ? { spec: tasks.spec, parallel: tasks.parallel?.toString(), no_commit: tasks.no_commit } : {};

const specPart = ({ spec = "", parallel = "", no_commit = false }: api.Goal) => ({
  spec: spec.trim(),
  parallel,
  no_commit,
});

/** What the form sends: no blank rows, and a spec only if that has changed, since naming one has it read again. */
export function tidy(goal: api.Goal, initial: api.Goal): api.Goal {
  const { spec, parallel, no_commit, ...rest } = goal;
  const kept = lists.map((list) => [list, goal[list]?.filter((item) => item.trim())]);
  const metric = goal.metric?.command || goal.metric?.target ? goal.metric : {};
  const named = specPart(goal);
  const changed = named.spec && JSON.stringify(named) !== JSON.stringify(specPart(initial));
  return { ...rest, ...Object.fromEntries(kept), metric, ...(changed && named) };
}
