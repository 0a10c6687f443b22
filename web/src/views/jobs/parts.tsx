import "./jobs.css";
import type { SessionApi } from "../../api/session";
import type { api } from "../../api/types.gen";
import { Button } from "../../ui/Button";
import type { IconName } from "../../ui/Icon";
import { Badge, type Tone } from "../../ui/marks";
import { toastError } from "../../ui/toast";
import { needsYou, statusOf } from "../sidebar/status";
import { t } from "./messages";

const looks: Record<api.JobState, { icon: IconName; tone: Tone }> = {
  waiting: { icon: "clock", tone: "plain" },
  running: { icon: "spinner", tone: "accent" },
  paused: { icon: "pause", tone: "plain" },
  failing: { icon: "alert", tone: "bad" },
  done: { icon: "done", tone: "good" },
};

/** A run that awaits the person says so, since it holds up the next. */
export function State({ session, job }: { session: api.Session; job: api.Job }) {
  const { icon, tone, label } = needsYou(session)
    ? statusOf(session)
    : { ...looks[job.state], label: t(`state.${job.state}`) };
  return (
    <Badge icon={icon} tone={tone}>
      {label}
    </Badge>
  );
}

export function Controls({ api, job }: { api: SessionApi; job: api.Job }) {
  const order = (action: api.Action) => () => api.order({ action }).catch(toastError);
  const toggle = job.paused ? "resume" : "pause";
  return (
    <div class="row wrap">
      {job.trigger.task && (
        <Button icon="play" onClick={order("run")}>
          {t("run")}
        </Button>
      )}
      {job.state !== "done" && (
        <Button kind="quiet" onClick={order(toggle)}>
          {t(toggle)}
        </Button>
      )}
      {job.state === "failing" && (
        <Button kind="quiet" onClick={order("resume")}>
          {t("retry")}
        </Button>
      )}
    </div>
  );
}
