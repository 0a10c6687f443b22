import type { api, event } from "../../api/types.gen";
import { trigger } from "./cards";
import { type Body, logOf } from "./log";
import { sessions } from "./states";

const failure = "`! ./is-up.sh` failed: exit status 127";
const report = "The site was down for four minutes, while its certificate was renewed.";
const soon = new Date(Date.now() + 3_600_000).toISOString();

const run = (ended: Pick<event.RunEnded, "report" | "failure" | "skipped">, ...steps: Body[]): Body[] => [
  { type: "fired", reason: "the owner asked for a run" },
  ...steps,
  { type: "run_ended", ...ended },
];

export const jobLog = logOf([
  { type: "trigger_set", trigger },
  ...[1, 2, 3].flatMap(() => run({ skipped: true })),
  ...run(
    { report },
    { type: "run_started", text: "This is a run of the job." },
    { type: "waiting", for: "webhook", subject: "deploys", reason: "for the new certificate", until: soon },
    { type: "woken", reason: "a message came" },
  ),
  ...run({ skipped: true, failure }),
  { type: "job_paused", paused: true },
]);

const states: (Partial<api.Job> & Pick<api.Job, "state">)[] = [
  { state: "waiting", next: soon, report, reported: new Date().toISOString() },
  { state: "running", trigger: { name: "ci", task: "If this run failed, find out why.", webhook: "github" } },
  { state: "failing", next: soon, failure, trigger: { ...trigger, name: "mirror" } },
  { state: "paused", paused: true, trigger: { name: "inbox", task: "File what is new.", watch: "inbox" } },
  { state: "done", trigger: { name: "renew", task: "Remind me.", at: "2026-01-05 09:00", zone: "Europe/Paris" } },
];

export const jobs = states.map((part) => ({
  ...(sessions.at(-1) as api.Session),
  usd: 0.42,
  job: { trigger, when: "", limits: { usd: "1" }, runs: 12, ...part },
}));
