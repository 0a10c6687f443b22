import type { report } from "../../api/types.gen";
import { duration, number } from "../../i18n/format";
import { Inline, Markdown } from "../../markdown/Markdown";
import { Icon } from "../../ui/Icon";
import { against, headline, looks, reasonOf, spendOf } from "../goal/state";
import { t } from "./messages";

export function Outcome({ goal }: { goal: report.Result }) {
  const { icon, tone } = looks[goal.state];
  const { rounds, seconds } = goal.limits;
  const figures = [
    [t("rounds"), against(number(goal.rounds), rounds && number(rounds))],
    [t("spent"), spendOf(goal).text],
    [t("time"), against(duration(goal.seconds), seconds && duration(seconds))],
    [t("filesChanged"), number(goal.changes.count)],
  ];
  return (
    <section class="outcome stack" data-tone={tone}>
      <header class="row">
        <span class="emblem">
          <Icon name={icon} size={22} />
        </span>
        <div class="grow">
          <h2>{headline(goal)}</h2>
          <p class="muted">
            <Inline text={reasonOf(goal)} />
          </p>
        </div>
      </header>
      <p class="objective verbatim" tabIndex={0}>
        {goal.objective}
      </p>
      {goal.summary && <Markdown text={goal.summary} />}
      <dl class="figures">
        {figures.map(([name, value]) => (
          <div key={name}>
            <dt class="muted">{name}</dt>
            <dd>{value}</dd>
          </div>
        ))}
      </dl>
    </section>
  );
}
