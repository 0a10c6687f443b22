import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import type { event, model } from "../../src/api/types.gen";
import { type Body, logOf, owner } from "../../src/views/gallery/log";
import { canRedo, roundsOf } from "../../src/views/report/rounds";
import { Transcript } from "../../src/views/transcript/transcript";

const spend = { usd: 1, usage: { input: 10, cached: 0, output: 5 }, took_ns: 0 };
const reply = (...parts: model.Part[]): Body => ({
  type: "call_ended",
  purpose: "work",
  stop: "finished",
  spend,
  message: { role: "assistant", parts },
});
const kinds = (...bodies: Body[]) =>
  new Transcript(logOf(bodies)).entries.map((entry) => (entry.kind === "event" ? entry.event.type : entry.kind));
const check = { command: "true" };
const checked = (passed: boolean, stopped = false): Body => ({
  type: "check_ended",
  check,
  passed,
  stopped,
  exit_code: 0,
  output: "",
  fingerprint: "",
  took_ns: 0,
});

test("a message is drawn once it is delivered, as last edited", () => {
  const received = (id: string): Body => ({ type: "message_received", id, from: owner, text: id });
  const { entries, inbox } = new Transcript(
    logOf([
      ...["a", "b", "c"].map(received),
      { type: "message_edited", id: "a", text: "A" },
      { type: "message_withdrawn", id: "b" },
      { type: "delivered", ids: ["a"], text: "" },
    ]),
  );
  assert.deepEqual(
    entries.map((entry) => entry.kind === "message" && entry.text),
    ["A"],
  );
  assert.deepEqual([...inbox.keys()], ["c"]);
});

test("words that a card repeats are drawn once, and a call that sends a card only if it fails", () => {
  assert.deepEqual(
    kinds(reply({ kind: "text", text: "Done.\n" }), {
      type: "card_sent",
      card: { id: "c", kind: "text", text: "Done." },
    }),
    ["card"],
  );
  const sending = reply({ kind: "call", call: { id: "1", name: "tools", args: '{"name":"plan","arguments":{}}' } });
  const ended = (failed: boolean): Body => ({
    type: "tool_ended",
    result: { call_id: "1", text: "", failed },
    took_ns: 0,
  });
  assert.deepEqual(kinds(sending, ended(false)), []);
  assert.deepEqual(kinds(sending, ended(true)), ["tool"]);
});

test("a crash leaves one divider, and no check that seems to run for ever", () => {
  const started: Body = { type: "check_started", check };
  assert.deepEqual(
    kinds(started, { type: "reopened", last_alive: "" }, { type: "recovered" }, started, checked(true)),
    ["recovered", "check"],
  );
  assert.deepEqual(kinds(started, checked(false, true)), []);
});

test("a new driver is a restart only after a call that nobody interrupted", () => {
  const started = { type: "call_started", purpose: "work" } as Body;
  const stopped = { type: "call_failed", fault: "stopped" } as Body;
  const reopened: Body = { type: "reopened", last_alive: "" };
  assert.deepEqual(kinds(reopened), []);
  assert.deepEqual(kinds(started, stopped, reopened, reopened), ["reopened"]);
  assert.deepEqual(kinds(started, { type: "goal_paused" } as Body, stopped, reopened), ["goal_paused"]);
  assert.deepEqual(kinds(started, stopped, { type: "goal_stopped" } as Body, reopened), ["goal_stopped"]);
});

test("a stored log is read from any starting point, and only its first entries depend on that", () => {
  const lines = readFileSync("../internal/event/testdata/v1.jsonl", "utf8").trim().split("\n");
  const events: event.Event[] = lines.map((line) => JSON.parse(line));
  const whole = new Transcript(events).entries;
  assert.ok(whole.length > 5);
  for (let from = 0; from < events.length; from++) {
    const { entries } = new Transcript(events.slice(from));
    assert.ok(entries.length <= whole.length);
    if (from < events.length / 2) assert.deepEqual(entries.at(-1), whole.at(-1));
  }
});

