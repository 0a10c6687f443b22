import { signal } from "@preact/signals";
import { messageOf } from "../api/client";
import { t } from "../i18n/common";
import { IconButton } from "./Button";
import type { Tone } from "./marks";

const shown = signal<{ text: string; tone: Tone }[]>([]);

function dismiss(text: string) {
  shown.value = shown.value.filter((other) => other.text !== text);
}

/** Says for a few seconds what has no place of its own. */
export function toast(text: string, tone: Tone = "plain"): void {
  dismiss(text);
  shown.value = [...shown.value, { text, tone }];
  setTimeout(() => dismiss(text), tone === "bad" ? 12_000 : 4000);
}

export const toastError = (error: unknown) => toast(messageOf(error), "bad");

export function Toasts() {
  return (
    <div class="toasts stack" role="status">
      {shown.value.map(({ text, tone }) => (
        <div key={text} class="toast row" data-tone={tone}>
          <span class={tone === "plain" ? "grow" : "grow toned"}>{text}</span>
          <IconButton icon="close" label={t("close")} onClick={() => dismiss(text)} />
        </div>
      ))}
    </div>
  );
}
