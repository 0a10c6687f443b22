import type { ComponentChildren } from "preact";
import { t } from "../i18n/common";
import type { Loaded } from "./async";
import { Button } from "./Button";
import { Notice } from "./marks";

/** Draws what useLoad has loaded, or else says why it cannot yet. */
export function Await<T>({ loaded, children }: { loaded: Loaded<T>; children: (data: T) => ComponentChildren }) {
  if (loaded.data !== undefined) return <>{children(loaded.data)}</>;
  if (!loaded.error) return <p class="muted small">{t("loading")}</p>;
  return (
    <div class="row wrap">
      <Notice>{loaded.error}</Notice>
      <Button onClick={loaded.reload}>{t("retry")}</Button>
    </div>
  );
}
