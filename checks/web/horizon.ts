/** A person reads horizons, and plays the rungs. */

import assert from "node:assert/strict";
import { test } from "node:test";
import type { Page } from "playwright-core";
import {
  api,
  assertAccessible,
  climb,
  holdBack,
  open,
  PHONE,
  press,
  sees,
  shows,
  solution,
  transfer,
} from "./browser.ts";

const TASKS = 32;

async function stacksOf(page: Page) {
  await page.locator(".stack").first().waitFor();
  return page.locator(".stack").evaluateAll((stacks) => stacks.map((stack) => stack.ariaLabel));
}

test("the home page gives the prompt, and the baselines on the scale", async (t) => {
  const page = await open(t, "/", PHONE);
  await sees(page, "Run the Parlor horizon benchmark");
  await page.getByRole("row", { name: /optimal.*at least 20/ }).waitFor();
  await assertAccessible(page);
  await page.getByRole("link", { name: "Rung 3", exact: true }).click();
  await page.locator(".picker", { hasText: "Rung 3" }).waitFor();
  assert.match(page.url(), /rung=3&seed=\d+$/);
});

test("horizons are ranked apart by tools, and lead to a run's staircase and replays", async (t) => {
  const { horizon, tasks, by_rung } = await climb("climber", { tools: "none" }, 5);
  await climb("quitter", { tools: "code" }, 0);
  const page = await open(t, "/compare");
  const first = page.getByRole("navigation", { name: "Suites" }).getByRole("link").first();
  assert.deepEqual([await first.innerText(), await first.getAttribute("aria-current")], ["Horizon", "page"]);
  const line = (table: RegExp, agent: string) =>
    page.getByRole("table", { name: table }).getByRole("row", { name: agent }).innerText();
  assert.match(await line(/^No tools/, "climber"), new RegExp(`^1.*no tools.*${horizon.toFixed(1)}`, "s"));
  assert.match(await line(/^With code/, "quitter"), /^1.*with code.*below 1/s);
  await assertAccessible(page);

  await page.getByRole("link", { name: "climber" }).click();
  const curve = page.getByRole("img", { name: `Horizon ${horizon.toFixed(1)}` });
  await curve.getByText("search:512").waitFor();
  assert.equal(await curve.locator(".tally").count(), by_rung.length);
  const staircase = page.getByRole("group", { name: "The rung of each task" });
  await staircase.getByText("search:512").waitFor();
  const wins = tasks.filter(({ outcome }: { outcome: string }) => outcome === "won").length;
  const counts = [".win", ".loss", ".wave"].map((kind) => staircase.locator(kind).count());
  assert.deepEqual(await Promise.all(counts), [wins, TASKS - wins, TASKS / 4]);
  await assertAccessible(page);
  await page.setViewportSize(PHONE.viewport);
  await page.getByText("Each task and its replay").click();
  await assertAccessible(page);
  await staircase.getByRole("link", { name: "Task 2, rung 5: won" }).click();
  await sees(page, `Task 2 of ${TASKS}`);
  assert.ok(page.url().endsWith(tasks[1].replay));
});

test("a task that was never dealt is drawn, and links to nothing", async (t) => {
  await climb("leaver", {}, 0);
  const page = await open(t, "/");
  // A real run would take hours to expire.
  await page.route(/\/agents\?/, async (route) => {
    const json = await (await route.fetch()).json();
    for (const task of json.runs[0].tasks.slice(4)) Object.assign(task, { outcome: "expired", replay: "" });
    await route.fulfill({ json });
  });
  await page.goto("/compare?agent=leaver");
  await sees(page, "Never dealt, so a loss");
  await sees(page, "Tools undeclared");
  assert.equal(await page.locator(".staircase .undealt").count(), TASKS - 4);
  assert.equal(await page.locator(".run a").count(), 2 * 4);
});

for (const game of ["fix-bolto", "color-sort"]) {
  test(`a rung of ${game} is linked to, resumed, won and climbed from`, async (t) => {
    const page = await open(t, `/play/${game}`);
    await transfer(page, (await solution(game, { level: 1 }))[0]);
    await shows(page, "Moves", "1");

    await page.goto(`/play/${game}?rung=4&seed=7`);
    await sees(page, `/play/${game}?rung=4&seed=7`);
    const [first, ...rest] = await solution(game, { rung: 4, seed: 7 });
    await transfer(page, first);
    await shows(page, "Moves", "1");
    await page.reload();
    for (const move of rest) await transfer(page, move);
    await sees(page, "Perfect!");
    const release = await holdBack(page, /move$/);
    await press(page, "Next rung");
    await sees(page, "Dealing rung 5…");
    release();
    await page.waitForURL(/rung=5&seed=7$/);
    assert.deepEqual(await stacksOf(await open(t, page.url())), await stacksOf(page));
    await press(page, /^Rung 5/);
    await page.getByRole("button", { name: `Rung 4, won in ${rest.length + 1} moves` }).waitFor();
    await assertAccessible(page);

    await page.goto(`/play/${game}`);
    await sees(page, "Level 1");
    await shows(page, "Moves", "1");
  });
}

test("a slow deal says so, and takes no moves meanwhile", async (t) => {
  const page = await open(t, "/");
  let release = await holdBack(page, /new$/);
  await page.goto("/play/fix-bolto?rung=6&seed=1000000");
  await sees(page, "Dealing rung 6…");
  release();
  const before = await stacksOf(page);

  release = await holdBack(page, /new$/);
  await press(page, "New board");
  await sees(page, "Dealing rung 6…");
  await page.keyboard.press("0");
  release();
  await page.waitForURL(/rung=6&seed=\d{1,6}$/);
  assert.notDeepEqual(await stacksOf(page), before);
  assert.equal(await page.locator(".selected").count(), 0);
});

test("a rung that does not exist is refused in words", async (t) => {
  const page = await open(t, "/play/fix-bolto?rung=99", { expected: /status of 400/ });
  await sees(page, "That link does not work");
  await sees(page, /20/);
});

test("the largest board fits a phone, and each colour has its own symbol", async (t) => {
  const colours = `red blue yellow green purple orange pink cyan brown
    gray lime navy teal maroon olive white black gold`.split(/\s+/);
  const full = colours.map((colour, index) => [...Array(7).fill(colour), colours.at(index - 1)]);
  const { session } = await api("/color-sort/new", { board: [...full, [], []] });
  const page = await open(t, `/?game=${session}`, PHONE);
  await transfer(page, "18-20");
  await shows(page, "Moves", "1");
  const symbols = await page
    .locator(".symbol")
    .evaluateAll((all) =>
      all.map((symbol) => `${symbol.getAttribute("d")} ${symbol.hasAttribute("stroke")}`),
    );
  assert.equal(new Set(symbols).size, colours.length);
  const tube = (await page.locator(".halo").first().boundingBox()) ?? assert.fail("no tube");
  assert.ok(tube.width >= 30, `a tube is ${tube.width} pixels wide`);
  const board = (await page.locator(".board").boundingBox()) ?? assert.fail("no board");
  assert.ok(board.y + board.height <= PHONE.viewport.height, "the board needs scrolling");
  await assertAccessible(page);
});
