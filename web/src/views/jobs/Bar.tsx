import type { api } from "../../api/types.gen";
import { moment } from "../../i18n/format";
import { usePlace } from "../session/place";
import { t } from "./messages";
import { Controls, State } from "./parts";
import { whenOf } from "./Terms";

/** Stands above a job's composer, where a goal's bar would. */
export default function JobBar({ session, job }: { session: api.Session; job: api.Job }) {
  const { api, owner } = usePlace();
  return (
    <div class="job-bar panel row wrap">
      <State session={session} job={job} />
      <span class="grow clip small">{job.next ? t("next", { time: moment(job.next) }) : whenOf(job.trigger)}</span>
      {owner && <Controls api={api} job={job} />}
    </div>
  );
}
