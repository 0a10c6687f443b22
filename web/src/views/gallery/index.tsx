import "../report/report.css";
import { untracked, useSignalEffect } from "@preact/signals";
import { useMemo } from "preact/hooks";
import type { SessionApi } from "../../api/session";
import type { event } from "../../api/types.gen";
import { t as app } from "../../app/messages";
import { age } from "../../i18n/format";
import { Page, Section } from "../../ui/Page";
import { toast } from "../../ui/toast";
import { Card } from "../cards/Card";
import { Chip } from "../composer/Chip";
import { Composer } from "../composer/Composer";
import { draftOf } from "../composer/draft";
import { t as composer } from "../composer/messages";
import { closeGoalDialog, goalDialog } from "../goal/dialogs";
import { GoalBar } from "../goal/GoalBar";
import { t as goalWords } from "../goal/messages";
import { Tasks } from "../goal/Tasks";
import { Row as JobRow } from "../jobs/Row";
import { Evidence } from "../report/Evidence";
import { Outcome } from "../report/Outcome";
import { type Place, PlaceContext } from "../session/place";
import { Rows } from "../settings/parts";
import { Row } from "../sidebar/Row";
import { Entries } from "../transcript/Entries";
import { Queued } from "../transcript/Queue";
import { Transcript } from "../transcript/transcript";
import { samples } from "./cards";
import { jobLog, jobs } from "./jobs";
import { log, logOf, owner } from "./log";
import { t } from "./messages";
import { completed, goals, sessions } from "./states";
import { taskLog, tasks } from "./tasks";

const inert = () => toast(t("inert"));

const refusing = new Proxy({} as SessionApi, { get: () => () => Promise.reject(new Error(t("inert"))) });

const cards = samples.map(([sample, answer], index) => {
  const card = { ...sample, id: `c${index}` };
  const [ended] = logOf([
    answer
      ? { type: "card_answered", card: card.id, from: owner, ...answer }
      : { type: "card_closed", card: card.id, reason: "the goal was cleared" },
  ]);
  return { card, ended: ended as event.CardAnswered | event.CardClosed };
});

/** Shows every card and state at once, for the eye and for axe. */
export default function Gallery() {
  const place = useMemo(
    (): Place => ({ id: "gallery", api: refusing, draft: draftOf("gallery"), owner: true, open: inert }),
    [],
  );
  useSignalEffect(() => {
    if (!goalDialog.value) return;
    closeGoalDialog();
    untracked(inert);
  });
  return (
    <PlaceContext.Provider value={place}>
      <Page title={app("gallery")}>
        <p class="muted">{t("intro")}</p>
        <Section title={t("statuses")}>
          <ul class="bare charts">
            {sessions.map((session) => (
              <Row key={session.status} session={session} age={age(session.updated)} />
            ))}
          </ul>
        </Section>
        <Section title={t("conversation")}>
          <div class="transcript">
            <Entries entries={new Transcript(log).entries} working />
            <Queued message={{ id: "q", from: owner, text: "Afterwards, update the changelog." }} />
          </div>
        </Section>
        <Section title={goalWords("tasks")}>
          <Tasks tasks={tasks} />
          <div class="transcript">
            <Entries entries={new Transcript(taskLog).entries} working />
          </div>
        </Section>
        <Section title={app("schedules")}>
          <Rows>
            {jobs.map((session) => (
              <JobRow key={session.job.state} session={session} api={refusing} onRemoved={inert} />
            ))}
          </Rows>
          <div class="transcript">
            <Entries entries={new Transcript(jobLog).entries} working={false} />
          </div>
        </Section>
        <Section title={t("pending")}>
          {cards.map(({ card }) => (
            <Card key={card.id} card={card} pending />
          ))}
        </Section>
        <Section title={t("answered")}>
          {cards.map(({ card, ended }) => (
            <Card key={card.id} card={card} ended={ended} pending={false} />
          ))}
        </Section>
        <Section title={t("goals")}>
          {goals.map((goal) => (
            <GoalBar key={goal.state} goal={goal} />
          ))}
        </Section>
        <Outcome goal={completed} />
        <Evidence goal={completed} />
        <Section title={t("composer")}>
          <Composer
            draft={place.draft}
            placeholder={composer("placeholderWorking")}
            commands={[]}
            chips={<Chip icon="plan" text={composer("plan")} hint={composer("planOff")} onClick={inert} />}
            onSend={inert}
            onStop={inert}
          />
        </Section>
      </Page>
    </PlaceContext.Provider>
  );
}
