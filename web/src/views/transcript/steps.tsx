import type { ComponentChildren } from "preact";
import type { event } from "../../api/types.gen";
import { reveal } from "../../markdown/safe";
import { Fold, Output } from "../../ui/Fold";
import { Icon } from "../../ui/Icon";
import { Findings } from "../goal/Findings";
import { readingOf } from "../goal/state";
import { usePlace } from "../session/place";
import { t } from "./messages";
import { FullOutput, Took, Verdict } from "./Tool";

interface RunProps {
  label: string;
  command: string;
  live: boolean;
  ended?: { took_ns: number; output: string; refused?: string[] };
  passed?: boolean;
  problem?: string;
  reading?: string;
  children?: ComponentChildren;
}

/** A command that the runtime ran. One that failed is open, if it has anything to show. */
function Run({ label, command, live, ended, passed, problem, reading, children }: RunProps) {
  const state = passed ? "passed" : "failed";
  const line = (
    <>
      {ended && <Icon name={passed ? "done" : "failed"} size={15} label={t(state)} />}
      {!ended && <Icon name={live ? "spinner" : "circle"} size={15} label={t(live ? "running" : "interrupted")} />}
      <span>{label}</span>
      <code class="clip">{command}</code>
      {reading && <span class="toned">{reading}</span>}
      <Took ns={ended?.took_ns} />
    </>
  );
  const telling = Boolean(problem || ended?.output.trim()) && !reading;
  return (
    <Fold line={line} open={ended && !passed && telling} tone={ended && (passed ? "good" : "bad")} class="step">
      {() => (
        <>
          {problem && <p class="toned small">{problem}</p>}
          {ended?.refused && <p class="toned small">{t("refused", { hosts: ended.refused.join(", ") })}</p>}
          <Output text={ended?.output.trim() ? ended.output : `$ ${command}`} />
          {children}
        </>
      )}
    </Fold>
  );
}

export function Check({
  seq,
  check,
  ended,
  live,
}: {
  seq: number;
  check: event.Check;
  ended?: event.CheckEnded;
  live: boolean;
}) {
  const reading = readingOf(ended?.reading?.value, check);
  return (
    <Run
      label={t("check")}
      command={check.command}
      live={live}
      ended={ended}
      passed={ended?.passed}
      problem={reading ? undefined : ended?.problem}
      reading={reading}
    >
      {ended?.saved && <FullOutput seq={seq} />}
    </Run>
  );
}

/** The verdict on a spec's check, before its first run. */
export function CheckReview({ review }: { review: event.Reviewed }) {
  const line = (
    <>
      <Icon name="terminal" size={15} />
      <span>{t("checkReview")}</span>
      <code class="clip">{reveal(review.command)}</code>
      <Verdict review={review} />
    </>
  );
  return (
    <Fold line={line} open={review.verdict === "deny"} class="step">
      {() => <p class="muted small">{[t(`by.${review.by}`), review.reason].filter(Boolean).join(" · ")}</p>}
    </Fold>
  );
}

export function Setup({ command, ended, live }: { command: string; ended?: event.SetupRan; live: boolean }) {
  return (
    <Run
      label={t("setup")}
      command={command}
      live={live}
      ended={ended}
      passed={!ended?.failure}
      problem={ended?.failure}
    />
  );
}

function outcome(ended: event.JudgeEnded | undefined, live: boolean): string {
  if (!ended && live) return t("judging");
  if (!ended?.findings) return ended?.failure ?? t("interrupted");
  return t("judged", {
    met: ended.findings.filter(({ verdict }) => verdict === "met").length,
    n: ended.findings.length,
  });
}

/** The judge, whose own conversation opens in the pane. */
export function Agent({ session, ended, live }: { session: string; ended?: event.JudgeEnded; live: boolean }) {
  const { open } = usePlace();
  return (
    <div class="panel agent stack">
      <button type="button" class="row" onClick={() => open({ kind: "judge", session })}>
        <Icon name={!ended && live ? "spinner" : "agent"} />
        <strong>{t("judge")}</strong>
        <span class="grow clip muted small">{outcome(ended, live)}</span>
        <span class="muted small">{t("open")}</span>
        <Icon name="chevronRight" size={14} />
      </button>
      <Findings findings={ended?.findings} />
    </div>
  );
}
