import type { Rig } from ".";
import { call, card, claim, hang, say, shell } from "./model";

export const plan = {
  title: "Accept CSV in the importer",
  summary: "The importer reads only JSON. A CSV reader behind the same `Source` interface keeps every caller as it is.",
  objective: "The importer accepts CSV files, and reports bad rows by line.",
  constraints: ["Add no dependency"],
  steps: [
    "Detect the format from the first bytes in `Open`.",
    "Add `csvSource`, which reads rows as records.",
    "Report a bad row with its line, and go on.",
  ],
  checks: ["test -f csv.go"],
};

const tests = `n=0; for f in tip split refund; do grep -q "def $f" bill.py && n=$((n+1)) || echo "FAIL test_$f"; done
echo "$n of 3 passed"; test $n = 3`;

const write = (name: string, body: string) =>
  call("edit", { path: "bill.py", old: "# end\n", new: `def ${name}:\n    ${body}\n\n\n# end\n` });

/** Fills a server with sessions in several states, by real work with the scripted model. */
export async function tellStory({ server, model }: Rig) {
  const dir = server.folder("billing", {
    "bill.py": '"""Bills, in cents."""\n\n\n# end\n',
    "test.sh": tests,
    "lint.sh": "grep -q def bill.py",
    "coverage.sh": 'echo "coverage $((38 + 14 * $(grep -c def bill.py)))"',
  });
  const goal = { checks: ["sh test.sh", "sh lint.sh"], metric: { command: "sh coverage.sh", target: ">=75" } };
  model.add(
    [...say("Three tests fail. I will start with the tip."), ...call("read", { path: "bill.py" })],
    write("tip(cents, percent)", "return (cents * percent + 50) // 100"),
    say("Tips now round to the nearest cent."),
    write("split(cents, people)", "return [cents // people + (i < cents % people) for i in range(people)]"),
    claim("Splitting hands out the odd cents."),
    [
      ...say("I claimed too early: refunds are still missing."),
      ...write("refund(cents, fee)", "return max(0, cents - fee)"),
    ],
    shell("sh test.sh"),
    claim("Tips round to the nearest cent, a split hands out the odd cents, and a refund never goes below zero."),
    call("findings", {
      findings: [1, 2].map((criterion) => ({
        criterion,
        verdict: "met",
        evidence: "`bill.py` defines all three, and imports nothing.",
      })),
    }),
  );
  const done = await server.create("Make the billing tests pass", {
    dir,
    goal: {
      objective: "Make the billing tests pass, with coverage of 75% or more.",
      constraints: ["Add no dependency"],
      ...goal,
    },
  });
  await server.reaches(done.id, "idle");

  const start = async (title: string, folder: string, text: string, status: Parameters<typeof server.reaches>[1]) => {
    const { id } = await server.create(title, {
      dir: server.folder(folder, { "import.go": "package importer\n\nfunc Open() {}\n" }),
    });
    await server.send(id, text);
    await server.reaches(id, status);
    return id;
  };
  model.add(
    card({
      kind: "draft",
      text: "Here is a note for the release.",
      draft: "Version 2.4 is out.\n\nThe importer is twice as fast, and names the line of each bad row.",
    }),
  );
  const asking = await start("Announce the release", "website", "Draft a short release note.", "needs you");
  model.add(
    [
      ...say("I will see how files are opened today."),
      ...call("search", { pattern: "func Open" }),
      ...call("read", { path: "import.go" }),
    ],
    call("plan", plan),
  );
  const planning = await start(
    "Accept CSV in the importer",
    "importer",
    "/plan Let the importer accept CSV as well as JSON",
    "plan awaiting review",
  );
  model.add(call("tools", { name: "sleep", arguments: { for: "3h" } }));
  await start("Watch the nightly build", "ci", "Look at the build again in three hours.", "waiting");
  model.add(
    [...say("I will run the suite first."), ...shell("sh -c 'echo \"FAIL TestRetry: timed out after 2s\"; exit 1'")],
    [...say("The retry test races with its own timer, so"), ...hang],
  );
  const working = await start(
    "Fix the flaky retry test",
    "gateway",
    "/goal Fix the flaky retry test --check 'test -f fixed' --check 'test -f import.go'",
    "working",
  );
  return { done: done.id, asking, planning, working };
}
