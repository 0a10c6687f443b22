import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { IconButton } from "../../ui/Button";
import { Dialog } from "../../ui/Dialog";
import { t } from "./messages";

/** A heading, a line on what it is for, and its rows. */
export function Group(props: {
  title: string;
  about: string;
  action?: ComponentChildren;
  children: ComponentChildren;
}) {
  return (
    <section class="stack">
      <header class="settings-heading row">
        <div class="grow">
          <h2>{props.title}</h2>
          <p class="muted small">{props.about}</p>
        </div>
        {props.action}
      </header>
      {props.children}
    </section>
  );
}

/** A list with a line between its items, or else the words for an empty one. */
export function Rows({ empty, children }: { empty?: string; children: ComponentChildren[] }) {
  return <ul class="settings-rows bare">{children.length ? children : <li class="muted small">{empty}</li>}</ul>;
}

/** Removes something that cannot be brought back, once the person has confirmed it. */
export function Remove(props: { name: string; warning: string; onRemove: () => Promise<unknown> }) {
  const [asking, setAsking] = useState(false);
  const title = t("removeNamed", { name: props.name });
  return (
    <>
      <IconButton icon="trash" label={title} onClick={() => setAsking(true)} />
      {asking && (
        <Dialog title={title} action={t("remove")} danger onSubmit={props.onRemove} onClose={() => setAsking(false)}>
          <p>{props.warning}</p>
        </Dialog>
      )}
    </>
  );
}
