import assert from "node:assert/strict";
import { test } from "node:test";
import type { api } from "../../src/api/types.gen";
import { specOf, tidy } from "../../src/views/goal/written";

function sent(initial: api.Goal, change: api.Goal) {
  const { spec, parallel, no_commit } = tidy({ ...initial, ...change }, initial);
  return [spec, parallel, no_commit];
}

test("the form names a spec only if it has changed, and then with all that goes with it", () => {
  const initial = specOf({ spec: "/prd.json", parallel: 3, no_commit: true, total: 1, done: 0, list: [] });
  const nothing = [undefined, undefined, undefined];
  assert.deepEqual(sent(initial, { objective: "Another" }), nothing);
  assert.deepEqual(sent(initial, { parallel: "2" }), ["/prd.json", "2", true]);
  assert.deepEqual(sent(initial, { spec: " tasks.md " }), ["tasks.md", "3", true]);
  assert.deepEqual(sent({}, { spec: " ", parallel: "2", no_commit: true }), nothing);
});
