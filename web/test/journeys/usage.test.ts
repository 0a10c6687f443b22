import assert from "node:assert/strict";
import type { api } from "../../src/api/types.gen";
import { assertAccessible, button, conversation, journeys, sees } from "../rig";
import { evict, say, shell } from "../rig/model";

const journey = journeys();

journey("usage shows what a session cost, and why it missed the cache", async ({ server, model, open }) => {
  const page = await open("/usage");
  await sees(page, "No model has been called in these days.");

  const { id } = await server.create("Count the files");
  model.add(shell("ls"), shell("ls -a"), [...evict, ...say("There are none.")]);
  await server.send(id, "How many files are there?");
  await server.reaches(id, "idle");
  const { usd } = await server.ask<api.Session>(`/sessions/${id}`);
  assert.ok(usd > 0);

  await button(page, "7 days").click();
  await sees(page, "3 calls");
  assert.equal(await page.locator(".day-chart").first().locator(".day-bar").count(), 7);
  const rows = page.getByRole("row", { name: /Count the files/ });
  const cost = await rows.first().getByRole("cell").last().innerText();
  assert.ok(Math.abs(Number(cost.slice(1)) - usd) < 0.0001, `${cost} is not ${usd}`);
  // For a screen reader, each chart is a list too.
  assert.match((await page.getByRole("list", { name: "Cost by day" }).textContent()) ?? "", /· \$0\.0\d+/);
  await sees(rows.last(), "Unexplained");
  await assertAccessible(page);
  await page.setViewportSize({ width: 360, height: 740 });
  await page.emulateMedia({ colorScheme: "dark" });
  await assertAccessible(page);

  await rows.first().getByRole("link").click();
  await sees(conversation(page), "There are none.");
});
