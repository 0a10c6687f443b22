import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { assertAccessible, button, conversation, journeys, type Rig, sees, write } from "../rig";
import { say } from "../rig/model";

const journey = journeys();

async function restartWithNoModel({ server }: Rig, env: Record<string, string> = {}) {
  await server.kill();
  server.env = { DOGGED_MODEL: "", DOGGED_BASE_URL: "", DOGGED_PRICE: "", DOGGED_CONTEXT_WINDOW: "", ...env };
  await server.start();
}

journey("a first run with a subscription and no key", async (rig) => {
  await restartWithNoModel(rig);
  const page = await rig.open();
  await button(page, "Use Claude Code").click();
  await sees(page, "worker/claude");
  await button(page, "Start in this folder").click();
  await write(page, "Hello");
  await sees(conversation(page), "The stand-in is here.");
  await sees(conversation(page), "ls docs");
});

journey("a first run: a model, its key, a folder, and a first answer", async (rig) => {
  const { server, model, open } = rig;
  await restartWithNoModel(rig);
  const dir = server.folder("project/shop");
  const page = await open();
  await page.getByRole("radio", { name: "Other server" }).check();
  await assertAccessible(page);

  await page.getByLabel("Model name").fill("scripted");
  await page.getByLabel("API key").fill("made-up-key");
  await page.getByLabel("Server address").fill(server.url); // which is no model's
  await button(page, "Test and save").click();
  await button(page, "Save anyway").waitFor();
  await assertAccessible(page);
  await page.getByLabel("Server address").fill(model.url);
  await button(page, "Test and save").click();
  await sees(page, "compatible/scripted");

  await button(page, "Browse…").click();
  await button(page, "shop").click();
  await page.getByRole("dialog").getByRole("textbox").press("Enter");
  await sees(page.locator(".chosen-folder > code"), dir);
  await assertAccessible(page);
  await button(page, "Start in this folder").click();
  model.add(say("Ready when you are."));
  await write(page, "Hello");
  await sees(conversation(page), "Ready when you are.");
  const { sessions } = await server.ask<{ sessions: { dir: string }[] }>("/sessions");
  assert.deepEqual(
    sessions.map((s) => s.dir),
    [dir],
  );

  await page.goto(`${server.url}/#/settings`);
  await button(page, "Remove Other server").click();
  await button(page, "Remove").click();
  await sees(page, "No provider has a key yet.");
});

journey(
  "the demo needs no model, on a phone",
  async (rig) => {
    // With the build cache of a scratch home, the check would compile the standard library first.
    const GOCACHE = execFileSync("go", ["env", "GOCACHE"], { encoding: "utf8" }).trim();
    await restartWithNoModel(rig, { GOCACHE, TMPDIR: rig.server.folder("tmp") });
    const page = await rig.open();
    await page.getByLabel("API key").waitFor();
    await assertAccessible(page);
    await button(page, "Try the demo").click();
    await page.getByRole("heading", { name: "Demo (scripted stand-in)" }).waitFor();
    await rig.server.reaches(page.url().split("/").at(-1) ?? "", "idle");
    await sees(page.getByRole("main"), /^Complete$/);
  },
  { viewport: { width: 360, height: 740 } },
);
