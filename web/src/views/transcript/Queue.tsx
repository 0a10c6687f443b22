import { useState } from "preact/hooks";
import type { api, event } from "../../api/types.gen";
import { me } from "../../app/me";
import { t as common } from "../../i18n/common";
import { Button } from "../../ui/Button";
import { Dialog } from "../../ui/Dialog";
import { Field } from "../../ui/Field";
import { toastError } from "../../ui/toast";
import { outboxOf } from "../composer/outbox";
import { usePlace } from "../session/place";
import { Message } from "./Message";
import { t } from "./messages";
import type { Transcript } from "./transcript";

/** The messages that have not reached the agent: first the server's queue, then this browser's outbox. */
export function Queue({ queue, transcript }: { queue: api.Queued[]; transcript: Transcript }) {
  const outbox = outboxOf(usePlace().id);
  const unlogged = queue.filter(({ id }) => !transcript.received.has(id));
  const logged = [...transcript.inbox.values()].map(({ message, text }) => ({ ...message, text }));
  // The session's row and its log arrive apart, and either may be ahead.
  const place = ({ id }: api.Queued) => queue.findIndex((other) => other.id === id) + 1 || queue.length + 1;
  const queued = [...unlogged, ...logged].sort((a, b) => place(a) - place(b));
  const unsent = outbox.letters.value.filter(
    ({ message: { id } }) => !transcript.received.has(id) && !unlogged.some((m) => m.id === id),
  );
  if (!transcript.entries.length && !queued.length && !unsent.length) return <p class="empty muted">{t("empty")}</p>;
  return (
    <>
      {queued.map((message) => (
        <Queued key={message.id} message={message} />
      ))}
      {unsent.map(({ message, state }) => (
        <Message key={message.id} text={message.text} attachments={message.files} waiting>
          <p class="message-tools row">
            {t(state === "stuck" ? "stuck" : "sending")}
            {state === "stuck" && (
              <Button kind="quiet" onClick={() => outbox.takeBack(message)}>
                {common("cancel")}
              </Button>
            )}
          </p>
        </Message>
      ))}
    </>
  );
}

export function Queued({ message }: { message: api.Queued & { attachments?: event.Attachment[] } }) {
  const { api, owner } = usePlace();
  const [edited, setEdited] = useState<string>();
  const mine = message.from.name === me.value?.name && !message.from.outside;
  return (
    <Message from={message.from} text={message.text} attachments={message.attachments} waiting>
      <p class="message-tools row">
        <span>{t("queued")}</span>
        {mine && (
          <Button kind="quiet" onClick={() => setEdited(message.text)}>
            {t("edit")}
          </Button>
        )}
        {(mine || owner) && (
          <Button kind="quiet" onClick={() => api.withdraw(message.id).catch(toastError)}>
            {t("withdraw")}
          </Button>
        )}
      </p>
      {edited !== undefined && (
        <Dialog
          title={t("editQueued")}
          action={common("save")}
          onSubmit={() => api.editMessage(message.id, edited)}
          onClose={() => setEdited(undefined)}
        >
          <Field label={t("message")} value={edited} onChange={setEdited} multiline autofocus required />
        </Dialog>
      )}
    </Message>
  );
}
