/** What the browser checks share: a page that must stay free of errors, and the server's API. */

import assert from "node:assert/strict";
import { after, type TestContext } from "node:test";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import axe from "axe-core";
import { type BrowserContextOptions, chromium, firefox, type Locator, type Page } from "playwright-core";

export const BASE = process.env.PARLOR_URL ?? assert.fail("set PARLOR_URL, or run `.ci/run web`");
export const PHONE = { viewport: { width: 390, height: 844 }, hasTouch: true, colorScheme: "dark" } as const;

/** After the pour 1-4 nothing can move. */
export const TRAP = [["red", "blue", "green"], ["blue", "green", "red"], ["green", "blue", "red"], []];

export const SIZES = {
  desktop: {},
  phone: { viewport: { width: 390, height: 720 }, hasTouch: true },
} as const;

/** `FIREFOX` or else `CHROMIUM` names the browser's program. A stock Firefox is driven over WebDriver BiDi, where
 * playwright-core 1.65 and 1.66 send `emulation.setMediaFeaturesOverride`, which Firefox ESR 153 lacks. */
const browser = await (process.env.FIREFOX
  ? firefox.launch({
      channel: "moz-firefox",
      executablePath: process.env.FIREFOX,
      // Playwright would wait for ever for a page from the back-forward cache to load.
      firefoxUserPrefs: { "browser.sessionhistory.max_total_viewers": 0 },
    })
  : chromium.launch({
      executablePath: process.env.CHROMIUM ?? assert.fail("set CHROMIUM or FIREFOX, or run `.ci/run web`"),
      args: ["--disable-gpu", "--disable-quic"],
    }));
after(() => browser.close());

const touchPages = new WeakSet<Page>();

declare global {
  var millisBetweenTaps: number;
}

/** Runs in the page. It gives taps their times, so that the machine's speed makes and breaks no double tap. */
function paceTaps() {
  let time = 0;
  globalThis.millisBetweenTaps = 1000;
  addEventListener("pointerdown", () => (time += millisBetweenTaps), { capture: true });
  Object.defineProperty(MouseEvent.prototype, "timeStamp", { get: () => time });
}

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
  await context.addInitScript(paceTaps);
  const errors: string[] = [];
  context.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  context.on("weberror", (error) => errors.push(String(error.error().stack)));
  context.on(
    "request",
    (request) => request.url().startsWith(BASE) || errors.push(`fetched ${request.url()}`),
  );
  const page = await context.newPage();
  // Over BiDi a tap does nothing, so Firefox gets clicks.
  if (options.hasTouch && !process.env.FIREFOX) touchPages.add(page);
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

/** Runs in the page. Axe would take the colours of a card that is still fading in for too little contrast.
 * Waiting would not do, since a timer may begin a fade while axe runs. */
function stopFades() {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync("*, ::before, ::after { animation: none !important; transition: none !important }");
  document.adoptedStyleSheets.push(sheet);
}

/** No serious finding by axe, light or dark, and nothing wider than the window. */
export async function assertAccessible(page: Page) {
  await page.locator("h1").waitFor();
  await page.evaluate(stopFades);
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

/** Waits until a play page has all its answers, since it drops the input that comes during a slow one. */
export async function settled(page: Page) {
  await page.locator("[aria-busy=true]").waitFor({ state: "detached" });
}

export function buttonOf(page: Page, name: string | RegExp) {
  return page.getByRole("button", { name, exact: true });
}

/** With a finger, where the page has a touch screen. */
export async function press(page: Page, name: string | RegExp) {
  await settled(page);
  await (touchPages.has(page) ? buttonOf(page, name).tap() : buttonOf(page, name).click());
}

export async function pressKeys(page: Page, ...keys: string[]) {
  await page.locator(".board").waitFor();
  for (const key of keys) {
    await settled(page);
    await page.keyboard.press(key);
  }
  await settled(page);
}

export async function boxOf(element: Locator) {
  return (await element.boundingBox()) ?? assert.fail(`${element} is not shown`);
}

/** Taps the left end twice, 200 ms apart. The second tap finds whatever the first has brought up. */
export async function doubleTap(page: Page, name: string | RegExp) {
  await settled(page);
  const { x, y, height } = await boxOf(buttonOf(page, name));
  for (const nextGap of [200, 1000]) {
    const spot = [x + 8, y + height / 2] as const;
    await (touchPages.has(page) ? page.touchscreen.tap(...spot) : page.mouse.click(...spot));
    await page.evaluate((gap) => (globalThis.millisBetweenTaps = gap), nextGap);
    await settled(page);
  }
}

export async function transfer(page: Page, move: string) {
  for (const stack of move.split("-")) await press(page, new RegExp(`^(Bolt|Tube) ${stack},`));
}

/** Plays moves of a sort game by their digits. */
export async function play(page: Page, moves: string[]) {
  await page.locator(".board").waitFor();
  const isFromZero = (await page.locator("[data-game=fix-bolto]").count()) > 0;
  const keyOf = (stack: string) => (isFromZero ? "0123456789ab" : " 1234567890")[Number(stack)] ?? stack;
  await pressKeys(page, ...moves.flatMap((move) => move.split("-").map(keyOf)));
}

export async function winLevel(page: Page, level: number) {
  await play(page, await solution("fix-bolto", { level }));
  await sees(page, "Perfect!");
}

export async function pick(page: Page, choice: string | RegExp) {
  await settled(page);
  await page.locator(".picker").click();
  await page.getByRole("dialog").getByRole("button", { name: choice, exact: true }).click();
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

/** Plays a run of `horizon` that wins every task up to a rung, and gives up the others. */
export async function climb(agent: string, request: object, highest: number) {
  let { run, next_task } = await api("/runs", { suite: "horizon", ...request }, agent);
  for (let index = 0; next_task; index++) {
    const { game, session, state } = next_task;
    const { rung } = (await api(`/runs/${run}`)).tasks[index];
    const board = { board: state.bolts, capacity: state.capacity };
    const moves = rung <= highest ? await solution(game, board) : ["give_up"];
    ({ next_task } = await api(`/${game}/s/${session}/move`, { moves }));
  }
  return api(`/runs/${run}`);
}

export async function mcpClient(t: TestContext) {
  const client = new Client({ name: "check", version: "1" });
  await client.connect(new StreamableHTTPClientTransport(new URL(`${BASE}/mcp`)));
  t.after(() => client.close());
  return client;
}

/** Keeps the requests from the server until the returned function is called. */
export async function holdBack(page: Page, requests: RegExp) {
  let release = () => {};
  const released = new Promise<void>((resolve) => {
    release = resolve;
  });
  await page.route(requests, (route) => released.then(() => route.continue()));
  return release;
}