test("rounds count the goal's spend, and not talk while it is paused", () => {
  const events = logOf([
    { type: "goal_set", contract: { objective: "", check_timeout_ns: 0 }, limits: {} },
    checked(false),
    { type: "round_started", round: 1, text: "" },
    { type: "delivered", ids: [], text: "steering" },
    reply({ kind: "text", text: "Working" }),
    { type: "turn_ended" },
    checked(true),
    { type: "judge_ended", spend },
    { type: "delivered", ids: [], text: "chat" },
    reply({ kind: "text", text: "Chatting" }),
    { type: "turn_ended" },
    { type: "undone", before: "", target: "" },
  ]);
  const rounds = roundsOf(events).map(({ usd, tokens, words, checks }) => [
    usd,
    tokens,
    words,
    checks.get("true")?.passed,
  ]);
  assert.deepEqual(rounds, [
    [0, 0, "", false],
    [2, 30, "Working", true],
  ]);
  assert.deepEqual([canRedo(events), canRedo([...events, ...events.slice(2, 3)])], [true, false]);
});

test("sub-agents get their tasks in order, and are drawn where they end", () => {
  const task = (text: string): Body => ({ type: "delegated", task: text, limits: {} });
  const { entries } = new Transcript(
    logOf([
      task("a"),
      task("b"),
      task("c"),
      { type: "child_started", child: "A" },
      { type: "child_started", child: "B" },
      { type: "waiting", for: "children", reason: "" },
      { type: "children_dismissed" },
      { type: "child_ended", child: "A", spend },
      { type: "child_ended", child: "earlier", spend },
      { type: "woken", reason: "" },
    ]),
  );
  assert.deepEqual(
    entries.map(
      (e) =>
        e.kind === "child" && `${e.task?.task} ${e.session} ${e.dropped ? "dropped" : e.ended ? "ended" : "running"}`,
    ),
    ["b B running", "c undefined dropped", "a A ended", "undefined earlier ended"],
  );
});

test("a lesson that was not written, and a compaction that nobody asked for, leave no line", () => {
  const learned: Body = { type: "learned", lesson: { kind: "fact", text: "a" } };
  assert.deepEqual(kinds(learned, { type: "kept", failure: "no room" }, { type: "history_kept", reason: "" }), []);
  assert.deepEqual(kinds(learned, { type: "kept" }, { type: "history_kept", reason: "", asked: true }), [
    "learned",
    "history_kept",
  ]);
});

test("a task's end is one entry, wherever the stretch starts", () => {
  const log: Body[] = [
    { type: "task_started", task: "1", title: "One" },
    { type: "task_ending", stuck: "no way on" },
    { type: "task_ended", task: "1" },
    { type: "task_started", task: "2", title: "Two" },
    { type: "task_ended", task: "2" },
  ];
  const ends = (bodies: Body[]) =>
    new Transcript(logOf(bodies)).entries.flatMap((e) =>
      e.kind === "task" ? [[e.started?.title, e.ending?.stuck, e.ended?.task]] : [],
    );
  assert.deepEqual(ends(log), [
    ["One", "no way on", "1"],
    ["Two", undefined, "2"],
  ]);
  assert.deepEqual(ends(log.slice(1, 3)), [[undefined, "no way on", "1"]]);
  assert.deepEqual(ends(log.slice(0, 2)), [["One", "no way on", undefined]]);
});

test("only a check's review is a line of its own", () => {
  const reviewed = (call: string): Body => ({ type: "reviewed", call, command: "make", verdict: "allow", by: "rule" });
  assert.deepEqual(kinds(reviewed(""), reviewed("earlier")), ["reviewed"]);
});

test("a task's first checks do not count toward the round before it", () => {
  const started = (task: string): Body => ({ type: "task_started", task, title: task });
  const rounds = roundsOf(
    logOf([
      { type: "goal_set", contract: { objective: "", check_timeout_ns: 0 }, limits: {} },
      started("1"),
      checked(false),
      { type: "round_started", round: 1, text: "" },
      checked(true),
      started("2"),
      checked(false),
    ]),
  );
  assert.deepEqual(
    rounds.map(({ checks }) => checks.get(check.command)?.passed),
    [false, true],
  );
});

test("a job's run is drawn once, and skipped runs are one line", () => {
  const fired: Body = { type: "fired", reason: "inbox changed" };
  const skipped: Body[] = [{ type: "woken", reason: "inbox changed" }, fired, { type: "run_ended", skipped: true }];
  const failed: Body[] = [
    fired,
    { type: "compacted", text: "", fresh: true },
    { type: "run_started", text: "Look." },
    { type: "turn_ended", failure: "no key" },
    { type: "run_ended", failure: "no key" },
  ];
  assert.deepEqual(kinds(...skipped, ...skipped, ...failed, ...skipped), [
    "skipped",
    "fired",
    "run_started",
    "run_ended",
    "skipped",
  ]);
});
