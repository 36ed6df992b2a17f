/** Ordinary input must not destroy a person's play, with a mouse or on a phone. */

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import type { Page } from "playwright-core";
import {
  assertAccessible,
  boxOf,
  buttonOf,
  doubleTap,
  holdBack,
  open,
  pick,
  play,
  press,
  pressKeys,
  SIZES,
  sees,
  settled,
  shows,
  solution,
  winLevel,
} from "./browser.ts";

const GONE = { expected: /status of 404/ };

async function hold(page: Page, key: string) {
  for (let repeat = 0; repeat < 5; repeat++) {
    await page.keyboard.down(key);
    await settled(page);
  }
  await page.keyboard.up(key);
  await settled(page);
}

/** All that the page shows of the game. */
async function position(page: Page) {
  await page.locator(".board").waitFor();
  await settled(page);
  const parts = await page.locator(".stage > header, .room, .bolto").all();
  return (await Promise.all(parts.map((part) => part.ariaSnapshot()))).join("\n");
}

/** From here on the server does not know the page's session, as after a night. */
async function expire(page: Page, game: string) {
  const { session } = JSON.parse(await page.evaluate((key) => localStorage[key], `parlor.${game}`));
  const json = { ok: false, error: "there is no such session", code: "unknown_session" };
  await page.route(new RegExp(session), (route) => route.fulfill({ status: 404, json }));
}

/** One of any two opposite slides changes the grid. */
const SLIDES = ["ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown"];

