import type { event } from "../../api/types.gen";
import { count, duration, money, number } from "../../i18n/format";
import { reveal } from "../../markdown/safe";
import { t } from "./messages";
import { targetOf } from "./state";

/** All that a goal commits the session to. */
export function Terms({ contract: c, limits = {} }: { contract: event.Contract; limits?: event.Limits }) {
  const { usd, tokens, rounds, time_ns } = limits;
  const checks = c.checks?.map(
    ({ command, op, target = 0 }) => reveal(command) + (op ? `  (${targetOf({ op, target })})` : ""),
  );
  return (
    <dl class="terms">
      <Term name={t("objective")} items={[c.objective]} />
      <Term name={t("spec")} items={c.spec && [c.spec.path]} code />
      <Term name={t("specWarnings")} items={c.spec?.warnings} />
      <Term name={t("checks")} items={checks} code />
      <Term name={t("criteria")} items={c.criteria} />
      <Term name={t("constraints")} items={c.constraints} />
      <Term name={t("scope")} items={c.scope} code />
      <Term name={t("protect")} items={c.protect} code />
      <Term name={t("limit.usd")} items={usd ? [money(usd)] : []} />
      <Term name={t("limit.tokens")} items={tokens ? [count(tokens)] : []} />
      <Term name={t("limit.rounds")} items={rounds ? [number(rounds)] : []} />
      <Term name={t("limit.time")} items={time_ns ? [duration(time_ns / 1e9)] : []} />
    </dl>
  );
}

export function Term({ name, items = [], code }: { name: string; items?: string[]; code?: boolean }) {
  if (!items.length) return null;
  return (
    <>
      <dt class="muted">{name}</dt>
      {items.map((item, index) => (
        <dd key={index} class={code ? "verbatim mono" : "verbatim"}>
          {item}
        </dd>
      ))}
    </>
  );
}
