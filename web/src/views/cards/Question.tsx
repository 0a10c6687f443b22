import { Button } from "../../ui/Button";
import { Notice } from "../../ui/marks";
import { type CardProps, Frame, useAnswer } from "./Frame";
import { useKept } from "./kept";
import { t } from "./messages";

export function Question(props: CardProps) {
  return <Frame {...props} icon="question" title={t("question")} controls={<Controls {...props} />} />;
}

function Controls({ card }: CardProps) {
  const { busy, error, answer } = useAnswer(card);
  const [words, setWords] = useKept(card, "");
  function submit(event: Event) {
    event.preventDefault();
    answer("reply", words);
  }
  return (
    <fieldset class="stack choices" disabled={busy}>
      {card.choices?.map((choice, index) => (
        <Button key={index} class="choice" onClick={() => answer("reply", choice)}>
          <span class="muted" aria-hidden="true">
            {index + 1}
          </span>
          {choice}
        </Button>
      ))}
      <form class="row" onSubmit={submit}>
        <input
          class="input"
          aria-label={t("ownWords")}
          placeholder={t("ownWords")}
          value={words}
          onInput={(event) => setWords(event.currentTarget.value)}
        />
        <Button type="submit" kind="primary" disabled={!words.trim()}>
          {t("answer")}
        </Button>
      </form>
      <Notice>{error}</Notice>
    </fieldset>
  );
}
