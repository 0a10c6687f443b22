import type { ComponentChildren } from "preact";
import { Icon, type IconName } from "./Icon";

export type Tone = "plain" | "accent" | "good" | "warn" | "bad";

export function Badge({
  tone = "plain",
  icon,
  children,
}: {
  tone?: Tone;
  icon?: IconName;
  children: ComponentChildren;
}) {
  return (
    <span class="badge" data-tone={tone}>
      {icon && <Icon name={icon} size={13} />}
      {children}
    </span>
  );
}

/** A message in its place, or nothing if it is empty. A bad one is announced. */
export function Notice({ tone = "bad", children }: { tone?: Tone; children: ComponentChildren }) {
  if (!children) return null;
  return (
    <div class="notice" data-tone={tone} role={tone === "bad" ? "alert" : undefined}>
      {children}
    </div>
  );
}

/** Pictures a share from 0 to 1. The figures belong beside it, in words. */
export function Meter({ share, tone = share >= 0.9 ? "warn" : "accent" }: { share: number; tone?: Tone }) {
  return (
    <span class="meter" data-tone={tone}>
      <span style={{ width: `${Math.min(100, share * 100)}%` }} />
    </span>
  );
}
