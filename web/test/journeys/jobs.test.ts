import assert from "node:assert/strict";
import { createHmac } from "node:crypto";
import type { Page } from "playwright-core";
import type { api } from "../../src/api/types.gen";
import { assertAccessible, button, composer, conversation, journeys, sees, write } from "../rig";
import { call, say } from "../rig/model";
import { until } from "../rig/server";

const journey = journeys();

const field = (page: Page, name: string) => page.getByRole("textbox", { name, exact: true });
const row = (page: Page, name: string) => page.getByRole("main").getByRole("listitem", { name, exact: true });

journey(
  "jobs are made, run, read, paused and removed, on a phone",
  async ({ server, model, open }) => {
    const page = await open("/schedules");
    await button(page, "Add a job").click();
    await field(page, "Name").fill("site");
    await field(page, "Task").fill("Find out why the site is down.");
    await field(page, "Cron expression").fill("0 9 1 1");
    await field(page, "Only if this command succeeds").fill("test -f down || { test -f broken && exit 7; }");
    await field(page, "Limit of a run, in USD").fill("0.5");
    await button(page, "Add").click();
    await page
      .getByRole("alert")
      .getByText(/weekday/)
      .waitFor();
    await assertAccessible(page);
    await field(page, "Cron expression").fill("0 9 1 1 *");
    await field(page, "Cron expression").press("Enter");
    await sees(row(page, "site"), "Cron 0 9 1 1 *, in Europe/Paris");
    await sees(row(page, "site"), /Next: .*9:00.AM/);
    await sees(row(page, "site"), "at most $0.50 a run");

    const job = async () => (await server.ask<{ sessions: api.Session[] }>("/sessions?jobs=true")).sessions[0]?.job;
    async function run() {
      const before = (await job())?.last_run;
      await button(page, "Run now").click();
      await until(async () => (await job())?.last_run !== before, "the run's end");
    }
    await run();
    await run();
    server.folder("project", { broken: "" });
    await run();
    await sees(row(page, "site"), "Failing");
    server.folder("project", { down: "" });
    model.add(say("The certificate has expired."));
    await run();
    await sees(row(page, "site"), "The certificate has expired.");
    await assertAccessible(page);

    await row(page, "site").getByRole("link").click();
    await sees(conversation(page), "2 runs skipped by its command");
    await sees(conversation(page), /The run failed: .*7/);
    await sees(conversation(page), "Closing note");
    assert.equal(await conversation(page).getByText("The certificate has expired.").count(), 1);
    assert.equal(await conversation(page).getByText("Run: the owner asked for a run").count(), 2);
    await button(page, "Pause").click();
    await sees(conversation(page), "The job was paused");
    await assertAccessible(page);
    await composer(page).fill("/");
    await page.getByRole("option", { name: /^\/help/ }).waitFor();
    assert.equal(await page.getByRole("option", { name: /^\/goal/ }).count(), 0);

    await page.goBack();
    await button(page, "Resume").click();
    await sees(row(page, "site"), "Waiting");
    await button(page, "Remove site").click();
    await button(page, "Remove").click();
    await sees(page, "There are no jobs.");

    await button(page, "Add a job").click();
    await field(page, "Name").fill("ci");
    await page.getByRole("combobox", { name: "Runs" }).selectOption("webhook");
    await button(page, "Add").click();
    const shown = (name: string) => page.getByRole("dialog").getByRole("group", { name }).locator("code").innerText();
    const [address, secret] = [await shown("Address"), await shown("Secret")];
    await assertAccessible(page);
    await button(page, "Close").click();

    const chat = await server.create("Release");
    const further = (name: string, args: object) => call("tools", { name, arguments: args });
    model.add(further("sleep", { webhook: "ci" }));
    await page.goto(`${server.url}/#/s/${chat.id}`);
    await write(page, "Wait for CI, then check the mirror each day.");
    await sees(conversation(page), "Asleep until the webhook ci comes");
    model.add(further("schedule", { name: "mirror", task: "Check the mirror.", every: "1d" }), say("Asked."));
    const body = '{"conclusion":"success"}';
    const signature = `sha256=${createHmac("sha256", secret).update(body).digest("hex")}`;
    const delivered = await fetch(address, { method: "POST", headers: { "X-Hub-Signature-256": signature }, body });
    assert.equal(delivered.status, 204);
    await sees(conversation(page), "Set up this job?");
    await sees(conversation(page), "Every 1d");
    await server.reaches(chat.id, "needs you");
    model.add(say("It is set up."));
    await button(page, "Approve").click();
    await sees(conversation(page), "Set up a job: mirror");
    await page.goto(`${server.url}/#/schedules`);
    await sees(row(page, "mirror"), "Every 1d");
  },
  { viewport: { width: 360, height: 740 }, colorScheme: "dark", timezoneId: "Europe/Paris" },
);
