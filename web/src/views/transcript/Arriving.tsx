import type { event } from "../../api/types.gen";
import { duration } from "../../i18n/format";
import type { Log } from "../../live/log";
import { Markdown } from "../../markdown/Markdown";
import { useNow } from "../../ui/clock";
import { Icon } from "../../ui/Icon";
import { t } from "./messages";

/** A warm-up is seen only by a message that waits for it. */
const doing: Partial<Record<event.Purpose, "thinking" | "reviewing" | "critiquing" | "weighing">> = {
  work: "thinking",
  warm_up: "thinking",
  review: "reviewing",
  critique: "critiquing",
  opinion: "weighing",
};

/** The model call that is under way, and its words so far. */
export function Arriving({ call, arriving }: { call: event.CallStarted; arriving: Log["arriving"] }) {
  const { text, reasoning } = call.purpose === "work" ? arriving.value : { text: "", reasoning: "" };
  const seconds = Math.floor((useNow(1000) - Date.parse(call.time)) / 1000);
  if (text.trim()) {
    return (
      <div class="arriving">
        <Markdown text={text} />
      </div>
    );
  }
  return (
    <p class="activity step row">
      <Icon name="spinner" size={15} />
      {t(doing[call.purpose] ?? "summing")}
      {seconds >= 2 && <span class="took">{duration(seconds)}</span>}
      <span class="grow clip">{reasoning.trimEnd().split("\n").at(-1)}</span>
    </p>
  );
}
