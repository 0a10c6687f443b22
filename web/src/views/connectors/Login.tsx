import { useEffect, useState } from "preact/hooks";
import { safeHref } from "../../markdown/safe";
import { Await } from "../../ui/Await";
import { useAction, useLoad } from "../../ui/async";
import { Button } from "../../ui/Button";
import { useNow } from "../../ui/clock";
import { Sheet } from "../../ui/Dialog";
import { Field } from "../../ui/Field";
import { Icon } from "../../ui/Icon";
import { Notice } from "../../ui/marks";
import type { ConnectorApi } from "./data";
import { t } from "./messages";

interface Props {
  connector: ConnectorApi;
  onSignedIn: () => void;
}

/** Begins a sign-in with OAuth, which goes on in another tab. */
export function Login({ name, onClose, ...props }: Props & { name: string; onClose: () => void }) {
  return (
    <Sheet title={t("signInTo", { name })} onClose={onClose}>
      <Await loaded={useLoad(props.connector.beginLogin, [])}>{({ url }) => <Waiting url={url} {...props} />}</Await>
    </Sheet>
  );
}

function Waiting({ url, connector, onSignedIn }: Props & { url: string }) {
  const [address, setAddress] = useState("");
  const { error, run } = useAction();
  const { data: login, error: lost } = useLoad(connector.login, [Math.floor(useNow(1000) / 1000)]);
  useEffect(() => {
    if (login?.over && !login.failure) onSignedIn();
  }, [login?.over]);
  function finish(event: Event) {
    event.preventDefault();
    run(() => connector.returnLogin(address));
  }
  const href = safeHref(url);
  if (!href || login?.failure) return <Notice>{login?.failure ?? t("badAddress")}</Notice>;
  return (
    <form class="stack" onSubmit={finish}>
      <a class="button primary" href={href} target="_blank" rel="noopener noreferrer">
        <span class="clip">{t("continueAt", { host: new URL(href).host })}</span>
        <Icon name="external" size={15} />
      </a>
      <Field label={t("returned")} hint={t("returnedHint")} value={address} onChange={setAddress} required code />
      <Notice>{error ?? lost}</Notice>
      {address && <Button type="submit">{t("finish")}</Button>}
    </form>
  );
}
