import type { api, event } from "../../api/types.gen";
import { count, moment, number } from "../../i18n/format";
import { Badge } from "../../ui/marks";
import { t } from "./messages";
import { SessionLink, useFirst } from "./parts";

function Cause({ cause }: { cause: event.MissCause }) {
  return <Badge tone={cause === "expiry" ? "plain" : "warn"}>{t(cause)}</Badge>;
}

export function Causes({ causes }: { causes: api.MissTotal[] }) {
  return (
    <ul class="causes bare small">
      {causes.map((c) => (
        <li key={c.cause}>
          <Cause cause={c.cause} />
          <span class="muted">{t(`${c.cause}_about`)}</span>
          <span>{t("missTotal", { n: c.count, count: number(c.count), tokens: count(c.tokens) })}</span>
        </li>
      ))}
    </ul>
  );
}

export function Misses({ misses, total }: { misses: api.Miss[]; total: number }) {
  const [shown, more] = useFirst(misses);
  return (
    <>
      <table class="table usage-table">
        <thead>
          <tr>
            <th>{t("session")}</th>
            <th class="wide-only">{t("time")}</th>
            <th>{t("cause")}</th>
            <th align="right">{t("tokens")}</th>
          </tr>
        </thead>
        <tbody>
          {shown.map((miss) => (
            <tr key={miss.session + miss.time}>
              <SessionLink id={miss.session} title={miss.title} />
              <td class="wide-only muted">{moment(miss.time)}</td>
              <td>
                <Cause cause={miss.cause} /> {miss.diagnosis && <code class="small">{miss.diagnosis}</code>}
              </td>
              <td align="right">{count(miss.tokens)}</td>
            </tr>
          ))}
        </tbody>
      </table>
      {more || (total > misses.length && <p class="muted small">{t("onlyLast", { count: number(misses.length) })}</p>)}
    </>
  );
}
