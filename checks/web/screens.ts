/** On a small screen a game is played without scrolling, and no page is cut off. */

import assert from "node:assert/strict";
import { test } from "node:test";
import type { Page } from "playwright-core";
import { api, open, press, SIZES, sees } from "./browser.ts";

const SCREENS = [
  SIZES.phone.viewport,
  { width: 360, height: 640 },
  { width: 740, height: 340 },
  { width: 1280, height: 560 },
];
const LEVELS = { "fix-bolto": 15, "color-sort": 61, "ball-sort": 1, boole: undefined, sp80: 7 };
const LEAST_NUMBER_PIXELS = 11;

/** The parts that stick out of the window, or of the stage or header that holds them. */
function cutOff(page: Page, parts: string) {
  return page.locator(parts).evaluateAll((all) =>
    all
      .filter((part) => {
        const box = part.getBoundingClientRect();
        const frame = (part.closest(".room, .stage, .masthead") ?? part).getBoundingClientRect();
        const [right, bottom] = [Math.min(innerWidth, frame.right), Math.min(innerHeight, frame.bottom)];
        const isInside = box.left >= frame.left - 1 && box.top >= frame.top - 1;
        return box.width && !(isInside && box.right <= right + 1 && box.bottom <= bottom + 1);
      })
      .map((part) => part.outerHTML.slice(0, 100)),
  );
}

function scrollsSideways(page: Page) {
  return page.evaluate(() => document.documentElement.scrollWidth > innerWidth);
}

for (const viewport of SCREENS) {
  test(`every game fits ${viewport.width} × ${viewport.height}`, async (t) => {
    const page = await open(t, "/", { viewport, hasTouch: true });
    for (const [game, level] of Object.entries(LEVELS)) {
      await page.evaluate(
        ([key, saved]) => localStorage.setItem(key, saved),
        [`parlor.${game}`, JSON.stringify({ setup: { level }, records: {} })],
      );
      await page.goto(`/play/${game}`);
      await press(page, "Hint");
      await sees(page, /^Hint: /);
      const parts = ".masthead a, .stage button, .facts dt, .facts dd, .field, svg.board, .message p";
      assert.deepEqual(await cutOff(page, parts), [], game);
      assert.equal(await scrollsSideways(page), false, game);
      const numbers = await page
        .locator(".number")
        .evaluateAll((all: SVGTextElement[]) =>
          all.map(
            (text) => Number.parseFloat(getComputedStyle(text).fontSize) * (text.getScreenCTM()?.a ?? 0),
          ),
        );
      assert.ok(Math.min(...numbers) >= LEAST_NUMBER_PIXELS, `${game} has numbers of ${numbers[0]} pixels`);
    }
  });
}

test("a board is laid out again when the phone is turned", async (t) => {
  const page = await open(t, "/play/color-sort?level=21", { viewport: SCREENS[2], hasTouch: true });
  await press(page, /^Tube 1,/);
  const layout = () => page.locator(".board").getAttribute("viewBox");
  const sideways = await layout();
  await page.setViewportSize(SIZES.phone.viewport);
  await page.locator(`.board:not([viewBox="${sideways}"]) .selected`).waitFor();
  const turned = await layout();
  await page.reload();
  assert.equal(turned, await layout());
});

test("no other page is cut off at 360 pixels", async (t) => {
  const { replay } = await api("/sp80/new", { level: 7 });
  const page = await open(t, "/", { viewport: SCREENS[1], hasTouch: true });
  for (const address of ["/", "/compare", "/solver", `/watch/${replay}`]) {
    await page.goto(address);
    await page.locator("h1").waitFor();
    assert.deepEqual(await cutOff(page, ".masthead a, .facts dt, .facts dd"), [], address);
    assert.equal(await scrollsSideways(page), false, address);
  }
});
