import type { api } from "../../api/types.gen";
import { Icon } from "../../ui/Icon";
import { memo } from "../../ui/memo";
import { t } from "./messages";
import { folderName, statusOf, titleOf } from "./status";

export const Row = memo(({ session, current, age }: { session: api.Session; current?: boolean; age: string }) => {
  const { icon, tone, label } = statusOf(session);
  const idle = session.status === "idle";
  return (
    <li data-tone={tone}>
      <a
        class="session-row"
        href={`#/s/${session.id}`}
        aria-current={current ? "page" : undefined}
        title={session.detail}
      >
        <span class="row">
          <span class="grow clip" data-unread={session.unread}>
            {titleOf(session)}
          </span>
          {session.unread && <span class="unread" role="img" aria-label={t("unread")} />}
          <time dateTime={session.updated}>{age}</time>
        </span>
        <span class="about row">
          {!idle && (
            <span class="toned row">
              <Icon name={icon} size={13} />
              {label}
            </span>
          )}
          {session.archived && <Icon name="archive" size={13} label={t("archived")} />}
          <span class="clip">{session.match || folderName(session.dir)}</span>
        </span>
      </a>
    </li>
  );
});
