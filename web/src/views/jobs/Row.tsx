import "../settings/settings.css";
import type { SessionApi } from "../../api/session";
import type { api } from "../../api/types.gen";
import { count, moment, money } from "../../i18n/format";
import { forget } from "../../live/sessions";
import { Fold } from "../../ui/Fold";
import { Notice } from "../../ui/marks";
import { Remove } from "../settings/parts";
import { t } from "./messages";
import { Controls, State } from "./parts";
import { JobTerms, When } from "./Terms";
import { Address } from "./Webhook";

const tokens = (n: number) => t("tokens", { amount: count(n) });

function figuresOf(session: api.Session, { last_run, runs, limits }: api.Job): string {
  const used = session.tokens.input + session.tokens.output;
  const most = [limits.usd && money(Number(limits.usd)), limits.tokens && tokens(Number(limits.tokens))];
  return [
    last_run && t("last", { time: moment(last_run) }),
    t("runs", { n: runs }),
    t("spent", { amount: used && !session.usd ? tokens(used) : money(session.usd) }),
    t("limit", { amount: most.filter(Boolean).join(", ") }),
  ]
    .filter(Boolean)
    .join(" · ");
}

/** A session whose log cannot be read has no `job`, and can still be removed. */
export function Row({ session, api, onRemoved }: { session: api.Session; api: SessionApi; onRemoved: () => void }) {
  const { id, job } = session;
  const name = job?.trigger.name ?? session.title;
  async function remove() {
    await api.erase();
    forget(id);
    onRemoved();
  }
  return (
    <li class="job stack" aria-label={name}>
      <div class="row">
        <a class="clip" href={`#/s/${id}`}>
          <strong>{name}</strong>
        </a>
        {job && <State session={session} job={job} />}
        <span class="grow" />
        <Remove name={name} warning={t("removeWarning")} onRemove={remove} />
      </div>
      {job ? (
        <>
          <When trigger={job.trigger} />
          {job.next && <p class="small">{t("next", { time: moment(job.next) })}</p>}
          <Notice>{job.failure && <span class="gist verbatim">{job.failure}</span>}</Notice>
          {job.reported && (
            <div class="finding">
              <time class="muted small" dateTime={job.reported}>
                {moment(job.reported)}
              </time>
              <p class="gist verbatim">{job.report}</p>
            </div>
          )}
          <p class="muted small">{figuresOf(session, job)}</p>
          <Fold line={<span>{t("details")}</span>}>
            {() => (
              <>
                <JobTerms trigger={job.trigger} />
                <p class="muted small">{t("folder")}</p>
                <code class="verbatim">{session.dir}</code>
                {job.trigger.webhook && <Address name={name} />}
              </>
            )}
          </Fold>
          <Controls api={api} job={job} />
        </>
      ) : (
        <Notice>{session.detail}</Notice>
      )}
    </li>
  );
}
