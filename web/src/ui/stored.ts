import { type Signal, signal } from "@preact/signals";

/** Reads what this browser remembers. Storage may be switched off, or hold anything. */
export function recall(key: string): string | undefined {
  try {
    return localStorage.getItem(`dogged.${key}`) ?? undefined;
  } catch {
    return undefined;
  }
}

/** Remembers a value, or forgets it if it is empty. Full or forbidden storage only costs the memory. */
export function remember(key: string, value: string): void {
  try {
    if (value) localStorage.setItem(`dogged.${key}`, value);
    else localStorage.removeItem(`dogged.${key}`);
  } catch {}
}

/** Tells of each change that another tab makes to a value. */
export function onRemembered(key: string, listener: (value: string) => void): void {
  globalThis.addEventListener?.("storage", (event) => event.key === `dogged.${key}` && listener(recall(key) ?? ""));
}

export function forgetAll(prefix: string): void {
  for (const key of Object.keys(localStorage)) if (key.startsWith(`dogged.${prefix}`)) localStorage.removeItem(key);
}

/** A choice that survives reloads, and is the same in every tab. */
export function preference<T extends string>(key: string, choices: readonly T[], fallback: T): Signal<T> {
  const read = () => choices.find((choice) => choice === recall(key)) ?? fallback;
  const chosen = signal(read());
  chosen.subscribe((value) => value !== read() && remember(key, value));
  globalThis.addEventListener?.("storage", () => {
    chosen.value = read();
  });
  return chosen;
}
