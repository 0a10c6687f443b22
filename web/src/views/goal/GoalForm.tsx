import "./goal.css";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { api } from "../../api/types.gen";
import { Dialog } from "../../ui/Dialog";
import { Field } from "../../ui/Field";
import { Fold } from "../../ui/Fold";
import { closeGoalDialog } from "./dialogs";
import { LimitFields, ListField } from "./fields";
import { t } from "./messages";
import { RoundFields, SpecFields } from "./WayFields";
import { lists, tidy } from "./written";

interface Props {
  title: string;
  action: string;
  initial: api.Goal;
  standing: api.Limits;
  onSubmit: (goal: api.Goal) => Promise<unknown>;
  children?: ComponentChildren;
}

export function GoalForm({ title, action, initial, standing, onSubmit, children }: Props) {
  const [goal, setGoal] = useState(initial);
  const change = (part: api.Goal) => setGoal({ ...goal, ...part });
  const list = (name: (typeof lists)[number]) => ({
    label: t(name),
    items: goal[name],
    onChange: (items: string[]) => change({ [name]: items }),
  });
  const elaborate = Boolean(initial.metric?.command) || lists.slice(1).some((name) => initial[name]?.length);
  const { metric = {} } = goal;
  return (
    <Dialog title={title} action={action} onSubmit={() => onSubmit(tidy(goal, initial))} onClose={closeGoalDialog}>
      <Field
        label={t("objective")}
        placeholder={t("objectiveHint")}
        value={goal.objective ?? ""}
        onChange={(objective) => change({ objective })}
        multiline
        required={!goal.spec?.trim()}
        autofocus
      />
      <ListField {...list("checks")} hint={t("checksHint")} code />
      <Fold line={t("way")} open={Boolean(initial.spec || initial.fresh || initial.rollback)} class="goal-more">
        {() => (
          <>
            <SpecFields goal={goal} kept={Boolean(initial.spec)} onChange={change} />
            <RoundFields goal={goal} settled={initial.fresh !== undefined} onChange={change} />
          </>
        )}
      </Fold>
      <Fold line={t("more")} open={elaborate} class="goal-more">
        {() => (
          <>
            <div class="metric-fields">
              <Field
                label={t("metric")}
                value={metric.command ?? ""}
                onChange={(command) => change({ metric: { ...metric, command } })}
                code
              />
              <Field
                label={t("target")}
                placeholder=">=75"
                value={metric.target ?? ""}
                onChange={(target) => change({ metric: { ...metric, target } })}
                code
              />
            </div>
            <ListField {...list("criteria")} />
            <ListField {...list("constraints")} />
            <ListField {...list("scope")} code />
            <ListField {...list("protect")} code />
          </>
        )}
      </Fold>
      <fieldset class="field list-field">
        <legend>{t("limits")}</legend>
        <LimitFields limits={goal.limits ?? {}} standing={standing} onChange={(limits) => change({ limits })} />
      </fieldset>
      {children}
    </Dialog>
  );
}
