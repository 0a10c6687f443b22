import { shown } from "../live";
import { arrowed, composing } from "../ui/keys";
import { drawerOpen } from "../ui/Page";
import { listed } from "../views/sidebar/status";
import { overlay } from "./commands";
import { go } from "./router";

/** The keys that work on every view. */
export function onShortcut(event: KeyboardEvent): void {
  if (event.defaultPrevented || composing(event)) return;
  const act = meaning(event);
  if (!act) return;
  event.preventDefault();
  act();
}

function meaning(event: KeyboardEvent): (() => void) | undefined {
  const key = event.key?.toLowerCase(); // Autofill sends keys with no name.
  const command = event.ctrlKey || event.metaKey;
  if (command && key === "k") return () => (overlay.value = overlay.value === "palette" ? undefined : "palette");
  if (document.querySelector("dialog[open]")) return undefined;
  if (command && event.shiftKey && key === "o") return () => go("/");
  if (key === "escape" && drawerOpen.value) return () => (drawerOpen.value = false);

  const field = (event.target as Element).closest?.<HTMLInputElement>("input, textarea, select");
  if (key === "/" && !field && !command) return () => document.getElementById("composer")?.focus();
  if (!event.altKey || field?.value) return undefined; // In text, Alt and an arrow move the caret.
  const sessions = listed.value;
  const at = sessions.findIndex(({ id }) => id === shown.value);
  const next = sessions[arrowed(event, at, sessions.length) ?? -1];
  return next && (() => go(`/s/${next.id}`));
}
