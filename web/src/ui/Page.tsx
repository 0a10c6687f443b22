import { signal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useEffect } from "preact/hooks";
import { t } from "../i18n/common";
import { IconButton } from "./Button";

/** Whether the sidebar is out, on a screen too narrow to keep it. */
export const drawerOpen = signal(false);

/** What the browser's tab is named for. */
export const pageTitle = signal("");

export function TopBar({ title, children }: { title: string; children?: ComponentChildren }) {
  useEffect(() => {
    pageTitle.value = title;
  }, [title]);
  return (
    <header class="top-bar">
      <IconButton
        class="drawer-button"
        icon="menu"
        label={t("openSidebar")}
        onClick={() => (drawerOpen.value = true)}
      />
      <h1 class="grow clip">{title}</h1>
      {children}
    </header>
  );
}

/** A view beside the sidebar: a bar, and a column that scrolls. */
export function Page(props: { title: string; actions?: ComponentChildren; children?: ComponentChildren }) {
  return (
    <div class="page">
      <TopBar title={props.title}>{props.actions}</TopBar>
      <Scroller label={props.title}>
        <div class="page-body column stack">{props.children}</div>
      </Scroller>
    </div>
  );
}

/** Fills its column, and can be scrolled from the keyboard. */
export function Scroller({ label, children }: { label: string; children: ComponentChildren }) {
  return (
    <section class="scroller" aria-label={label} tabIndex={0}>
      {children}
    </section>
  );
}

export function Section(props: { title: string; actions?: ComponentChildren; children: ComponentChildren }) {
  return (
    <section class="stack">
      <header class="row">
        <h2 class="grow">{props.title}</h2>
        {props.actions}
      </header>
      {props.children}
    </section>
  );
}
