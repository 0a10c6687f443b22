import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import axe from "axe-core";
import { type Browser, type BrowserContextOptions, chromium as driver, type Page } from "playwright-core";
import type { api } from "../../src/api/types.gen";
import { startModel } from "./model";
import { chromium } from "./programs";
import { lanName, Server } from "./server";

/** The browser can resolve no other name, so it reaches nothing but the servers that the tests start on loopback. */
export const launch = () =>
  driver.launch({
    executablePath: chromium(),
    args: ["--no-proxy-server", `--host-resolver-rules=MAP ${lanName} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1`],
  });

/** Starts a model, a server, and a browser profile that has not signed in. */
export async function startRig(browser: Browser, options: BrowserContextOptions = {}) {
  const model = await startModel();
  const server = new Server(model.url);
  const context = await browser.newContext({
    locale: "en-US",
    viewport: { width: 1280, height: 800 },
    reducedMotion: "reduce",
    ...options,
  });
  context.setDefaultTimeout(60_000);

  /** What no journey may cause: an uncaught error, a breach of the policy, a dialog, or a request elsewhere. */
  const faults: string[] = [];
  context.on("weberror", (fault) => faults.push(String(fault.error().stack)));
  context.on("console", (message) => /Content Security Policy/.test(message.text()) && faults.push(message.text()));
  context.on("dialog", (dialog) => faults.push(`a dialog: ${dialog.message()}`) && dialog.dismiss());
  context.on(
    "request",
    (request) => [server.url, server.lanUrl].includes(new URL(request.url()).origin) || faults.push(request.url()),
  );

  async function stop() {
    await context.close();
    await server.stop();
    return [...faults, await model.stop()].filter(Boolean);
  }

  let signedIn = false;
  /** Opens a tab at a path. The first signs in by a link. */
  async function open(path = "/"): Promise<Page> {
    const page = await context.newPage();
    if (!signedIn) {
      await page.goto(`${server.url}/#code=${(await server.ask<api.Link>("/links", {})).code}`);
      await page.locator(".app").waitFor();
      signedIn = true;
    }
    await page.goto(`${server.url}/#${path}`);
    return page;
  }

  await server.start().catch(async (error) => {
    await stop();
    throw error;
  });
  return { model, server, context, open, stop };
}

export type Rig = Awaited<ReturnType<typeof startRig>>;

/** Gives a file of tests its browser, and a way to declare a test with a rig of its own. */
export function journeys() {
  let browser: Browser;
  before(async () => {
    browser = await launch();
  });
  after(() => browser.close());
  return (name: string, walk: (rig: Rig) => Promise<void>, options?: BrowserContextOptions) =>
    test(name, async (t) => {
      const rig = await startRig(browser, options);
      try {
        await walk(rig);
      } catch (error) {
        const shown = await rig.context.pages().at(-1)?.locator("body").innerText().catch(String);
        t.diagnostic(JSON.stringify(shown?.slice(-2000) ?? "no page"));
        t.diagnostic((await rig.stop()).join("\n"));
        throw error;
      }
      assert.deepEqual(await rig.stop(), []);
    });
}

export const button = (within: Pick<Page, "getByRole">, name: string) =>
  within.getByRole("button", { name, exact: true });

export const composer = (page: Page) => page.getByRole("textbox", { name: "Message", exact: true });

export const conversation = (page: Page) => page.getByRole("region", { name: "Conversation" });

export const sees = (within: Pick<Page, "getByText">, text: string | RegExp) =>
  within.getByText(text).first().waitFor();

export async function write(page: Page, text: string, key = "Enter"): Promise<void> {
  await composer(page).fill(text);
  await composer(page).press(key);
}

/** Fails on what axe finds serious or critical, and if the page is wider than its window. */
export async function assertAccessible(page: Page): Promise<void> {
  if (await page.evaluate("!window.axe")) await page.evaluate(axe.source);
  const { violations } = await page.evaluate<axe.AxeResults>(
    "axe.run({ resultTypes: ['violations'], preload: false })",
  );
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  assert.deepEqual(
    serious.flatMap(({ id, nodes }) => nodes.map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`)),
    [],
  );
  const overflowing = await page.$$eval("html, .scroller, dialog", (all) =>
    all.filter((e) => e.scrollWidth > e.clientWidth).map((e) => e.outerHTML.slice(0, 80)),
  );
  assert.deepEqual(overflowing, []);
}
