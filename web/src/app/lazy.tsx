import { signal } from "@preact/signals";
import type { ComponentType } from "preact";
import { t } from "../i18n/common";
import { Button } from "../ui/Button";
import { Notice } from "../ui/marks";

/** A view that is fetched when it is first drawn. */
export function lazy<Props extends object>(load: () => Promise<{ default: ComponentType<Props> }>) {
  const view = signal<ComponentType<Props>>();
  let asked = false;
  return (props: Props) => {
    if (!asked) {
      asked = true;
      load().then(
        (module) => (view.value = module.default),
        () => (view.value = Broken),
      );
    }
    const View = view.value;
    return View ? <View {...props} /> : null;
  };
}

/** Stands in for a view that crashed, or whose file an upgrade has replaced. */
export function Broken() {
  return (
    <div class="page-body column">
      <div class="row wrap">
        <Notice>{t("viewFailed")}</Notice>
        <Button onClick={() => location.reload()}>{t("reload")}</Button>
      </div>
    </div>
  );
}
