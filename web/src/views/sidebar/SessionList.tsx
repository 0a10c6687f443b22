import { useEffect, useState } from "preact/hooks";
import type { api } from "../../api/types.gen";
import { age } from "../../i18n/format";
import { shown } from "../../live";
import { everListed, listSessions } from "../../live/sessions";
import { Await } from "../../ui/Await";
import { useLoad } from "../../ui/async";
import { useNow } from "../../ui/clock";
import { t } from "./messages";
import { Row } from "./Row";
import { groups, listed, statusOf } from "./status";

export function SessionList({ query }: { query: string }) {
  const [archive, setArchive] = useState(false);
  if (query) return <Found query={query} />;
  if (!everListed.value) return null;
  return (
    <>
      {groups.map((group) => (
        <Group
          key={group}
          title={t(`group.${group}`)}
          sessions={listed.value.filter((session) => statusOf(session).group === group)}
        />
      ))}
      {!listed.value.length && <p class="list-note">{t("none")}</p>}
      {archive && <Archived />}
      <button type="button" class="list-note" onClick={() => setArchive(!archive)}>
        {t(archive ? "hideArchived" : "showArchived")}
      </button>
    </>
  );
}

function Group({ title, sessions }: { title: string; sessions: api.Session[] }) {
  const now = useNow(60_000);
  if (!sessions.length) return null;
  return (
    <>
      <h2>{title}</h2>
      <ul class="bare" aria-label={title}>
        {sessions.map((session) => (
          <Row
            key={session.id}
            session={session}
            current={session.id === shown.value}
            age={age(session.updated, now)}
          />
        ))}
      </ul>
    </>
  );
}

/** Searches titles and conversations, once the typing pauses. */
function Found({ query }: { query: string }) {
  const [q, setQ] = useState(query);
  useEffect(() => {
    const timer = setTimeout(() => setQ(query), 150);
    return () => clearTimeout(timer);
  }, [query]);
  const found = useLoad(() => listSessions({ q, archived: true }), [q]);
  return (
    <Await loaded={found}>
      {(sessions) =>
        sessions.length ? (
          <Group title={t("group.found")} sessions={sessions} />
        ) : (
          <p class="list-note">{t("noMatch")}</p>
        )
      }
    </Await>
  );
}

function Archived() {
  const all = useLoad(() => listSessions({ archived: true }), [listed.value.length]);
  return (
    <Await loaded={all}>
      {(sessions) => <Group title={t("archived")} sessions={sessions.filter(({ archived }) => archived)} />}
    </Await>
  );
}
