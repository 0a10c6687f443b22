import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { api } from "../../src/api/types.gen";
import { assertAccessible, button, conversation, journeys, sees, write } from "../rig";
import { call, card, claim, hang, say, shell } from "../rig/model";
import { until } from "../rig/server";
import { plan } from "../rig/story";

const journey = journeys();

const met = call("findings", { findings: [{ criterion: 1, verdict: "met", evidence: "It is there." }] });

journey("work through a spec, and edit its goal on the way", async ({ server, model, open }) => {
  const userStories = ["a", "b", "c"].map((name, index) => ({
    id: `US-${index + 1}`,
    title: `Write ${name}`,
    checks: [`test -f ${name}.txt`],
    passes: false,
  }));
  const dir = server.folder("project", {
    "prd.json": JSON.stringify({ description: "Three files", branchName: "files", userStories }),
  });
  const git = (...args: string[]) =>
    execFileSync("git", args, { cwd: dir, env: { PATH: process.env.PATH }, encoding: "utf8" }).trim();
  git("init", "-q");
  git("config", "user.name", "Test");
  git("config", "user.email", "test@example.com");
  git("add", ".");
  git("commit", "-qm", "Start");

  const page = await open();
  const [bar, dialog] = [page.getByRole("region", { name: "Goal" }), page.getByRole("dialog")];
  model.add(shell("touch a.txt"), claim("It is written."), call("goal", { action: "block", summary: "No ink" }), hang);
  await page.getByRole("button", { name: /^Set a goal/ }).click();
  await button(dialog, "Spec and rounds").click();
  await dialog.getByLabel("Spec", { exact: true }).fill("missing.json");
  await button(dialog, "Start").click();
  await sees(dialog.getByRole("alert"), "missing.json");
  await dialog.getByLabel("Spec", { exact: true }).fill("prd.json");
  await dialog.getByLabel("Tasks at once").fill("1");
  await assertAccessible(page);
  await button(dialog, "Start").click();

  await sees(bar, "US-3");
  await until(() => model.told.length === 4, "the third task's call");
  await button(bar, "Pause").click();
  await sees(bar, "Paused");
  const commit = git("rev-parse", "HEAD").slice(0, 7);
  for (const text of ["On the branch files", "Done, proven by its checks", commit, "Set aside", "Fresh context"])
    await sees(conversation(page), text);

  await bar.getByRole("button", { name: /Tasks done: 1 of 3/ }).press("Enter");
  const rows = page.getByRole("complementary", { name: "Goal" }).getByRole("list", { name: "Tasks" }).locator("li");
  await sees(rows.nth(0), commit);
  await sees(rows.nth(1), "No ink");
  assert.equal(await rows.nth(2).getAttribute("aria-current"), "step");
  const verdict = page
    .getByRole("complementary", { name: "Goal" })
    .getByRole("button", { name: /^Fitness for a loop/ });
  assert.equal(await verdict.getAttribute("aria-expanded"), "false");
  await assertAccessible(page);
  await page.keyboard.press("Escape");

  await button(bar, "Edit").click();
  assert.equal(await dialog.getByLabel("Spec", { exact: true }).inputValue(), join(dir, "prd.json"));
  await dialog.getByLabel("Objective").fill("Three small files");
  await button(dialog, "Save").click();
  await sees(bar, "Three small files");
  const id = page.url().split("/").at(-1);
  const { goal, written } = await server.ask<api.Session>(`/sessions/${id}`);
  assert.deepEqual(
    [goal?.tasks?.list.map(({ state }) => state), goal?.tasks?.parallel, goal?.tasks?.no_commit, written?.fresh],
    [["done", "aside", "working"], 1, undefined, true],
  );

  await page.goto(`${server.url}/#/s/${id}/report`);
  await page.setViewportSize({ width: 360, height: 740 });
  await page.getByRole("heading", { name: "Tasks" }).waitFor();
  await sees(page.getByRole("list", { name: "Tasks" }), "No ink");
  await assertAccessible(page);
});

journey("decline proposed tasks with a reason, and approve the next", async ({ server, model, open }) => {
  const dir = server.folder("idea", { "idea.md": "I would like a poem about roses, somewhere in this folder." });
  const propose = (title: string) => call("tools", { name: "propose_tasks", arguments: { tasks: [{ title }] } });
  model.add(propose("Write a novel"));
  const { id } = await server.create("Idea", { goal: { spec: "idea.md" } });
  const page = await open(`/s/${id}`);
  const proposal = page.getByRole("article", { name: "Work through this task?" }).last();
  await sees(proposal, "Write a novel");
  await assertAccessible(page);
  model.add(propose("Write the poem"));
  await proposal.getByRole("textbox").fill("Too long");
  await button(proposal, "Decline").click();
  await sees(proposal, "Write the poem");
  assert.match(model.told.at(-1) ?? "", /Too long/);

  model.add(shell("echo roses > poem.txt"), claim("It rhymes."), met, met);
  await button(proposal, "Approve").click();
  await sees(conversation(page), "Done, accepted by the judge");
  await sees(page.getByRole("region", { name: "Goal" }), "Complete");
  assert.match(readFileSync(join(dir, "idea.prd.json"), "utf8"), /Write the poem/);
});

journey("a poor fit is warned of", async ({ server, model, open }) => {
  server.folder("vague", { "go.mod": "module vague\n" });
  model.add(hang);
  const { id } = await server.create("Vague", { goal: { objective: "Make the code prettier" } });
  const page = await open(`/s/${id}`);
  await sees(conversation(page), "may be a poor fit");
  await page
    .getByRole("region", { name: "Goal" })
    .getByRole("button", { name: /^Fitness for a loop/ })
    .click();
  const pane = page.getByRole("complementary", { name: "Goal" });
  await sees(pane, "go test ./...");
  assert.equal(await pane.getByRole("listitem").count(), 5);
  await assertAccessible(page);
  await page.goto(`${server.url}/#/s/${id}/report`);
  await sees(page.getByRole("region", { name: "Report" }), "may be a poor fit");
});

journey("an interview, with its critic, ends in a spec", async ({ server, model, open }) => {
  const dir = server.folder("project", { "import.go": "package importer\n" });
  const page = await open();
  model.add(call("read", { path: "import.go" }), card({ kind: "question", text: "Which?", choices: ["Comma", "Tab"] }));
  await page.getByRole("button", { name: /^Interview me/ }).click();
  await write(page, "Accept CSV");
  await sees(conversation(page), "Which?");
  await button(page, "Interview").waitFor();

  const object = (objection: string) => say(JSON.stringify({ objections: [objection] }));
  model.add(call("plan", plan), object("Quoting is left out."), call("plan", plan), object("It is still left out."));
  await page.getByRole("button", { name: /Comma/ }).click();
  const review = page.getByRole("article", { name: "Plan" });
  await sees(review, "The critic objects: It is still left out.");
  await button(conversation(page), "The critic objects").click();
  await sees(conversation(page), "Quoting is left out.");
  await assertAccessible(page);
  await button(review, "Approve").click();
  await sees(conversation(page), "The plan is saved as");
  await button(page, "Interview").waitFor({ state: "detached" });
  assert.ok(existsSync(join(dir, "specs")));
});
