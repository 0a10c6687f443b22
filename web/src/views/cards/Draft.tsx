import { Button } from "../../ui/Button";
import { Notice } from "../../ui/marks";
import { usePlace } from "../session/place";
import { type CardProps, Frame, RequestChanges, useAnswer } from "./Frame";
import { useKept } from "./kept";
import { t } from "./messages";

/** The text is never Markdown: what is read is what is sent. */
export function Draft(props: CardProps) {
  const { card, pending, ended } = props;
  const editable = usePlace().owner && pending;
  const approved = ended?.type === "card_answered" && ended.decision === "approve" ? ended.text : undefined;
  return (
    <Frame {...props} icon="mail" title={t("draft")} controls={<Editor {...props} />}>
      {!editable && <p class="exhibit verbatim">{approved ?? card.draft}</p>}
    </Frame>
  );
}

function Editor({ card }: CardProps) {
  const { busy, error, answer } = useAnswer(card);
  const [text, setText] = useKept(card, card.draft ?? "");
  return (
    <fieldset class="stack" disabled={busy}>
      <textarea
        class="input draft"
        rows={8}
        aria-label={t("draftText")}
        value={text}
        onInput={(event) => setText(event.currentTarget.value)}
      />
      <div class="row wrap">
        <Button kind="primary" disabled={!text.trim()} onClick={() => answer("approve", text)}>
          {t(text === card.draft ? "approve" : "approveEdited")}
        </Button>
        <RequestChanges card={card} />
        <Button kind="quiet" onClick={() => answer("decline")}>
          {t("decline")}
        </Button>
      </div>
      <Notice>{error}</Notice>
    </fieldset>
  );
}
