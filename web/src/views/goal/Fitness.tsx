import type { event } from "../../api/types.gen";
import { Inline } from "../../markdown/Markdown";
import { Fold } from "../../ui/Fold";
import { Icon } from "../../ui/Icon";
import { t } from "./messages";
import { Term } from "./Terms";

const looks = { yes: ["done", "good"], no: ["failed", "bad"], unknown: ["question", "plain"] } as const;

export const scoreOf = ({ score, points }: event.Fitness) => t("fitness", { score, of: points.length });

/** How well a goal suits a loop: one line, which is open only if it warns. */
export function Fitness({ fitness }: { fitness: event.Fitness }) {
  const { points, warning, advice, suggested_checks } = fitness;
  const line = (
    <>
      <Icon name={warning ? "alert" : "done"} size={15} />
      <span class="clip">{scoreOf(fitness)}</span>
    </>
  );
  return (
    <Fold line={line} open={Boolean(warning)} tone={warning ? "warn" : "plain"} class="fitness step">
      {() => (
        <>
          {warning && <p class="toned">{warning}</p>}
          <ul class="findings bare stack">
            {points.map(({ name, holds, reason, opinion }) => (
              <li key={name} data-tone={looks[holds][1]}>
                <Icon name={looks[holds][0]} size={15} label={t(`holds.${holds}`)} />
                <p class="grow">
                  {t(`point.${name}`)}
                  <span class="muted">
                    {" · "}
                    <Inline text={reason} />
                    {opinion && ` · ${t("opinion")}`}
                  </span>
                </p>
              </li>
            ))}
          </ul>
          {advice?.map(({ text }, index) => (
            <p key={index}>
              <Inline text={text} />
            </p>
          ))}
          {suggested_checks && (
            <dl class="terms">
              <Term name={t("suggested")} items={suggested_checks} code />
            </dl>
          )}
        </>
      )}
    </Fold>
  );
}
