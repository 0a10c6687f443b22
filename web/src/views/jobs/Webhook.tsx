import type { api } from "../../api/types.gen";
import { t as common } from "../../i18n/common";
import { Button } from "../../ui/Button";
import { Copy } from "../../ui/Copy";
import { Modal } from "../../ui/Dialog";
import { t } from "./messages";

function Copiable({ label, text }: { label: string; text: string }) {
  return (
    <fieldset class="field">
      <legend class="muted small">{label}</legend>
      <div class="row">
        <code class="grow verbatim">{text}</code>
        <Copy text={text} />
      </div>
    </fieldset>
  );
}

export function Address({ name }: { name: string }) {
  return <Copiable label={t("address")} text={`${location.origin}/v1/webhooks/${name}`} />;
}

/** Shows a new webhook's secret for the only time, and so a stray click does not close it. */
export function Secret({ job: { trigger, secret = "" }, onClose }: { job: api.Job; onClose: () => void }) {
  const title = t("made", { name: trigger.name });
  return (
    <Modal title={title} onClose={onClose} firm>
      <div class="dialog-body stack">
        <h2 class="verbatim">{title}</h2>
        <p>{t("madeHint")}</p>
        <Address name={trigger.name} />
        <Copiable label={t("secret")} text={secret} />
        <footer class="dialog-actions row">
          <Button onClick={onClose}>{common("close")}</Button>
        </footer>
      </div>
    </Modal>
  );
}
