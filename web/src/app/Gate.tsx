import type { ComponentChildren } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { hasCode, messageOf, signedOut } from "../api/client";
import { useAction } from "../ui/async";
import { Button } from "../ui/Button";
import { Field } from "../ui/Field";
import { Notice } from "../ui/marks";
import { me, refreshMe, signIn } from "./me";
import { t } from "./messages";
import { go } from "./router";

/** Takes a link's one-time code out of the address, and so out of the history. */
function takeCode(): string | undefined {
  const code = /^#code=([^&]+)/.exec(location.hash)?.[1];
  if (code) go("/", { replace: true });
  return code;
}

/** Draws its children once somebody is signed in. Until then it tries a link's code, and the sign-in that is kept. */
export function Gate({ children }: { children: ComponentChildren }) {
  const [problem, setProblem] = useState("");

  async function enter(code?: string) {
    let refusal = "";
    try {
      if (code) await signIn({ code }).catch((error) => (refusal = messageOf(error)));
      if (!code || refusal) await refreshMe(); // A used link does no harm to a browser that is signed in.
      signedOut.value = false;
      setProblem("");
    } catch (error) {
      const unknown = hasCode(error, "unauthorized");
      setProblem(unknown ? refusal : messageOf(error));
      if (!unknown) setTimeout(() => enter(code), 2000);
    }
  }

  useLayoutEffect(() => {
    enter(takeCode());
    addEventListener("hashchange", () => location.hash.startsWith("#code=") && enter(takeCode()));
    addEventListener("storage", ({ key }) => key === "dogged.page" && enter()); // another tab has signed in or out
  }, []);

  if (signedOut.value) return <SignIn problem={problem} />;
  if (me.value) return <>{children}</>;
  return (
    <main class="gate stack">
      <Notice tone="warn">{problem}</Notice>
    </main>
  );
}

function SignIn({ problem }: { problem: string }) {
  const [token, setToken] = useState("");
  const { busy, error, run } = useAction();
  function submit(event: Event) {
    event.preventDefault();
    run(() => signIn({ token }));
  }
  return (
    <main class="gate stack">
      <img src="/icon.svg" width={44} height={44} alt="" />
      <h1>{t("signInTitle")}</h1>
      <p class="muted">{t("signInHelp")}</p>
      <pre class="output">dogged</pre>
      <form class="stack" onSubmit={submit}>
        <Field type="password" label={t("token")} value={token} onChange={setToken} required code />
        <Notice>{error ?? problem}</Notice>
        <Button type="submit" kind="primary" disabled={busy}>
          {t("signIn")}
        </Button>
      </form>
    </main>
  );
}
