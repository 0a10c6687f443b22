import assert from "node:assert/strict";
import { test } from "node:test";
import type { api, event } from "../../src/api/types.gen";
import { Log } from "../../src/live/log";
import { forget, learn, learnFrom, sessions } from "../../src/live/sessions";
import { readFrames } from "../../src/live/sse";

test("frames read the same however the bytes are cut", async () => {
  const bytes = new TextEncoder().encode(
    ': hi\n\nevent: delta\r\ndata: "你好"\r\n\r\ndata: a\ndata: b\n\ndata: cut off',
  );
  for (const size of [1, 2, 7, bytes.length]) {
    const body = new ReadableStream({
      start(controller) {
        for (let at = 0; at < bytes.length; at += size) controller.enqueue(bytes.slice(at, at + size));
        controller.close();
      },
    });
    const frames: string[] = [];
    await readFrames(
      body,
      (name, data) => frames.push(`${name}=${data}`),
      () => {},
    );
    assert.deepEqual(frames, ['delta="你好"', "=a\nb"]);
  }
});

const numbered = (seq: number, type = "stopped") => ({ seq, type }) as event.Event;

test("a log drops repeats, refuses a gap, and pages back", async (t) => {
  t.mock.timers.enable({ apis: ["setTimeout"] });
  const log = new Log(async ({ before = 5 }) => ({
    events: [numbered(before - 2), numbered(before - 1)],
    more: before > 3,
  }));
  await log.extend();
  assert.deepEqual(
    [4, 5, 7, 5, 6].map((seq) => log.add(numbered(seq))),
    [true, true, false, true, true],
  );
  await Promise.all([log.extend(), log.extend()]);
  t.mock.timers.runAll();
  assert.deepEqual(
    log.events.value?.map(({ seq }) => seq),
    [1, 2, 3, 4, 5, 6],
  );
  assert.equal(log.more.value, false);

  log.add(numbered(7, "call_started"));
  const pieces = [
    { text: "t", offset: 3 },
    { text: "你" },
    { text: "你t" },
    { text: " is", offset: 4 },
    { text: "!", offset: 9 },
  ];
  assert.deepEqual(
    pieces.map((piece) => log.addDelta(piece)),
    [false, true, true, true, false],
  );
  t.mock.timers.runAll();
  assert.equal(log.arriving.value.text, "你t is");
  log.add(numbered(8, "call_ended"));
  t.mock.timers.runAll();
  assert.equal(log.arriving.value.text, "");
});

test("a slow reply does not undo what the stream has said since", async () => {
  const row = (seq: number, unread: boolean) => ({ id: "s", seq, unread }) as api.Session;
  let slow = learnFrom(Promise.resolve(row(4, true)));
  learn([row(4, false)]);
  await slow;
  learn([row(3, true)]);
  assert.deepEqual(sessions.value.get("s"), row(4, false));

  slow = learnFrom(Promise.resolve(row(4, false)));
  forget("s");
  await slow;
  assert.equal(sessions.value.has("s"), false);
});
