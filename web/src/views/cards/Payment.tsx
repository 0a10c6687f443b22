import type { event } from "../../api/types.gen";
import { Link } from "../../markdown/Markdown";
import { reveal, safeHref } from "../../markdown/safe";
import { Button } from "../../ui/Button";
import { Icon } from "../../ui/Icon";
import { Notice } from "../../ui/marks";
import { type CardProps, Frame, useAnswer } from "./Frame";
import { t } from "./messages";

export function Payment({ payment, ...props }: CardProps & { payment: event.Payment }) {
  const { busy, error, answer } = useAnswer(props.card);
  const href = safeHref(payment.url);
  const controls = (
    <fieldset class="row wrap" disabled={busy}>
      {href && (
        // It names the host that the browser will go to, whatever the model calls the payee.
        <Link href={href} class="button primary pay">
          {t("payAt", { host: new URL(href).host })}
          <Icon name="external" size={15} />
        </Link>
      )}
      <Button onClick={() => answer("approve")}>{t("havePaid")}</Button>
      <Button kind="quiet" onClick={() => answer("decline")}>
        {t("decline")}
      </Button>
      <Notice>{error}</Notice>
    </fieldset>
  );
  return (
    <Frame {...props} icon="card" title={t("payment")} controls={controls}>
      <p>
        <strong class="amount">{reveal(payment.amount)}</strong>{" "}
        <span class="muted">{t("payTo", { payee: reveal(payment.payee) })}</span>
      </p>
    </Frame>
  );
}
