import "../settings/settings.css";
import { useState } from "preact/hooks";
import { api as http } from "../../api/client";
import { sessionApi } from "../../api/session";
import type { api } from "../../api/types.gen";
import { t as app } from "../../app/messages";
import { online } from "../../live";
import { sessions } from "../../live/sessions";
import { Await } from "../../ui/Await";
import { useLoad } from "../../ui/async";
import { Button } from "../../ui/Button";
import { Page } from "../../ui/Page";
import { Group, Rows } from "../settings/parts";
import { t } from "./messages";
import { NewJob } from "./NewJob";
import { Row } from "./Row";
import { Secret } from "./Webhook";

const query = { jobs: true, archived: true, limit: 500 };

export default function Schedules() {
  // The stream keeps rows fresh, but the sidebar's list may lack old jobs.
  const heardOf = [...sessions.value.values()].flatMap(({ id, job }) => (job ? [id] : [])).join();
  const loaded = useLoad(() => http.get<{ sessions: api.Session[] }>("/sessions", query), [heardOf, online.value]);
  const [adding, setAdding] = useState(false);
  const [made, setMade] = useState<api.Job>();

  function onAdded({ job }: api.Session) {
    setMade(job);
    loaded.reload();
  }
  const add = (
    <Button icon="plus" onClick={() => setAdding(true)}>
      {t("add")}
    </Button>
  );
  return (
    <Page title={app("schedules")}>
      <Group title={t("jobs")} about={t("about")} action={add}>
        <Await loaded={loaded}>
          {(list) => (
            <Rows empty={t("none")}>
              {list.sessions
                .map(freshest)
                .sort((a, b) => nameOf(a).localeCompare(nameOf(b)))
                .map((session) => (
                  <Row key={session.id} session={session} api={sessionApi(session.id)} onRemoved={loaded.reload} />
                ))}
            </Rows>
          )}
        </Await>
      </Group>
      {adding && <NewJob onAdded={onAdded} onClose={() => setAdding(false)} />}
      {made?.secret && !adding && <Secret job={made} onClose={() => setMade(undefined)} />}
    </Page>
  );
}

const nameOf = ({ job, title }: api.Session) => job?.trigger.name ?? title;

function freshest(listed: api.Session): api.Session {
  const heard = sessions.value.get(listed.id);
  return heard && heard.seq >= listed.seq ? heard : listed;
}
