import type { report } from "../../api/types.gen";

import { Fold, Output } from "../../ui/Fold";
import { Icon } from "../../ui/Icon";
import { Badge, Notice, type Tone } from "../../ui/marks";
import { Section } from "../../ui/Page";
import { Findings } from "../goal/Findings";
import { checkLook, readingOf } from "../goal/state";
import { t } from "./messages";

/** What the outcome rests on, and what a careful reader should look at. */
export function Evidence({ goal: { checks, findings, changes, denied } }: { goal: report.Result }) {
  const files = (list: typeof changes.files) => list?.map(({ path, note }) => [path, note] as const);
  return (
    <Section title={t("evidence")}>
      {checks.length > 0 && (
        <div class="panel checks">
          {checks.map((check, index) => (
            <Check key={index} check={check} />
          ))}
        </div>
      )}
      {findings && (
        <div class="panel">
          <Findings findings={findings} />
        </div>
      )}
      {!checks.length && !findings && <p class="muted small">{t("noEvidence")}</p>}
      <Caution tone="bad" title={t("forbidden")} items={files(changes.forbidden)} />
      <Caution tone="warn" title={t("testsChanged")} items={files(changes.tests)} />
      <Caution tone="warn" title={t("denied")} items={denied?.map(({ what, reason }) => [what, reason] as const)} />
    </Section>
  );
}

function Check({ check }: { check: report.Check }) {
  const { icon, tone, label } = checkLook(check);
  const start = check.added_later ? "addedLater" : check.failed_at_start ? "failedAtStart" : "passedAtStart";
  const ran = check.passed || check.failure !== undefined || check.failed_at_start;
  const line = (
    <>
      <Icon name={icon} label={label} />
      <code class="grow clip">{check.command}</code>
      {check.flaky && <Badge tone="warn">{t("flaky")}</Badge>}
      {check.value !== undefined && <span class="toned">{readingOf(check.value, check)}</span>}
      {ran && <span class="wide-only">{t(start)}</span>}
    </>
  );
  return (
    <Fold line={line} tone={tone} open={tone === "bad"}>
      {() => (
        <>
          <p class="muted small">{[check.failure ?? label, ran && t(start)].filter(Boolean).join(" · ")}</p>
          <Output text={`$ ${check.command}\n${check.output}`} />
        </>
      )}
    </Fold>
  );
}

function Caution({ tone, title, items }: { tone: Tone; title: string; items?: (readonly [string, string])[] }) {
  if (!items?.length) return null;
  return (
    <Notice tone={tone}>
      <strong>{title}</strong>
      {items.map(([what, why], index) => (
        <p key={index}>
          <code>{what}</code> · {why}
        </p>
      ))}
    </Notice>
  );
}
