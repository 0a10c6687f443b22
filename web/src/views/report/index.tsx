import "./report.css";
import { useState } from "preact/hooks";
import type { api, report } from "../../api/types.gen";
import { Await } from "../../ui/Await";
import { useLoad } from "../../ui/async";
import { Button } from "../../ui/Button";
import { Notice } from "../../ui/marks";
import { Scroller, Section } from "../../ui/Page";
import { toastError } from "../../ui/toast";
import { Fitness } from "../goal/Fitness";
import { GoalBar } from "../goal/GoalBar";
import { t as goalWords } from "../goal/messages";
import { Tasks } from "../goal/Tasks";
import { usePlace } from "../session/place";
import { Charts } from "./Charts";
import { Diff } from "./Diff";
import { Evidence } from "./Evidence";
import { t } from "./messages";
import { Outcome } from "./Outcome";
import { canRedo, goalEvents, roundsOf } from "./rounds";
import { Timeline } from "./Timeline";
import { UndoDialog, undo } from "./Undo";

/** Answers "what happened while I was away?" */
export default function Report({ session }: { session: api.Session }) {
  const goal = session.goal ?? session.last_goal;
  return (
    <>
      <Scroller label={t("report")}>
        <div class="report page-body column stack">
          {session.cards.length > 0 && (
            <Notice tone="warn">
              <a href={`#/s/${session.id}`}>{t("needsAnswer", { n: session.cards.length })}</a>
            </Notice>
          )}
          {goal ? <Account goal={goal} session={session} /> : <p class="muted">{t("noGoal")}</p>}
        </div>
      </Scroller>
      {session.goal && session.goal.state !== "complete" && (
        <div class="dock column stack">
          <GoalBar goal={session.goal} brief />
        </div>
      )}
    </>
  );
}

function Account({ goal, session }: { goal: report.Result; session: api.Session }) {
  const { api, owner } = usePlace();
  const [undoing, setUndoing] = useState<number>();
  const working = session.status === "working";
  // While work goes on, the history is fetched again once a round rather than at every event.
  const version = working ? `round ${goal.rounds}` : session.seq;
  const history = useLoad(async () => {
    const events = await goalEvents(api);
    return { rounds: roundsOf(events), redoable: canRedo(events) };
  }, [version]);

  return (
    <>
      <Outcome goal={goal} />
      {goal.undone && (
        <Notice tone="warn">
          <div class="row wrap">
            <span class="grow">{t("undone")}</span>
            {owner && history.data?.redoable && (
              <Button onClick={() => undo(api, {}).catch(toastError)}>{t("redo")}</Button>
            )}
          </div>
        </Notice>
      )}
      {goal.tasks && (
        <Section title={goalWords("tasks")}>
          <Tasks tasks={goal.tasks} />
        </Section>
      )}
      {history.data && <Charts goal={goal} rounds={history.data.rounds} />}
      <Evidence goal={goal} />
      {goal.fitness && <Fitness fitness={goal.fitness} />}
      <Section title={t("timeline")}>
        <Await loaded={history}>
          {({ rounds }) => <Timeline rounds={rounds} priced={goal.priced} version={version} onUndo={setUndoing} />}
        </Await>
      </Section>
      <Section title={t("allChanges")}>
        <Diff version={version} />
      </Section>
      {undoing !== undefined && <UndoDialog round={undoing} working={working} onClose={() => setUndoing(undefined)} />}
    </>
  );
}
