import { me, refreshMe } from "../../app/me";
import { useAction } from "../../ui/async";
import { Button } from "../../ui/Button";
import { Notice } from "../../ui/marks";
import { saveSettings } from "../settings/data";
import { t } from "./messages";

/** Offers the coding agents that are installed on the server, in the place of a model and its key. */
export function Workers({ onSaved }: { onSaved: () => void }) {
  const { busy, error, run } = useAction();
  const workers = me.value?.workers;
  if (!workers) return null;
  async function choose(model: string) {
    await saveSettings({ model });
    await refreshMe();
    onSaved();
  }
  return (
    <fieldset class="stack">
      <legend>{t("subscription")}</legend>
      <div class="row wrap">
        {workers.map(({ title, model }) => (
          <Button key={model} icon="terminal" disabled={busy} onClick={() => run(() => choose(model))}>
            {t("useWorker", { title })}
          </Button>
        ))}
      </div>
      <p class="muted small">{t("workerHint")}</p>
      <Notice>{error}</Notice>
    </fieldset>
  );
}
