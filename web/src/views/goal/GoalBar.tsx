import "./goal.css";
import type { report } from "../../api/types.gen";
import { Inline } from "../../markdown/Markdown";
import { useAction } from "../../ui/async";
import { Button, IconButton } from "../../ui/Button";
import { Icon } from "../../ui/Icon";
import { Badge, Meter, Notice } from "../../ui/marks";
import { usePlace } from "../session/place";
import { goalDialog } from "./dialogs";
import { scoreOf } from "./Fitness";
import { t } from "./messages";
import { checkLook, looks, readingOf, reasonOf, spendOf } from "./state";
import { nameOf, Progress } from "./Tasks";

/** `brief` leaves out the tasks and the verdict, for a view that shows them itself. */
export function GoalBar({ goal, brief }: { goal: report.Result; brief?: boolean }) {
  const { api, owner } = usePlace();
  const { busy, error, run } = useAction();
  const { state, rounds, limits } = goal;
  const reason = reasonOf(goal);
  return (
    <section class="goal-bar" aria-label={t("goal")}>
      <div class="goal-head row">
        <Badge {...looks[state]}>{t(state)}</Badge>
        <p class="objective grow clip" title={goal.objective}>
          <Inline text={goal.objective} />
        </p>
        {owner && (
          <fieldset class="goal-controls row" disabled={busy}>
            <Controls goal={goal} order={(action) => run(() => api.order({ action }))} />
          </fieldset>
        )}
      </div>
      {reason && (
        <p class="reason muted small" title={reason}>
          <Inline text={reason} />
        </p>
      )}
      {!brief && <Outlook goal={goal} />}
      <div class="goal-facts row wrap">
        {goal.checks.length > 0 && (
          <ul class="goal-checks bare row wrap" aria-label={t("checks")} tabIndex={0}>
            {goal.checks.map((check, index) => (
              <Check key={index} check={check} />
            ))}
          </ul>
        )}
        <div class="goal-used row">
          <span>{limits.rounds ? t("roundOf", { n: rounds, limit: limits.rounds }) : t("round", { n: rounds })}</span>
          <Spend goal={goal} raisable={owner && state !== "complete"} />
        </div>
      </div>
      <Notice>{error}</Notice>
    </section>
  );
}

/** The tasks, and a verdict that warns. Each opens the pane. */
function Outlook({ goal: { tasks, fitness, state } }: { goal: report.Result }) {
  const { open } = usePlace();
  const warns = fitness?.warning && state !== "complete";
  if (!tasks && !warns) return null;
  const show = () => open({ kind: "goal" });
  const current = tasks?.list.filter(({ state }) => state === "working");
  return (
    <div class="goal-facts row wrap">
      {tasks && (
        <button type="button" class="outlook row" onClick={show}>
          <Progress tasks={tasks} />
          <span class="current clip">{current?.map(nameOf).join(" · ")}</span>
          <Icon name="chevronRight" size={13} />
        </button>
      )}
      {warns && (
        <button type="button" class="outlook row" data-tone="warn" title={fitness.warning} onClick={show}>
          <Icon name="alert" size={14} />
          <span class="clip">{scoreOf(fitness)}</span>
          <Icon name="chevronRight" size={13} />
        </button>
      )}
    </div>
  );
}

function Controls({ goal: { state }, order }: { goal: report.Result; order: (action: "pause" | "resume") => void }) {
  const { id } = usePlace();
  const open = (dialog: typeof goalDialog.value) => () => (goalDialog.value = dialog);
  if (state === "complete") {
    return (
      <a class="button" href={`#/s/${id}/report`}>
        {t("report")}
      </a>
    );
  }
  const action = state === "active" || state === "waiting" ? "pause" : "resume";
  return (
    <>
      {state === "spent" ? (
        <Button onClick={open("limits")}>{t("raise")}</Button>
      ) : (
        <Button
          kind={action === "pause" ? "quiet" : "plain"}
          icon={action === "pause" ? "pause" : "play"}
          onClick={() => order(action)}
        >
          {t(action)}
        </Button>
      )}
      <IconButton icon="edit" label={t("edit")} onClick={open("edit")} />
      <IconButton icon="trash" label={t("clear")} onClick={open("clear")} />
    </>
  );
}

function Check({ check }: { check: report.Check }) {
  const { icon, tone, label } = checkLook(check);
  return (
    <li class="row" data-tone={tone} title={`${check.command}\n${check.failure ?? label}`}>
      <Icon name={icon} size={14} label={label} />
      <code class="clip">{check.command}</code>
      {check.value !== undefined && <span class="toned">{readingOf(check.value, check)}</span>}
    </li>
  );
}

function Spend({ goal, raisable }: { goal: report.Result; raisable: boolean }) {
  const { text, share } = spendOf(goal);
  const figures = (
    <>
      <Meter share={share} />
      {text}
    </>
  );
  if (!raisable) return <span class="spend row">{figures}</span>;
  return (
    <button type="button" class="spend row" title={t("raise")} onClick={() => (goalDialog.value = "limits")}>
      {figures}
      <Icon name="plus" size={13} label={t("raise")} />
    </button>
  );
}
