import { useState } from "preact/hooks";
import { Button } from "../../ui/Button";
import { Field } from "../../ui/Field";
import { Notice } from "../../ui/marks";
import { type CardProps, Frame, useAnswer } from "./Frame";
import { t } from "./messages";

export function Secret(props: CardProps) {
  return (
    <Frame {...props} icon="lock" title={t("secret")} controls={<Form {...props} />}>
      {!props.pending && <code>{props.card.secret}</code>}
    </Frame>
  );
}

/** The value lives only in this form, and goes with it. */
function Form({ card }: CardProps) {
  const { busy, error, answer } = useAnswer(card);
  const [value, setValue] = useState("");
  function submit(event: Event) {
    event.preventDefault();
    answer("approve", value);
  }
  return (
    <form class="stack" onSubmit={submit}>
      <Field
        type="password"
        label={card.secret ?? ""}
        hint={t("secretHint", { name: `$${card.secret}` })}
        value={value}
        onChange={setValue}
        code
      />
      <fieldset class="row wrap" disabled={busy}>
        <Button type="submit" kind="primary" disabled={!value}>
          {t("saveSecret")}
        </Button>
        <Button kind="quiet" onClick={() => answer("decline")}>
          {t("decline")}
        </Button>
      </fieldset>
      <Notice>{error}</Notice>
    </form>
  );
}
