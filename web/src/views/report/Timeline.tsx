import { useState } from "preact/hooks";
import { count, moment, money } from "../../i18n/format";
import { Markdown } from "../../markdown/Markdown";
import { Button } from "../../ui/Button";
import { Fold } from "../../ui/Fold";
import { Badge } from "../../ui/marks";
import { t as goalWords } from "../goal/messages";
import { usePlace } from "../session/place";
import { Diff } from "./Diff";
import { t } from "./messages";
import { passing, type Round } from "./rounds";

const roundsShown = 20;

interface Props {
  rounds: Round[];
  priced: boolean;
  version: unknown;
  onUndo: (round: number) => void;
}

/** The rounds, latest first. */
export function Timeline({ rounds, ...rest }: Props) {
  const [all, setAll] = useState(false);
  const earlier = all ? 0 : Math.max(0, rounds.length - roundsShown);
  return (
    <div>
      <ol class="timeline bare">
        {rounds
          .slice(earlier)
          .toReversed()
          .map((round, index) => (
            <Stop key={round.number} round={round} latest={index === 0} {...rest} />
          ))}
      </ol>
      {earlier > 0 && <Button onClick={() => setAll(true)}>{t("earlierRounds", { n: earlier })}</Button>}
    </div>
  );
}

function Stop({ round, latest, priced, version, onUndo }: Omit<Props, "rounds"> & { round: Round; latest: boolean }) {
  const { owner } = usePlace();
  const { number: n, began, checks, words } = round;
  const tone = checks.size && passing(round) === checks.size ? "good" : "plain";
  const cost = priced ? money(round.usd) : goalWords("tokens", { amount: count(round.tokens) });
  return (
    <li data-tone={tone}>
      <header class="row wrap">
        <h3>{n ? t("round", { n }) : t("start")}</h3>
        {checks.size > 0 && <Badge tone={tone}>{t("passing", { passed: passing(round), n: checks.size })}</Badge>}
        <span class="when muted small">{n ? `${moment(began)} · ${cost}` : moment(began)}</span>
        {owner && !latest && (
          <Button kind="quiet" icon="undo" onClick={() => onUndo(n)}>
            {t(n ? "undoTo" : "undoAll")}
          </Button>
        )}
      </header>
      {words && <Markdown text={words} />}
      {n > 0 && <Fold line={t("changes")}>{() => <Diff round={n} version={version} />}</Fold>}
    </li>
  );
}
