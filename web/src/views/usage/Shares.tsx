import type { api } from "../../api/types.gen";
import { count, percent } from "../../i18n/format";
import { Meter } from "../../ui/marks";
import { Section } from "../../ui/Page";
import type { Measure } from "./measures";
import { t } from "./messages";
import { SessionLink, useFirst } from "./parts";

interface Props {
  title: string;
  shares: api.Share[];
  total: api.Used;
  measure: Measure;
  nameOf?: (name: string) => string;
}

export function Shares({ title, shares, total, measure, nameOf = String }: Props) {
  return (
    <Section title={title}>
      <ul class="shares stack bare small">
        {shares.map(({ name, used }) => (
          <li key={name}>
            <div class="row">
              <span class="grow clip">{nameOf(name)}</span>
              <span>{measure.word(measure.of(used))}</span>
            </div>
            <Meter share={measure.of(used) / (measure.of(total) || 1)} tone="accent" />
          </li>
        ))}
      </ul>
    </Section>
  );
}

export function Sessions({ sessions, measure }: { sessions: api.SessionUsage[]; measure: Measure }) {
  const [shown, more] = useFirst(sessions);
  return (
    <Section title={t("bySession")}>
      <table class="table usage-table">
        <thead>
          <tr>
            <th>{t("session")}</th>
            <th>{t("context")}</th>
            <th class="wide-only" align="right">
              {t("hitRate")}
            </th>
            <th align="right">{t(measure.name)}</th>
          </tr>
        </thead>
        <tbody>
          {shown.map((s) => (
            <tr key={s.id}>
              <SessionLink id={s.id} title={s.title} />
              <td>
                <span class="context-fill row" title={`${count(s.context)} / ${count(s.window)}`}>
                  <Meter share={s.context / (s.window || 1)} />
                  {percent(s.context / (s.window || 1))}
                </span>
              </td>
              <td class="wide-only" align="right">
                {percent(s.used.hit_rate)}
              </td>
              <td align="right">{measure.word(measure.of(s.used))}</td>
            </tr>
          ))}
        </tbody>
      </table>
      {more}
    </Section>
  );
}
