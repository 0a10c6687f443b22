import { useState } from "preact/hooks";
import type { api, report } from "../../api/types.gen";
import { me } from "../../app/me";
import { t as common } from "../../i18n/common";
import { Dialog } from "../../ui/Dialog";
import { usePlace } from "../session/place";
import { closeGoalDialog, goalDialog } from "./dialogs";
import { LimitFields } from "./fields";
import { GoalForm } from "./GoalForm";
import { t } from "./messages";
import { spendOf } from "./state";
import { specOf } from "./written";

/** Writes a goal's limits as their flags would be. */
function written({ usd, tokens, rounds, seconds }: report.Limits): api.Limits {
  const time = seconds && (seconds % 3600 ? `${seconds / 60}m` : `${seconds / 3600}h`);
  return { usd: usd?.toString(), tokens: tokens?.toString(), rounds: rounds?.toString(), time: time || undefined };
}

export function GoalDialogs({ session: { goal, spec, written: contract = {} } }: { session: api.Session }) {
  const { api } = usePlace();
  if (goalDialog.value === "set") return <SetGoal unfinished={goal !== null && goal.state !== "complete"} />;
  if (!goal) return null;
  switch (goalDialog.value) {
    case "edit":
      return (
        <GoalForm
          title={t("editTitle")}
          action={common("save")}
          initial={{ ...contract, spec, ...specOf(goal.tasks) }}
          standing={written(goal.limits)}
          onSubmit={(goal) => api.order({ action: "edit", goal })}
        />
      );
    case "limits":
      return <Limits goal={goal} />;
    case "clear":
      return (
        <Dialog
          title={t("clearTitle")}
          action={t("clear")}
          danger
          onSubmit={() => api.order({ action: "clear" })}
          onClose={closeGoalDialog}
        >
          <p>{t("clearText")}</p>
        </Dialog>
      );
    default:
      return null;
  }
}

function SetGoal({ unfinished }: { unfinished: boolean }) {
  const { api } = usePlace();
  const [replace, setReplace] = useState(false);
  return (
    <GoalForm
      title={t("setTitle")}
      action={t("start")}
      initial={{}}
      standing={me.value?.defaults.limits ?? {}}
      onSubmit={(goal) => api.order({ action: "set", goal, replace })}
    >
      {unfinished && (
        <label class="row">
          <input type="checkbox" required checked={replace} onChange={() => setReplace(!replace)} />
          {t("replace")}
        </label>
      )}
    </GoalForm>
  );
}

function Limits({ goal }: { goal: report.Result }) {
  const { api } = usePlace();
  const [limits, setLimits] = useState<api.Limits>({});
  const spent = goal.state === "spent";
  const standing = written(goal.limits);
  const changed = Object.entries(limits).some(([kind, value]) => value && value !== standing[kind as keyof api.Limits]);
  return (
    <Dialog
      title={t("limits")}
      action={spent ? t("raiseAndResume") : common("save")}
      disabled={!changed}
      onSubmit={() => api.order({ action: spent ? "resume" : "edit", goal: { limits } })}
      onClose={closeGoalDialog}
    >
      <p>{spent ? goal.reason : spendOf(goal).text}</p>
      <LimitFields limits={limits} standing={standing} onChange={setLimits} />
      <p class="muted small">{t("limitsHint")}</p>
    </Dialog>
  );
}
