import type { event, report } from "../../api/types.gen";
import { plan } from "./cards";
import { logOf, spend } from "./log";

const commit = "4f2a9c1e07b35d68a1c0f9e2b7d4a6c38e5f1b90";
const stuck = "three rounds changed nothing";

export const tasks: report.Tasks = {
  spec: "/srv/importer/prd.json",
  branch: "csv-import",
  total: 5,
  done: 1,
  list: (
    [
      { title: "Detect the format", state: "done", commit, checks: ["go test -run Detect ./..."] },
      { title: "Stream large files", state: "aside", reason: stuck },
      { title: "Read rows as records", state: "working", checks: ["go test -run Rows ./..."] },
      { title: "Import from the bucket", state: "blocked", reason: "it waits for an account" },
      { title: "Report bad rows by line", state: "open" },
    ] satisfies Omit<report.Task, "id" | "done">[]
  ).map((task, index) => ({ ...task, id: `US-${index + 1}`, label: `US-${index + 1}`, done: task.state === "done" })),
};

const sound: event.Point[] = [
  { name: "objective", holds: "yes", reason: "it has tasks" },
  { name: "verification", holds: "yes", reason: "`go test ./...` fails now" },
  { name: "steps", holds: "yes", reason: "it has 5 tasks" },
  { name: "reversible", holds: "yes", reason: "undo restores the folder" },
  { name: "risk", holds: "yes", reason: "limits of $5.00; in a sandbox" },
];

export const poorFit: event.Fitness = {
  score: 2,
  points: [
    { name: "objective", holds: "no", reason: "nothing says when it is clean enough", opinion: true },
    { name: "verification", holds: "no", reason: "there is no check, so a judge decides" },
    { name: "steps", holds: "unknown", reason: "no check, task or criterion divides it" },
    ...sound.slice(3),
  ],
  warning: "This goal may be a poor fit for a loop: only 2 of the 5 points are known to hold.",
  advice: [{ poor_fit: "no_finish_line", text: "Settle what done means with `/plan` first." }],
  suggested_checks: ["go test ./...", "go vet ./..."],
};

export const taskLog = logOf([
  { type: "plan_drafted", plan },
  { type: "told", notice: "objected", text: "No check covers a bad row." },
  { type: "assessed", fitness: poorFit },
  { type: "assessed", fitness: { score: 5, points: sound } },
  { type: "branched", branch: "csv-import" },
  { type: "delegated", task: "US-1 Detect the format", attempt: "US-1", limits: { usd: 1 } },
  { type: "child_started", child: "first" },
  { type: "child_ended", child: "first", spend },
  { type: "task_started", task: "US-1", title: "US-1 Detect the format" },
  { type: "merged" },
  { type: "reviewed", call: "", command: "go test -run Detect ./...", verdict: "allow", by: "model" },
  { type: "task_ending", proof: "judged", summary: "`Open` looks at the first bytes." },
  { type: "task_ended", task: "US-1", commit },
  { type: "task_started", task: "US-2", title: "US-2 Stream large files" },
  { type: "merged", conflict: "CONFLICT (content): Merge conflict in importer/open.go" },
  { type: "reviewed", call: "", command: "./publish.sh", verdict: "deny", by: "rule", reason: "It publishes." },
  { type: "compacted", text: "Here your history was shortened to nothing.", fresh: true },
  { type: "round_started", round: 2, text: "" },
  { type: "worked", text: "I will read the file in pieces." },
  { type: "worked", call: { id: "w", name: "Bash", args: '{"command":"go build ./..."}' } },
  { type: "worked", result: { call_id: "w", text: "ok" } },
  { type: "hooks_ended", on: "Stop", runs: [{ hook: { command: "lint" }, shown: "Lint is clean." }], took_ns: 0 },
  { type: "rolled_back", reason: "coverage fell from 66 to 58" },
  { type: "restarted", reason: stuck },
  { type: "task_ending", stuck },
  { type: "task_ended", task: "US-2", patch: "/srv/dogged/outputs/US-2.patch" },
  { type: "task_started", task: "US-6", title: "US-6 Accept tabs" },
  { type: "tasks_read", changed: [{ id: "US-6", label: "US-6", title: "Accept tabs", done: true }] },
  { type: "task_ended", task: "US-6" },
  { type: "tasks_read", order: [], doubtful: true },
  { type: "task_started", task: "", title: "" },
  { type: "task_ending", proof: "checked" },
]);
