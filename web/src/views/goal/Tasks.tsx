import "./tasks.css";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { report } from "../../api/types.gen";
import { number } from "../../i18n/format";
import { Inline } from "../../markdown/Markdown";
import { reveal } from "../../markdown/safe";
import { Icon } from "../../ui/Icon";
import { Meter } from "../../ui/marks";
import { memo, sameFields } from "../../ui/memo";
import { t } from "./messages";
import { Term } from "./Terms";

const looks = {
  open: ["circle", "plain"],
  working: ["goal", "accent"],
  done: ["done", "good"],
  aside: ["alert", "warn"],
  blocked: ["lock", "warn"],
} as const;

export const nameOf = ({ label, title }: { label?: string; title: string }) => (label ? `${label} ${title}` : title);

export function Progress({ tasks: { done, total } }: { tasks: report.Tasks }) {
  return (
    <>
      <Meter share={done / total} tone="good" />
      <span>{t("tasksDone", { done: number(done), total: number(total) })}</span>
    </>
  );
}

export function Commit({ id }: { id?: string }) {
  if (!id) return null;
  return (
    <code class="commit muted" title={t("commit", { id })}>
      {id.slice(0, 7)}
    </code>
  );
}

/** A goal's way through its spec. */
export function Tasks({ tasks }: { tasks: report.Tasks }) {
  const { spec, branch, total, list } = tasks;
  const ref = useRef<HTMLOListElement>(null);
  // A long list opens at the current task. From then on the reader scrolls it.
  useLayoutEffect(() => {
    const current = ref.current?.querySelector<HTMLElement>("[aria-current]");
    if (current) ref.current?.scrollTo(0, current.offsetTop - ref.current.clientHeight / 3);
  }, []);
  return (
    <div class="tasks stack">
      <p class="row small">
        <Progress tasks={tasks} />
      </p>
      <dl class="terms">
        <Term name={t("spec")} items={[spec]} code />
        <Term name={t("branch")} items={branch ? [branch] : []} code />
      </dl>
      <ol ref={ref} class="task-list panel bare" aria-label={t("tasks")} tabIndex={0}>
        {list.map((task) => (
          <Row key={task.id} {...task} />
        ))}
      </ol>
      {list.length < total && (
        <p class="muted small">{t("tasksShown", { shown: number(list.length), total: number(total) })}</p>
      )}
    </div>
  );
}

/** The whole list comes anew at every change of its session. */
const sameTask = ({ checks: a, ...one }: report.Task, { checks: b, ...other }: report.Task) =>
  sameFields(one, other) && JSON.stringify(a) === JSON.stringify(b);

const Row = memo(
  ({ label, title, state, reason, checks, commit }: report.Task) => (
    <li data-tone={looks[state][1]} aria-current={state === "working" ? "step" : undefined}>
      <Icon name={looks[state][0]} size={15} label={t(`task.${state}`)} />
      <div class="grow">
        <p>
          {label && <span class="muted">{label} </span>}
          <Inline text={title} />
        </p>
        {reason && (
          <p class="toned">
            {t(`task.${state}`)} · <Inline text={reason} />
          </p>
        )}
        {checks?.map((check, index) => (
          <p key={index} class="verbatim mono muted">
            {reveal(check)}
          </p>
        ))}
      </div>
      <Commit id={commit} />
    </li>
  ),
  sameTask,
);