for (const [size, screen] of Object.entries(SIZES)) {
  describe(size, () => {
    test("Space launches, whichever button was used last", async (t) => {
      const page = await open(t, "/play/sp80", screen);
      await press(page, "Restart");
      await pressKeys(page, " ");
      await shows(page, "Launches", "3");
      await press(page, "Hint");
      await pressKeys(page, " ");
      await shows(page, "Launches", "2");
      await pick(page, "Level 2");
      await press(page, "Change the board");
      await shows(page, "Launches", "4");
      await pressKeys(page, " ");
      await shows(page, "Launches", "3");
      await buttonOf(page, "Hint").focus();
      await pressKeys(page, "Enter", "ArrowLeft", " ");
      await shows(page, "Launches", "2");
    });

    test("a held key or a double tap acts once, and the last launch ends the game", async (t) => {
      const page = await open(t, "/play/sp80", screen);
      await shows(page, "Launches", "4");
      await hold(page, " ");
      await shows(page, "Launches", "3");
      await buttonOf(page, "Launch").focus();
      await hold(page, "Enter");
      await shows(page, "Launches", "2");
      await doubleTap(page, "Launch");
      await shows(page, "Launches", "1");

      const actionsLeft = async () => Number.parseInt(await page.locator("dd").first().innerText(), 10);
      const before = await actionsLeft();
      await hold(page, "ArrowLeft");
      await doubleTap(page, "Right");
      assert.equal(await actionsLeft(), before - 3, "an arrow may be tapped quickly");

      await page.keyboard.down(" ");
      await sees(page, "No launches are left.");
      await hold(page, " ");
      await shows(page, "Launches", "0");
      await press(page, "Play again");
      await shows(page, "Launches", "4");
    });

    test("a double tap on a card takes back one move, and no tool shifts", async (t) => {
      const page = await open(t, "/play/color-sort", screen);
      await pick(page, "Level 21");
      await sees(page, "8 colours");
      const toolbar = await boxOf(page.locator(".toolbar"));
      await play(page, ["2-9", "6-10", "2-6"]);
      await sees(page, "Stuck");
      assert.deepEqual(await boxOf(page.locator(".toolbar")), toolbar);
      await doubleTap(page, "Take it back");
      await shows(page, "Moves", "2");
      await doubleTap(page, "Restart");
      await press(page, "Keep playing");
      await shows(page, "Moves", "2");
    });

    test("Bolto's winnings outlast a double tap, the picker and a night", async (t) => {
      const page = await open(t, "/play/fix-bolto", { ...screen, ...GONE });
      await winLevel(page, 1);
      await doubleTap(page, "Next level");
      await sees(page, "Level 2");
      await shows(page, "Coins", "40");
      await press(page, "Extra bolt 20 coins");
      await shows(page, "Coins", "20");
      await play(page, ["0-5"]);
      const reached = await position(page);
      assert.match(reached, /1 of 10 parts/);

      await pick(page, "Level 2");
      await pick(page, "Level 5");
      await sees(page, "You would lose your 1 move and the extra bolt on level 2.");
      await assertAccessible(page);
      await press(page, "Keep playing");
      await pick(page, "Rung 1");
      await sees(page, "Continue at level 2");
      await pick(page, /^Level 1,/);
      await press(page, "Keep playing");
      await pick(page, "Level 2");
      assert.equal(await position(page), reached);

      await expire(page, "fix-bolto");
      await page.goto("/");
      await page.getByText("Continue at level 2").click();
      assert.equal(await position(page), reached);
      await expire(page, "fix-bolto");
      await press(page, /^Undo/);
      assert.equal(await position(page), reached);
      await press(page, /^Undo/);
      await shows(page, "Moves", "0");
    });

    test("a running game of Boole is given up only on purpose", async (t) => {
      const page = await open(t, "/play/boole", { ...screen, ...GONE });
      await pressKeys(page, ...SLIDES, "r");
      await press(page, "Start again");
      await sees(page, /^Swipe.*tile\.$/);
      await pressKeys(page, ...SLIDES);
      const reached = await position(page);
      await pressKeys(page, "r", "ArrowLeft", "Enter");
      await pick(page, /^Crumb/);
      await press(page, "Keep playing");
      await pick(page, /^Nibble/);
      assert.equal(await position(page), reached);
      await expire(page, "boole");
      await page.reload();
      assert.equal(await position(page), reached);
    });

    test("a tab catches up with another, even if it missed the news", async (t) => {
      const page = await open(t, "/play/color-sort", screen);
      await shows(page, "Moves", "0");
      const other = await page.context().newPage();
      await other.goto("/play/color-sort");
      const [first, second, third] = await solution("color-sort", { level: 1 });
      await play(other, [first]);
      await page.bringToFront();
      await shows(page, "Moves", "1");

      await page.addInitScript(() => {
        for (const news of ["storage", "visibilitychange"]) {
          addEventListener(news, (event) => event.stopImmediatePropagation(), { capture: true });
        }
      });
      await page.reload();
      await shows(page, "Moves", "1");
      await play(other, [second]);
      await press(page, "Undo");
      await sees(page, "Here is your game as it stands.");
      await shows(page, "Moves", "2");
      await play(other, [third]);
      await press(page, "Hint");
      await sees(page, /^Hint: /);
      await shows(page, "Moves", "3");

      await pick(other, "Level 4");
      await press(other, "Change the board");
      await sees(other, "Level 4");
      await press(page, "Undo");
      await sees(page, "Level 4");
    });

    test("a slow server is waited for in plain sight, and nothing piles up", async (t) => {
      const page = await open(t, "/play/color-sort", screen);
      const [first, second] = await solution("color-sort", { level: 1 });
      await play(page, [first]);
      await shows(page, "Moves", "1");
      const release = await holdBack(page, /move$/);
      await page.keyboard.type(`${second.replace("-", "")}u`);
      await sees(page, "Waiting for the server…");
      await page.keyboard.type("uu");
      release();
      await settled(page);
      await shows(page, "Moves", "2");
    });

    test("Fix Bolto says that nothing can move while undos are left", async (t) => {
      const page = await open(t, "/play/fix-bolto", screen);
      await pick(page, "Level 7");
      await play(page, "0-6 0-7 5-6 5-7 6-5 0-6 1-0 4-0 6-1 4-6".split(" "));
      await sees(page, "Nothing can move. An extra bolt could help.");
      await press(page, "Take it back");
      await shows(page, "Moves", "9");
    });
  });
}

test("a game that was saved without its moves is recovered from its replay", async (t) => {
  const page = await open(t, "/play/fix-bolto", GONE);
  await winLevel(page, 1);
  await pressKeys(page, "n", "r", "0", "3");
  const reached = await position(page);
  await page.evaluate(() => {
    const { session, setup, records } = JSON.parse(localStorage["parlor.fix-bolto"]);
    localStorage["parlor.fix-bolto"] = JSON.stringify({ session, setup, records });
  });
  await page.reload();
  await sees(page, "attempt=3");
  await expire(page, "fix-bolto");
  await page.reload();
  assert.equal(await position(page), reached);
});

test("a link to another rung asks before it ends the one under way", async (t) => {
  const page = await open(t, "/play/color-sort?rung=3&seed=1");
  await play(page, (await solution("color-sort", { rung: 3, seed: 1 })).slice(0, 1));
  await page.goto("/play/color-sort?rung=4&seed=1");
  await press(page, "Keep playing");
  await shows(page, "Moves", "1");
  await press(page, "New board");
  await press(page, "Change the board");
  await shows(page, "Moves", "0");
});
