/** What the browser checks share: a page that must stay free of errors, and the server's API. */

import assert from "node:assert/strict";
import { after, type TestContext } from "node:test";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import axe from "axe-core";
import { type BrowserContextOptions, chromium, type Page } from "playwright-core";

export const BASE = process.env.PARLOR_URL ?? assert.fail("set PARLOR_URL, or run `.ci/run web`");
export const PHONE = { viewport: { width: 390, height: 844 }, hasTouch: true, colorScheme: "dark" } as const;

/** After the pour 1-4 nothing can move. */
export const TRAP = [["red", "blue", "green"], ["blue", "green", "red"], ["green", "blue", "red"], []];

const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? assert.fail("set CHROMIUM, or run `.ci/run web`"),
  args: ["--disable-gpu", "--disable-quic"],
});
after(() => browser.close());

/** The test fails if the page logs an error that is not `expected`, or asks another host for anything. */
export async function open(
  t: TestContext,
  path: string,
  options: BrowserContextOptions & { expected?: RegExp } = {},
) {
  const context = await browser.newContext({
    baseURL: BASE,
    viewport: { width: 1280, height: 800 },
    ...options,
  });
  const page = await context.newPage();
  const errors: string[] = [];
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  page.on("pageerror", (error) => errors.push(String(error.stack)));
  page.on("request", (request) => request.url().startsWith(BASE) || errors.push(`fetched ${request.url()}`));
  t.after(async () => {
    await context.close();
    assert.deepEqual(
      errors.filter((error) => !options.expected?.test(error)),
      [],
    );
  });
  await page.goto(path);
  return page;
}

/** No serious finding by axe, light or dark, and nothing wider than the window. */
export async function assertAccessible(page: Page) {
  await page.locator("h1").waitFor();
  await page.evaluate(axe.source);
  for (const colorScheme of ["light", "dark"] as const) {
    await page.emulateMedia({ colorScheme });
    const { violations } = await page.evaluate<axe.AxeResults>("axe.run({ resultTypes: ['violations'] })");
    const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
    assert.deepEqual(
      serious.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`)),
      [],
    );
  }
  assert.ok(
    await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth),
    "scrolls sideways",
  );
}

export async function sees(page: Pick<Page, "getByText">, text: string | RegExp) {
  await page.getByText(text).filter({ visible: true }).first().waitFor();
}

export async function press(page: Page, name: string | RegExp) {
  await page.getByRole("button", { name, exact: true }).click();
}

export async function transfer(page: Page, move: string) {
  for (const stack of move.split("-")) await press(page, new RegExp(`^(Bolt|Tube) ${stack},`));
}

export async function shows(page: Page, fact: string, value: string) {
  await page.locator(`.facts dt:text-is("${fact}") + dd:text-is("${value}")`).waitFor();
}

export async function api(path: string, body?: object, agent = "check") {
  const request = body && { method: "POST", body: JSON.stringify(body), headers: { "X-Agent-Name": agent } };
  const response = await fetch(BASE + path, request);
  assert.ok(response.ok, `${path}: ${response.status}`);
  return response.json();
}

export async function solution(game: string, setup: object): Promise<string[]> {
  return (await api(`/${game}/solve`, setup)).path;
}

export async function mcpClient(t: TestContext) {
  const client = new Client({ name: "check", version: "1" });
  await client.connect(new StreamableHTTPClientTransport(new URL(`${BASE}/mcp`)));
  t.after(() => client.close());
  return client;
}
