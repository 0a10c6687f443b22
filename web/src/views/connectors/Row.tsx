import { useState } from "preact/hooks";
import type { api } from "../../api/types.gen";
import { reveal } from "../../markdown/safe";
import { useAction } from "../../ui/async";
import { Button } from "../../ui/Button";
import { Fold } from "../../ui/Fold";
import { Badge, Notice, type Tone } from "../../ui/marks";
import { toast } from "../../ui/toast";
import { Remove } from "../settings/parts";
import { connectorApi } from "./data";
import { Login } from "./Login";
import { t } from "./messages";

const tones: Partial<Record<api.ConnectorState, Tone>> = {
  ready: "good",
  needs_login: "warn",
  untrusted: "warn",
  failed: "bad",
  invalid: "bad",
};

const usable: api.ConnectorState[] = ["untried", "ready", "needs_login", "failed"];

/** The server's advice for these is a command, where the page has a button. */
const selfEvident: api.ConnectorState[] = ["needs_login", "untrusted"];

export function Row({ dir, shown, onChanged }: { dir: string; shown: api.Connector; onChanged: () => void }) {
  const { name, state, own, tools, env = [], headers = [] } = shown;
  const connector = connectorApi(dir, name);
  const { busy, error, run } = useAction();
  const [signingIn, setSigningIn] = useState(false);

  const act = (work: () => Promise<unknown>, done: string) =>
    busy ||
    run(() =>
      work()
        .then(() => toast(done))
        .finally(onChanged),
    );
  const test = () => act(connector.test, t("answered", { name }));
  function signedIn() {
    setSigningIn(false);
    test();
  }
  const sets = [...env, ...headers];
  const canSignIn =
    shown.transport !== "stdio" && usable.includes(state) && (state === "needs_login" || !shown.logged_in);
  return (
    <li class="connector stack" aria-label={name}>
      <div class="row">
        <strong class="clip">{reveal(name)}</strong>
        <Badge tone={tones[state]}>{t(state)}</Badge>
        <span class="grow" />
        {own ? (
          <Remove name={name} warning={t("removeWarning")} onRemove={() => connector.remove().then(onChanged)} />
        ) : (
          <code class="muted clip">{shown.file}</code>
        )}
      </div>
      <code class="muted verbatim">{reveal(shown.target)}</code>
      {sets.length > 0 && <p class="muted small">{t("sets", { names: sets.join(", ") })}</p>}
      <Notice tone={tones[state] === "bad" || error ? "bad" : "plain"}>
        {!selfEvident.includes(state) && (shown.problem ?? error)}
      </Notice>
      {tools && <Fold line={<span>{t("tools", { n: tools.length })}</span>}>{() => <Tools tools={tools} />}</Fold>}
      {(usable.includes(state) || shown.logged_in) && (
        <div class="row wrap">
          <Button icon={busy ? "spinner" : "play"} onClick={test}>
            {t("test")}
          </Button>
          {canSignIn && (
            <Button kind={state === "needs_login" ? "primary" : "quiet"} onClick={() => setSigningIn(true)}>
              {t("signIn")}
            </Button>
          )}
          {shown.logged_in && (
            <Button kind="quiet" onClick={() => act(connector.logOut, t("signedOut"))}>
              {t("signOut")}
            </Button>
          )}
        </div>
      )}
      {signingIn && (
        <Login name={name} connector={connector} onSignedIn={signedIn} onClose={() => setSigningIn(false)} />
      )}
    </li>
  );
}

function Tools({ tools }: { tools: api.ConnectorTool[] }) {
  return (
    <dl class="verbatim">
      {tools.map(({ name, description }) => (
        <div key={name}>
          <dt class="mono">{name}</dt>
          <dd class="muted small">{description}</dd>
        </div>
      ))}
    </dl>
  );
}
