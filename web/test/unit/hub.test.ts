import assert from "node:assert/strict";
import { type TestContext, test } from "node:test";
import { Hub, type Note } from "../../src/live/hub";
import type { Cursors, Frame } from "../../src/live/stream";

/** Tabs that hear each other after a millisecond, unless they are frozen. */
function browser(t: TestContext) {
  t.mock.timers.enable({ apis: ["setTimeout", "setInterval", "Date"] });
  const streams = new Set<{ tab: string; cursors: Cursors; emit: (frame: Frame) => void }>();
  const tabs: { frozen: boolean; hub: Hub }[] = [];

  function open(tab: string, cursors: Cursors, viewing?: string) {
    const self = { frozen: false, frames: [] as Frame[] };
    function post(note: Note) {
      for (const other of tabs) {
        if (other.hub !== hub && !other.frozen && !self.frozen)
          setTimeout(() => other.hub.hear(structuredClone(note)), 1);
      }
    }
    const hub: Hub = new Hub({
      tab,
      post,
      presence: () => ({ cursors, viewing }),
      onFrame: (frame) => self.frames.push(frame),
      stream(cursors, emit) {
        const stream = { tab, cursors, emit };
        streams.add(stream);
        return () => streams.delete(stream);
      },
    });
    const opened = Object.assign(self, { hub });
    tabs.push(opened);
    hub.announce();
    return opened;
  }

  function pass(ms: number) {
    for (let n = 0; n < ms; n++) t.mock.timers.tick(1);
  }

  function only() {
    const [stream, ...others] = streams;
    assert.ok(stream && !others.length, `${streams.size} streams are open`);
    return stream;
  }
  return { open, pass, only };
}

test("tabs that open at once settle on one stream for all their sessions", (t) => {
  const { open, pass, only } = browser(t);
  const tabs = [open("a", { s1: 5 }), open("b", { s2: 7 }, "s2"), open("c", { s1: 3 })];
  pass(20_000);
  assert.deepEqual(only().cursors, { s1: 3, s2: 7 });

  const frame: Frame = { kind: "deleted", data: { session: "x" } };
  only().emit(frame);
  pass(5);
  for (const { frames } of tabs) assert.deepEqual(frames.at(-1), frame);
  const leader = tabs.find(({ hub }) => hub.leading)?.hub;
  assert.deepEqual([leader?.inView("s1"), leader?.inView("s2")], [false, true]);
});

test("the stream goes back for a newcomer that is behind, but not for a heartbeat", (t) => {
  const { open, pass, only } = browser(t);
  open("a", { s: 5 });
  pass(500);
  open("b", { s: 5 });
  pass(500);
  const first = only();
  first.cursors.s = 9;
  pass(20_000);
  assert.equal(only(), first);
  open("c", { s: 7 });
  pass(5);
  assert.deepEqual(only().cursors, { s: 7 });
});

test("another tab takes over from a leader that closes", (t) => {
  const { open, pass, only } = browser(t);
  const leader = open("a", { s1: 1 });
  pass(500);
  open("b", { s2: 2 });
  open("c", { s3: 3 });
  pass(500);
  leader.hub.close();
  leader.frozen = true;
  pass(500);
  assert.deepEqual(only().cursors, { s2: 2, s3: 3 });
});

test("a frozen leader is replaced, and yields when it thaws", (t) => {
  const { open, pass, only } = browser(t);
  const sleeper = open("z", { s1: 1 });
  pass(500);
  const other = open("a", { s2: 2 });
  pass(500);
  sleeper.frozen = true;
  pass(8000);
  assert.ok(other.hub.leading);
  sleeper.frozen = false;
  pass(8000);
  assert.deepEqual([only().tab, only().cursors], ["a", { s1: 1, s2: 2 }]);
});

test("a stream that fails stops asking for a session that has been dropped", (t) => {
  const { open, pass, only } = browser(t);
  const cursors: Cursors = { kept: 1, gone: 2 };
  open("a", cursors);
  pass(500);
  delete cursors.gone;
  only().emit({ kind: "down" });
  assert.deepEqual(only().cursors, { kept: 1 });
});
