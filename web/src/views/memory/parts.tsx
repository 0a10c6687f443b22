import "../settings/settings.css";
import "./memory.css";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { api } from "../../api/types.gen";
import { bytes } from "../../i18n/format";
import { Button } from "../../ui/Button";
import { Icon } from "../../ui/Icon";
import { Badge, Meter, Notice } from "../../ui/marks";
import { t } from "./messages";

/** A row that leads somewhere. */
export function Linked({ to, children }: { to: string; children: ComponentChildren }) {
  return (
    <li class="linked">
      <a class="stack" href={`#${to}`}>
        {children}
      </a>
    </li>
  );
}

export function Back({ to, label }: { to: string; label: string }) {
  return (
    <a class="back button quiet" href={`#${to}`}>
      <Icon name="chevronLeft" size={15} />
      {label}
    </a>
  );
}

/** Gives the first of many items, and a button for more while there are any. */
export function useFirst<T>(items: T[], first: number) {
  const [shown, setShown] = useState(first);
  const more = items.length > shown && (
    <div>
      <Button kind="quiet" onClick={() => setShown(shown + 100)}>
        {t("more")}
      </Button>
    </div>
  );
  return [items.slice(0, shown), more] as const;
}

export function Audience({ shared }: { shared: boolean }) {
  return shared ? (
    <Badge tone="accent" icon="chat">
      {t("shared")}
    </Badge>
  ) : (
    <Badge icon="lock">{t("private")}</Badge>
  );
}

/** How much of their room the facts take. */
export function Fill({ size, max }: { size: number; max: number }) {
  return (
    <>
      <Meter share={size / max} />
      <p class="muted small">{t("size", { size: bytes(size), max: bytes(max) })}</p>
      <Notice tone="warn">{size > max && t("overCap", { max: bytes(max) })}</Notice>
    </>
  );
}

export const sessionOf = ({ by }: api.MemoryChange) => /^session (\w+)$/.exec(by)?.[1];

export function authorOf(change: api.MemoryChange): string {
  if (sessionOf(change)) return t("byAgent");
  if (change.by === "owner") return t("byOwner");
  return change.by === "outside Dogged" ? t("byEditor") : change.by;
}
