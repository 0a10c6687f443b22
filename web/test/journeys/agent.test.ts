import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "playwright-core";
import type { api } from "../../src/api/types.gen";
import { assertAccessible, button, conversation, journeys, sees, write } from "../rig";
import { furnish } from "../rig/furnish";
import { accessToken, startGuarded } from "../rig/guarded";
import { call, held, say } from "../rig/model";

const journey = journeys();

const field = (page: Page, name: string) => page.getByRole("textbox", { name, exact: true });
const link = (page: Page, name: string | RegExp) => page.getByRole("link", { name }).first();
const further = (name: string, args: object) => call("tools", { name, arguments: args });
const phone = { viewport: { width: 360, height: 740 }, colorScheme: "dark" } as const;

journey(
  "memory is found, edited beside another writer, and restored, on a phone",
  async ({ server, open }) => {
    await furnish(server);
    const facts = () => readFileSync(join(server.root, "data/agents/default/memory/facts.md"), "utf8");
    const page = await open("/memory");
    await link(page, /on-call.md.*Shared/).waitFor();
    await assertAccessible(page);
    await page.getByRole("searchbox", { name: "Search memory" }).fill("da nang");
    await link(page, /Lives in Đà Nẵng/).click();

    await button(page, "Edit").click();
    await field(page, "Text").fill("- Prefers milk.\n- Lives in Đà Nẵng.\n- Writes Go.\n");
    await server.ask("/memory/pages/facts", { text: facts().replace("coffee", "cocoa"), base: 2 }, "PUT");
    await page.reload();
    await button(page, "Save").click();
    await sees(page, "+- Prefers cocoa.");
    assert.match(facts(), /cocoa/);
    await assertAccessible(page);
    await button(page, "Replace with my text").click();
    await page.getByRole("button", { name: /^Version 4/ }).waitFor();
    assert.match(facts(), /milk/);

    await page.getByRole("button", { name: /^Version 1/ }).click();
    await button(page, "Restore version 1").click();
    await page.getByRole("button", { name: /^Version 5/ }).waitFor();
    assert.match(facts(), /tea/);

    await link(page, "All of memory").click();
    await button(page, "New page").click();
    await field(page, "Name").fill("shared/旅行");
    await field(page, "Name").press("Enter");
    await field(page, "Text").fill("Pack light.");
    await button(page, "Save").click();
    await button(page, "Remove shared/旅行.md").click();
    await button(page, "Remove").click();
    await sees(page, "This page is empty.");
  },
  phone,
);

journey("skills are read, written and removed", async ({ server, open }) => {
  await furnish(server);
  const page = await open("/skills");
  await link(page, /fixtures.*warning/).click();
  await sees(page, "scripts/make.sh");
  assert.equal(await button(page, "Edit").count(), 0);
  await link(page, "All skills").click();
  await button(page, "New skill").click();
  await field(page, "Name").fill("tidy");
  await field(page, "Description").fill("Tidy up: use at the end.");
  await field(page, "Instructions").fill("Sweep.");
  await button(page, "Save").click();
  await link(page, /tidy/).waitFor();
  await assertAccessible(page);

  await link(page, /tidy/).click();
  await button(page, "Edit").click();
  const { text, revision } = await server.ask<api.SkillText>("/skills/tidy");
  await field(page, "SKILL.md").fill(`${text}Mop.`);
  await server.ask("/skills/tidy", { text: `${text}Dust.`, revision }, "PUT");
  await button(page, "Save").click();
  await sees(page, "Dust.");
  await assertAccessible(page);
  await button(page, "Replace with my text").click();
  await sees(page.locator(".markdown"), "Mop.");
  await button(page, "Remove tidy").click();
  await button(page, "Remove").click();
  await link(page, /release/).waitFor();
  assert.equal(await link(page, /tidy/).count(), 0);
});

journey("a folder is trusted as it was shown, and a connector is signed in to", async ({ server, open }) => {
  await furnish(server);
  const page = await open("/connectors");
  const row = (name: string) => page.getByRole("listitem", { name });
  await sees(row("notes").getByRole("alert"), "no-such-program");
  await sees(row("tracker"), "Not trusted");
  await button(page, "Review and trust").click();
  const dialog = page.getByRole("dialog");
  await sees(dialog, "node tools/tracker.js");
  await assertAccessible(page);
  assert.doesNotMatch(await page.content(), /written-in-the-file/);
  server.folder("project/.dogged", { "config.toml": 'setup = ["make other"]\n' });
  await button(page, "Trust").click();
  await sees(dialog, "make other");
  await sees(dialog.getByRole("alert"), "has changed");
  await button(page, "Trust").click();
  await sees(row("tracker"), "Not tried yet");

  await button(page, "Add a connector").click();
  await field(page, "Name").fill("issues");
  await field(page, "Address").fill(await startGuarded());
  await button(page, "Add").click();
  await button(row("issues"), "Test").click();
  for (const elsewhere of [false, true]) {
    await sees(row("issues"), "Needs sign-in");
    await button(row("issues"), "Sign in").click();
    const href = (await link(page, "Continue at").getAttribute("href")) ?? "";
    const visit = await fetch(href, { redirect: elsewhere ? "manual" : "follow" });
    if (elsewhere) {
      await field(page, "Address at which the sign-in ended").fill(visit.headers.get("location") ?? "");
      await button(page, "Finish").click();
    }
    await button(row("issues"), "1 tool").click();
    await sees(row("issues"), "Finds an issue.");
    assert.ok(!JSON.stringify(await server.ask("/connectors")).includes(accessToken));
    await button(row("issues"), "Sign out").click();
    await sees(row("issues"), "Not tried yet");
    await button(row("issues"), "Test").click();
  }
  await button(page, "Remove issues").click();
  await button(page, "Remove").click();
  await row("issues").waitFor({ state: "detached" });
});

journey("a sub-agent is watched, and a skill is approved", async ({ server, model, open }) => {
  const child = held();
  const skill = { name: "count", description: "Count callers.", instructions: "Search, <b>then</b> count." };
  model.add(
    further("delegate", { tasks: ["Find the callers."] }),
    child.reply,
    further("save_skill", skill),
    say("Done."),
  );
  const page = await open(`/s/${(await server.create("Callers")).id}`);
  await write(page, "Who calls it?");
  await sees(conversation(page), "Waiting for the sub-agents");
  await page.getByRole("button", { name: /Sub-agent.*Find the callers/ }).click();
  const pane = page.getByRole("complementary", { name: "Sub-agent" });
  await sees(pane, "Find the callers.");
  child.release(say("There are two."));
  await sees(pane, "There are two.");
  await sees(conversation(page), "There are two.");
  assert.equal(await page.getByText("Waiting for the sub-agents").count(), 0);

  await sees(page.getByRole("article", { name: "Save this skill?" }), skill.instructions);
  await sees(conversation(page), "Done.");
  await assertAccessible(page);
  model.add(say("Noted."));
  await button(page, "Approve").click();
  await sees(conversation(page), "Learned a skill");
});
