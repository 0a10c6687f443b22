import { useState } from "preact/hooks";
import { hasCode } from "../../api/client";
import type { SessionApi } from "../../api/session";
import type { api } from "../../api/types.gen";
import { Button } from "../../ui/Button";
import { Dialog } from "../../ui/Dialog";
import { toast, toastError } from "../../ui/toast";
import { t as sessionWords } from "../session/messages";
import { usePlace } from "../session/place";
import { t } from "./messages";

export async function undo(api: SessionApi, how: api.Undo): Promise<void> {
  const { paths } = await api.undo(how);
  toast(paths.length ? t("restored", { n: paths.length }) : t("noChanges"));
}

/** Asks before an undo. Work that is under way must stop first, and force is offered only after a refusal. */
export function UndoDialog({ round, working, onClose }: { round: number; working: boolean; onClose: () => void }) {
  const { api } = usePlace();
  const [force, setForce] = useState<boolean>();
  const submit = () =>
    undo(api, { to_round: round, force }).catch((error) => {
      if (hasCode(error, "conflict")) setForce(force ?? false);
      throw error;
    });
  return (
    <Dialog
      title={round ? t("undoTitle", { n: round }) : t("undoAllTitle")}
      action={t("undo")}
      danger
      onSubmit={submit}
      onClose={onClose}
    >
      <p>{t("undoText")}</p>
      {working && (
        <div>
          <Button icon="stop" onClick={() => api.order({ action: "stop" }).catch(toastError)}>
            {sessionWords("stop")}
          </Button>
        </div>
      )}
      {force !== undefined && !working && (
        <label class="row">
          <input type="checkbox" checked={force} onChange={() => setForce(!force)} />
          {t("force")}
        </label>
      )}
    </Dialog>
  );
}
