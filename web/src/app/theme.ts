import { effect } from "@preact/signals";
import { locale } from "../i18n";
import { preference } from "../ui/stored";

export const themes = ["system", "light", "dark"] as const;
export const theme = preference("theme", themes, "system");

/** Keeps the document, and a phone's status bar, in the chosen theme and language. */
export function applyAppearance(): void {
  const tint = () =>
    document
      .querySelector("meta[name=theme-color]")
      ?.setAttribute("content", getComputedStyle(document.body).backgroundColor);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", tint);
  effect(() => {
    document.documentElement.lang = locale();
    document.documentElement.dataset.theme = theme.value;
    tint();
  });
}
