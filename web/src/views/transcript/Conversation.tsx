import type { Ref } from "preact";
import { useEffect, useImperativeHandle, useMemo, useRef } from "preact/hooks";
import type { api } from "../../api/types.gen";
import type { Log } from "../../live/log";
import { useLog } from "../../live/useLog";
import { Await } from "../../ui/Await";
import { useAction } from "../../ui/async";
import { Button, IconButton } from "../../ui/Button";
import { Notice } from "../../ui/marks";
import { usePlace } from "../session/place";
import { Arriving } from "./Arriving";
import { Entries } from "./Entries";
import { t } from "./messages";
import { Queue } from "./Queue";
import { Transcript } from "./transcript";
import { useFollow } from "./useFollow";

interface Props {
  label: string;
  /** Left out for a sub-agent, to which nobody speaks. */
  session?: api.Session;
  working: boolean;
  toEnd?: Ref<() => void>;
}

const none: never[] = [];

export function Conversation({ label, session, working, toEnd }: Props) {
  const { log, error, reload } = useLog(usePlace().id);
  const events = log.events.value;
  const transcript = useMemo(() => new Transcript(events ?? []), [events]);
  const follow = useFollow(events?.[0]?.seq);
  useImperativeHandle(toEnd ?? null, () => follow.toEnd, []);
  useEffect(() => {
    if (follow.following) log.trim();
  }, [events]);

  return (
    <div class="conversation">
      <section class="scroller" aria-label={label} tabIndex={0} {...follow.scroller}>
        <div class="transcript column">
          <Await loaded={{ data: events, error, reload }}>
            {() => (
              <>
                {log.more.value && <Earlier key={events?.[0]?.seq} log={log} />}
                <Entries transcript={transcript} pending={session?.cards ?? none} working={working} />
                {working && transcript.calling && <Arriving call={transcript.calling} arriving={log.arriving} />}
                {session && <Queue queue={session.queue} transcript={transcript} />}
                {session && !transcript.entries.length && <p class="empty muted">{t("empty")}</p>}
              </>
            )}
          </Await>
        </div>
      </section>
      {!follow.following && (
        <IconButton class="to-end" kind="plain" icon="arrowDown" label={t("latest")} onClick={follow.toEnd} />
      )}
    </div>
  );
}

/** Fetches the page before as the reader nears the top. */
function Earlier({ log }: { log: Log }) {
  const ref = useRef<HTMLDivElement>(null);
  const { busy, error, run } = useAction();
  const extend = () => run(() => log.extend());
  useEffect(() => {
    if (!ref.current) return;
    const options = { root: ref.current.closest(".scroller"), rootMargin: "600px" };
    const nearing = new IntersectionObserver((seen) => seen.at(-1)?.isIntersecting && extend(), options);
    nearing.observe(ref.current);
    return () => nearing.disconnect();
  }, []);
  return (
    <div ref={ref} class="earlier row">
      <Button kind="quiet" disabled={busy} onClick={extend}>
        {t("earlier")}
      </Button>
      <Notice>{error}</Notice>
    </div>
  );
}
