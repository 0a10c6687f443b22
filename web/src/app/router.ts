import { signal } from "@preact/signals";

const read = () => (location.hash.startsWith("#/") ? location.hash.slice(2).split("/").filter(Boolean) : []);

/** The parts of the address after "#/": ["settings", "models"] for #/settings/models. */
export const route = signal(read());

addEventListener("hashchange", () => {
  route.value = read();
});

/** Moves to a path such as "/s/ID". With replace, Back skips the present one. */
export function go(path: string, { replace = false } = {}): void {
  if (replace) location.replace(`#${path}`);
  else location.hash = path;
  route.value = read();
}

/** Reads a name that is one part of the address. A part that was mistyped stands for itself. */
export function nameIn(part: string): string {
  try {
    return decodeURIComponent(part);
  } catch {
    return part;
  }
}
