import type { event } from "../../api/types.gen";
import { Inline, Markdown } from "../../markdown/Markdown";
import { Icon } from "../../ui/Icon";
import { Commit } from "../goal/Tasks";
import { t } from "./messages";
import type { TaskEntry } from "./transcript";

export const titleOf = ({ task, title }: Pick<event.TaskStarted, "task" | "title">) => (task ? title : t("wholeGoal"));

const looks = {
  checked: ["done", "good"],
  judged: ["done", "good"],
  aside: ["alert", "warn"],
  closed: ["edit", "plain"],
  ending: ["circle", "plain"],
} as const;

/** A task counts as done or set aside only once the files are in step. */
function outcomeOf({ ending, ended }: TaskEntry): keyof typeof looks {
  if (!ended) return "ending";
  if (!ending) return "closed";
  return ending.stuck ? "aside" : (ending.proof ?? "checked");
}

export function TaskEnd(entry: TaskEntry & { live: boolean }) {
  const { started, ending, ended, live } = entry;
  const outcome = outcomeOf(entry);
  const [icon, tone] = looks[outcome];
  const named = started ?? (ended && { task: ended.task, title: ended.task });
  return (
    <div class="panel agent task-end stack" data-tone={tone}>
      <p class="row toned">
        <Icon name={live ? "spinner" : icon} />
        <strong class="grow">{t(`task.${outcome}`)}</strong>
        <Commit id={ended?.commit} />
      </p>
      {named && (
        <p>
          <Inline text={titleOf(named)} />
        </p>
      )}
      <div class="muted small">
        {ending?.stuck && <Inline text={ending.stuck} />}
        {ending?.summary && <Markdown text={ending.summary} />}
        {ended?.patch && <p class="verbatim">{t("patch", { path: ended.patch })}</p>}
      </div>
    </div>
  );
}
