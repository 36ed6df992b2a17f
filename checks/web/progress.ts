/** What a person has won, or typed, stays theirs wherever they go next. */

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import type { Page } from "playwright-core";
import {
  api,
  assertAccessible,
  buttonOf,
  doubleTap,
  open,
  pick,
  play,
  press,
  SIZES,
  sees,
  shows,
  solution,
  winLevel,
} from "./browser.ts";

const BOLT = "Extra bolt 20 coins";

async function isAt(page: Page, board: string) {
  await page.locator(".picker b").getByText(board, { exact: true }).waitFor();
}

for (const [size, screen] of Object.entries(SIZES)) {
  describe(size, () => {
    test("winnings outlast a jump and a rung, and a level pays once", async (t) => {
      const page = await open(t, "/play/fix-bolto", screen);
      await winLevel(page, 1);
      await pick(page, "Level 3");
      await isAt(page, "Level 3");
      await shows(page, "Coins", "40");
      await winLevel(page, 3);
      await pick(page, /^Level 1,/);
      await isAt(page, "Level 1");
      await winLevel(page, 1);
      assert.doesNotMatch(await page.locator(".message").innerText(), /coins/);

      await pick(page, "Rung 1");
      await isAt(page, "Rung 1");
      assert.equal(await page.locator(".bolto").count(), 0);
      await assertAccessible(page);
      await press(page, "Continue at level 2");
      await isAt(page, "Level 2");
      await page.reload();
      await shows(page, "Coins", "60");
      await sees(page, "2 of 10 parts");
      await sees(page, "700 points");
    });

    test("the player's coins buy a bolt, in whichever session they were won", async (t) => {
      const page = await open(t, "/play/fix-bolto", screen);
      await winLevel(page, 1);
      await pick(page, "Level 5");
      for (const left of ["20", "0"]) {
        await press(page, BOLT);
        await shows(page, "Coins", left);
        await press(page, "Restart");
        await press(page, "Start again");
        await buttonOf(page, /^Bolt 7,/).waitFor({ state: "detached" });
      }
      await pick(page, "Level 6");
      await isAt(page, "Level 6");
      await shows(page, "Coins", "0");
      assert.ok(await buttonOf(page, BOLT).isDisabled());
    });

    test("the next level stays open after a restart", async (t) => {
      const page = await open(t, "/play/fix-bolto?level=3", screen);
      await winLevel(page, 3);
      await press(page, "Restart");
      await shows(page, "Moves", "0");
      await page.goto("/");
      await sees(page, "Continue at level 4");
      await page.goto("/play/fix-bolto");
      await press(page, "Next level");
      await isAt(page, "Level 4");
      await sees(page, "1 of 10 parts");
    });

    test("a double tap spends one rationed undo", async (t) => {
      const page = await open(t, "/play/fix-bolto?level=4", screen);
      await play(page, (await solution("fix-bolto", { level: 4 })).slice(0, 2));
      await doubleTap(page, /^Undo/);
      await shows(page, "Moves", "1");
      assert.equal(await buttonOf(page, /^Undo/).getAttribute("data-count"), "2");
    });

    test("the playground keeps its query and its game, and opens that game", async (t) => {
      const page = await open(t, "/playground", screen);
      await page.getByLabel("Variables").fill('{"levelId": 2}');
      await press(page, "Run");
      await page.getByRole("link", { name: "Open this game" }).waitFor();
      await page.getByLabel("Query").fill("{ mine }");
      await page.reload();
      assert.equal(await page.getByLabel("Query").inputValue(), "{ mine }");
      await press(page, "Show");
      assert.match(await page.getByLabel("Variables").inputValue(), /"gameId": "[\w-]+"/);
      await page.getByRole("link", { name: "Open this game" }).click();
      await isAt(page, "Level 2");
    });

    test("a follower of a run sees each verdict, and still follows after a reload", async (t) => {
      const { tasks } = await api("/runs", { suite: "smoke" });
      const first = `/${tasks[0].game}/s/${tasks[0].session}`;
      const page = await open(t, `/watch/${(await api(first)).replay}`, screen);
      await page.getByLabel("Follow the run").check();
      await page.reload();
      assert.ok(await page.getByLabel("Follow the run").isChecked());
      await page.evaluate(() => {
        const noteVerdict = () => {
          if (document.querySelector(".ending")) sessionStorage.verdict ??= Date.now();
        };
        new MutationObserver(noteVerdict).observe(document.body, { childList: true, subtree: true });
      });
      await api(`${first}/move`, { move: "give_up" });
      await sees(page, `Task 2 of ${tasks.length}`);
      const shownFor = await page.evaluate(() => performance.timeOrigin - sessionStorage.verdict);
      assert.ok(shownFor > 1500, `the verdict showed for ${shownFor} ms`);
    });
  });
}

test("winnings that an earlier release saved are kept", async (t) => {
  const page = await open(t, "/");
  const stakes = { winnings: "your 140 coins, 2100 points and 6 parts of Bolto" };
  const saved = JSON.stringify({ setup: { level: 7 }, stakes, records: {} });
  await page.evaluate((text) => localStorage.setItem("parlor.fix-bolto", text), saved);
  await page.goto("/play/fix-bolto?level=2");
  await shows(page, "Coins", "140");
  await sees(page, "6 of 10 parts");
  await sees(page, "2100 points");
});
