import type { event } from "../../api/types.gen";
import { Inline } from "../../markdown/Markdown";
import { Icon } from "../../ui/Icon";
import { t } from "./messages";

const looks = { met: ["done", "good"], unmet: ["failed", "bad"], unverifiable: ["question", "warn"] } as const;

/** What the judge found. */
export function Findings({ findings = [] }: { findings?: event.Finding[] }) {
  if (!findings.length) return null;
  return (
    <ul class="findings bare stack">
      {findings.map(({ criterion, verdict, evidence }, index) => (
        <li key={index} data-tone={looks[verdict][1]}>
          <Icon name={looks[verdict][0]} size={15} label={t(verdict)} />
          <div class="grow">
            <p>
              <Inline text={criterion} />
            </p>
            <p class="muted small">
              <Inline text={evidence} />
            </p>
          </div>
        </li>
      ))}
    </ul>
  );
}
