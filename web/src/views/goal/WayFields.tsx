import type { api } from "../../api/types.gen";
import { Field, Select } from "../../ui/Field";
import { t } from "./messages";

interface Props {
  goal: api.Goal;
  onChange: (part: api.Goal) => void;
}

/** `kept` means that the goal has a spec, which an edit can replace but not remove. */
export function SpecFields({ goal, kept, onChange }: Props & { kept: boolean }) {
  return (
    <>
      <Field
        label={t("spec")}
        hint={t(kept ? "specKept" : "specHint")}
        placeholder="prd.json"
        value={goal.spec ?? ""}
        onChange={(spec) => onChange({ spec })}
        required={kept}
        code
      />
      {goal.spec?.trim() && (
        <div class="spec-fields">
          <Field
            label={t("parallel")}
            placeholder="1"
            value={goal.parallel ?? ""}
            onChange={(parallel) => onChange({ parallel: parallel.trim() })}
          />
          <Tick label={t("noCommit")} on={goal.no_commit} onChange={(no_commit) => onChange({ no_commit })} />
        </div>
      )}
    </>
  );
}

/** `settled` means that the goal exists, so its default has been taken already. */
export function RoundFields({ goal, settled, onChange }: Props & { settled: boolean }) {
  return (
    <>
      <Select
        label={t("fresh")}
        value={goal.fresh === undefined ? "" : goal.fresh ? "on" : "off"}
        options={{ ...(!settled && { "": t("fresh.default") }), on: t("fresh.on"), off: t("fresh.off") }}
        onChange={(choice) => onChange({ fresh: choice ? choice === "on" : undefined })}
      />
      <Tick label={t("rollback")} on={goal.rollback} onChange={(rollback) => onChange({ rollback })} />
    </>
  );
}

function Tick({ label, on = false, onChange }: { label: string; on?: boolean; onChange: (on: boolean) => void }) {
  return (
    <label class="row small">
      <input type="checkbox" checked={on} onChange={() => onChange(!on)} />
      {label}
    </label>
  );
}
