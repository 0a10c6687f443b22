import { useState } from "preact/hooks";
import { hasCode } from "../../api/client";
import type { event } from "../../api/types.gen";
import { Markdown } from "../../markdown/Markdown";
import { Button } from "../../ui/Button";
import { Icon } from "../../ui/Icon";
import { Notice } from "../../ui/marks";
import { usePlace } from "../session/place";
import { Command } from "./Command";
import { type CardProps, Frame, RequestChanges, useAnswer } from "./Frame";
import { t } from "./messages";

export function Plan({ plan, ...props }: CardProps & { plan: event.Plan }) {
  const { open } = usePlace();
  const sizes = [
    t("steps", { n: plan.steps.length }),
    ...(plan.checks ? [t("checks", { n: plan.checks.length })] : []),
  ];
  return (
    <Frame {...props} icon="plan" title={t("plan")} controls={<PlanControls card={props.card} />}>
      <h2>{plan.title}</h2>
      <Markdown text={plan.summary} />
      {plan.objections?.map((objection, index) => (
        <Notice key={index} tone="warn">
          {t("objection", { objection })}
        </Notice>
      ))}
      <Notice tone="warn">{plan.unreviewed && t("unreviewed", { why: plan.unreviewed })}</Notice>
      {plan.checks && <p class="muted small">{t("planChecks")}</p>}
      {plan.checks?.map((check, index) => (
        <Command key={index} text={check} />
      ))}
      <button type="button" class="view-plan row" onClick={() => open({ kind: "plan", card: props.card })}>
        <span class="grow">{t("viewPlan")}</span>
        <span class="muted clip">{sizes.join(" · ")}</span>
        <Icon name="chevronRight" size={14} />
      </button>
      {plan.interview && props.pending && <p class="muted small">{t("savesSpec")}</p>}
    </Frame>
  );
}

export function PlanControls({ card, onDone }: { card: event.Card; onDone?: () => void }) {
  const { api } = usePlace();
  const { busy, error, run } = useAnswer(card);
  const [inTheWay, setInTheWay] = useState(false);

  function decide(decision: event.Decision, replace = false) {
    run(() =>
      api.answer(card.id, { decision, replace }).then(onDone, (refusal) => {
        setInTheWay(decision === "approve_as_goal" && !replace && hasCode(refusal, "conflict"));
        throw refusal;
      }),
    );
  }

  return (
    <fieldset class="plan-controls row wrap" disabled={busy}>
      <Button kind="primary" onClick={() => decide("approve")}>
        {t("approve")}
      </Button>
      <Button onClick={() => decide("approve_as_goal")}>{t("approveAsGoal")}</Button>
      <RequestChanges card={card} onClick={onDone} />
      <Button kind="quiet" onClick={() => decide("decline")}>
        {t("decline")}
      </Button>
      <Notice>{error}</Notice>
      {inTheWay && (
        <Button kind="danger" onClick={() => decide("approve_as_goal", true)}>
          {t("replaceGoal")}
        </Button>
      )}
    </fieldset>
  );
}
