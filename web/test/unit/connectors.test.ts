import assert from "node:assert/strict";
import { test } from "node:test";
import { pairsOf, wordsOf } from "../../src/views/connectors/typed";

test("a command is split as a shell would split it", () => {
  assert.deepEqual(wordsOf(String.raw` run 'a b' --x="c \"d\"" e\ f "" $HOME `), [
    "run",
    "a b",
    '--x=c "d"',
    "e f",
    "",
    "$HOME",
  ]);
  assert.throws(() => wordsOf("run 'a b"));
});

test("a value may hold its separator, and a bad line is not repeated", () => {
  assert.deepEqual(pairsOf("A = b=c\r\n\nD=\n", "="), { A: "b=c", D: "" });
  assert.throws(
    () => pairsOf("Bearer key-123", ":"),
    (error: Error) => !error.message.includes("key-123"),
  );
});
