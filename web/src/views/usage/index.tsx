import "./usage.css";
import type { ComponentChildren } from "preact";
import { api as http } from "../../api/client";
import type { api } from "../../api/types.gen";
import { go } from "../../app/router";
import { count, money, number, percent } from "../../i18n/format";
import { Await } from "../../ui/Await";
import { useLoad } from "../../ui/async";
import { Button } from "../../ui/Button";
import { Meter, Notice } from "../../ui/marks";
import { Page, Section } from "../../ui/Page";
import { DayChart } from "./DayChart";
import { Causes, Misses } from "./Misses";
import { type Measure, measures } from "./measures";
import { t } from "./messages";
import { Sessions, Shares } from "./Shares";

const periods = [7, 30, 90];

export default function Usage({ path }: { path: string[] }) {
  const days = periods.find((n) => String(n) === path[0]) ?? 30;
  const loaded = useLoad(() => http.get<api.Usage>("/usage", { days }), [days]);
  const choice = (
    <fieldset class="periods" aria-label={t("period")}>
      {periods.map((n) => (
        <Button key={n} kind="quiet" aria-pressed={n === days} onClick={() => go(`/usage/${n}`, { replace: true })}>
          {t("days", { n })}
        </Button>
      ))}
    </fieldset>
  );
  return (
    <Page title={t("usage")} actions={choice}>
      <Notice>{loaded.data && loaded.error}</Notice>
      <Await loaded={loaded}>
        {(usage) => (
          <>
            <Totals usage={usage} />
            {usage.total.calls > 0 ? <Breakdown usage={usage} /> : <p class="usage-empty muted">{t("empty")}</p>}
          </>
        )}
      </Await>
    </Page>
  );
}

function Totals({ usage: { total, today, daily_limit } }: { usage: api.Usage }) {
  const { input, output, cached } = total.tokens;
  return (
    <dl class="usage-figures">
      <Figure name={t("spent")} value={money(total.usd)}>
        {t("calls", { n: total.calls, count: number(total.calls) })}
      </Figure>
      <Figure name={t("today")} value={money(today)}>
        {t("ofLimit", { limit: money(daily_limit) })}
        <Meter share={today / daily_limit} />
      </Figure>
      <Figure name={t("tokens")} value={count(input + output)}>
        {t("inAndOut", { input: count(input), output: count(output) })}
      </Figure>
      <Figure name={t("hitRate")} value={input ? percent(total.hit_rate) : "–"}>
        {t("fromCache", { count: count(cached) })}
      </Figure>
    </dl>
  );
}

function Figure({ name, value, children }: { name: string; value: string; children: ComponentChildren }) {
  return (
    <div>
      <dt class="muted small">{name}</dt>
      <dd class="figure-value">{value}</dd>
      <dd class="figure-note muted">{children}</dd>
    </div>
  );
}

function Breakdown({ usage }: { usage: api.Usage }) {
  // Free and unpriced models would leave nothing to draw.
  const priced = usage.total.usd > 0;
  const measure: Measure = priced ? measures.cost : measures.tokens;
  const agentName = (name: string) => (name === "default" || name === "judge" ? t(name) : name);
  return (
    <>
      <Notice tone="warn">{usage.total.unpriced && t("unpriced")}</Notice>
      <DayChart title={t(priced ? "costByDay" : "tokensByDay")} days={usage.days} measure={measure} />
      <div class="usage-pair">
        <Shares title={t("byAgent")} shares={usage.agents} total={usage.total} measure={measure} nameOf={agentName} />
        <Shares title={t("byModel")} shares={usage.models} total={usage.total} measure={measure} />
      </div>
      <Sessions sessions={usage.sessions} measure={measure} />
      <DayChart title={t("hitRateByDay")} days={usage.days} measure={measures.hitRate} />
      <Section title={t("misses")}>
        <p class="muted small">
          {t("expected", { cached: count(usage.total.tokens.cached), expected: count(usage.total.expected_cached) })}
        </p>
        {usage.misses.length > 0 ? (
          <>
            <Causes causes={usage.causes} />
            <Misses misses={usage.misses} total={usage.causes.reduce((sum, c) => sum + c.count, 0)} />
          </>
        ) : (
          <p>{t("noMisses")}</p>
        )}
      </Section>
    </>
  );
}
