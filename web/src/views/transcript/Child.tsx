import type { event } from "../../api/types.gen";
import { count, money } from "../../i18n/format";
import { Markdown } from "../../markdown/Markdown";
import { Fold } from "../../ui/Fold";
import { Icon } from "../../ui/Icon";
import { usePlace } from "../session/place";
import { t } from "./messages";
import type { ChildEntry } from "./transcript";

/** A model with no price costs only tokens. */
const cost = ({ usd, usage }: event.Spend) =>
  usd ? money(usd) : t("tokens", { tokens: count((usage?.input ?? 0) + (usage?.output ?? 0)) });

/** A sub-agent, whose own conversation opens in the pane. */
export function Child({ task, session, ended, dropped }: ChildEntry) {
  const { open } = usePlace();
  const state = ended?.failure ? "failed" : ended ? "done" : dropped ? "stop" : "spinner";
  const facts = [
    dropped && t("neverStarted"),
    task?.attempt && t("worktree"),
    task?.worker,
    task?.background && t("background"),
    task?.cheap && t("cheap"),
    task?.read_only && t("readOnly"),
    ended && cost(ended.spend),
  ].filter(Boolean);
  const report = ended?.report;
  return (
    <div class="panel agent child stack">
      <button type="button" class="row" disabled={!session} onClick={() => session && open({ kind: "child", session })}>
        <Icon name={state} label={state === "spinner" ? t("running") : undefined} />
        <strong>{t(task?.attempt ? "attempt" : "subAgent")}</strong>
        <span class="grow clip">{task?.task.slice(0, 200)}</span>
        {session && <span class="muted small">{t("open")}</span>}
        {session && <Icon name="chevronRight" size={14} />}
      </button>
      {facts.length > 0 && <p class="muted small">{facts.join(" · ")}</p>}
      {ended?.failure && <p class="toned small" data-tone="bad">{`${t("failed")} · ${ended.failure}`}</p>}
      {ended?.forgone?.map((forgone, index) => (
        <p key={index} class="muted small">
          {t("forgone", forgone)}
        </p>
      ))}
      {report && (
        <Fold line={<span>{t("report")}</span>} open={report.length <= 400}>
          {() => <Markdown text={report} />}
        </Fold>
      )}
    </div>
  );
}
