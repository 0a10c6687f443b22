import type { report } from "../../api/types.gen";
import { count, money, number } from "../../i18n/format";
import { against, targetOf } from "../goal/state";
import { Chart } from "./Chart";
import { t } from "./messages";
import { passing, type Round } from "./rounds";

export function Charts({ goal, rounds }: { goal: report.Result; rounds: Round[] }) {
  // Each task has checks of its own, so their counts make no line.
  const checked = goal.tasks ? [] : rounds.filter(({ checks }) => checks.size);
  const most = Math.max(0, ...checked.map(({ checks }) => checks.size));

  const [word, limit] = goal.priced ? [money, goal.limits.usd] : [count, goal.limits.tokens];
  let total = 0;
  const spend = rounds.map((round) => {
    total += goal.priced ? round.usd : round.tokens;
    return { round: round.number, value: total };
  });

  if (rounds.length < 2) return null;
  return (
    <div class="charts">
      <Chart
        title={t("checksPassing")}
        tone="good"
        points={checked.map((round) => ({ round: round.number, value: passing(round) }))}
        word={(n) => against(number(n), number(most))}
        range={[0, most]}
      />
      {goal.checks.map(({ command, op, target = 0, history = [] }) => (
        <Chart
          key={command}
          title={`${t("metric")}: ${command}`}
          tone="accent"
          points={history}
          word={number}
          mark={{ value: target, label: t("target", { value: targetOf({ op, target }) }) }}
          range={[target]}
        />
      ))}
      <Chart
        title={t("spend")}
        tone="plain"
        points={spend}
        word={word}
        mark={limit ? { value: limit, label: t("limit", { value: word(limit) }) } : undefined}
        range={limit && total > limit / 4 ? [0, limit] : [0]}
      />
    </div>
  );
}
