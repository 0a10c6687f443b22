import "./transcript.css";
import type { event } from "../../api/types.gen";
import { Markdown } from "../../markdown/Markdown";
import { Fold } from "../../ui/Fold";
import { Icon } from "../../ui/Icon";
import { memo } from "../../ui/memo";
import { Card } from "../cards/Card";
import { Happening } from "./Happening";
import { Message } from "./Message";
import { t } from "./messages";
import { Agent, Check, Setup } from "./steps";
import { Tool } from "./Tool";
import type { Entry, Transcript } from "./transcript";

/** `live` is true of a step that is running, and of a card that awaits its answer. */
const Row = memo((entry: Entry & { live: boolean }) => {
  switch (entry.kind) {
    case "message":
      return (
        <Message from={entry.message.from} text={entry.text} attachments={entry.message.attachments}>
          {entry.edited && <span class="muted small">{t("edited")}</span>}
        </Message>
      );
    case "notes":
      return (
        <div class="notes">
          <Markdown text={entry.text} />
        </div>
      );
    case "reasoning":
      return <Reasoning text={entry.text} />;
    case "tool":
      return <Tool {...entry} />;
    case "check":
      return <Check {...entry} />;
    case "setup":
      return <Setup {...entry} />;
    case "agent":
      return <Agent {...entry} />;
    case "card":
      return <Card card={entry.card} ended={entry.ended} pending={entry.live} />;
    case "event":
      return <Happening event={entry.event} />;
  }
});

function Reasoning({ text }: { text: string }) {
  const line = (
    <>
      <Icon name="chat" size={15} />
      {t("reasoning")}
    </>
  );
  return (
    <Fold line={line} class="step">
      {() => (
        <div class="muted small">
          <Markdown text={text} />
        </div>
      )}
    </Fold>
  );
}

const keyOf = (entry: Entry) => (entry.kind === "card" ? entry.card.id : `${entry.kind}${entry.seq}`);

/** Draws a transcript. The cards that await an answer come last, however long ago they were sent. */
export function Entries({
  transcript,
  pending,
  working,
}: {
  transcript: Transcript;
  pending: event.Card[];
  working: boolean;
}) {
  const awaited = pending.filter(({ id }) => !transcript.cards.get(id)?.ended);
  const settled = transcript.entries.filter(
    (entry) => entry.kind !== "card" || !awaited.some(({ id }) => id === entry.card.id),
  );
  const running = (entry: Entry) => working && entry.kind !== "card" && !("ended" in entry);
  return (
    <>
      {[
        ...settled.map((entry) => <Row key={keyOf(entry)} {...entry} live={running(entry)} />),
        ...awaited.map((card) => <Row key={card.id} kind="card" seq={0} card={card} live />),
      ]}
    </>
  );
}
