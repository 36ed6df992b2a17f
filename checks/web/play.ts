/** A person plays. */

import assert from "node:assert/strict";
import { test } from "node:test";
import {
  api,
  assertAccessible,
  buttonOf,
  open,
  PHONE,
  press,
  pressKeys,
  sees,
  settled,
  shows,
  solution,
  TRAP,
  transfer,
} from "./browser.ts";

for (const game of ["fix-bolto", "color-sort", "ball-sort"]) {
  test(`${game} is won by clicking, and a reload resumes`, async (t) => {
    const page = await open(t, `/play/${game}`, game === "fix-bolto" ? {} : PHONE);
    const [first, ...rest] = await solution(game, { level: 1 });
    await transfer(page, first);
    await shows(page, "Moves", "1");
    await page.reload();
    await shows(page, "Moves", "1");
    for (const move of rest) await transfer(page, move);
    await sees(page, "Perfect!");
    if (game === "fix-bolto") await sees(page, "1 of 10 parts");
    await assertAccessible(page);
    await press(page, "Next level");
    await press(page, /^Level 2/);
    await page.getByRole("button", { name: `Level 1, won in ${rest.length + 1} moves` }).waitFor();
  });
}

test("sp80 is won by clicking", async (t) => {
  const page = await open(t, "/play/sp80");
  await press(page, /^Level 1/);
  await assertAccessible(page);
  await press(page, "Level 2");
  await page.locator(".picker", { hasText: "Level 2" }).waitFor();
  const { scale, margin, size } = (await api("/sp80/new", { level: 2 })).state;
  for (const move of await solution("sp80", { level: 2 })) {
    const [word, ...pixel] = move.split(" ");
    await settled(page);
    if (word !== "click") {
      await page.locator(`[data-move=${word}]`).click();
    } else {
      const box = (await page.locator(".lines").boundingBox()) ?? assert.fail("no board");
      const [x, y] = pixel.map(
        (at) => ((Math.floor((Number(at) - margin) / scale) + 0.5) / size) * box.width,
      );
      await page.mouse.click(box.x + x, box.y + y);
    }
    await page
      .locator(".piece")
      .first()
      .evaluate(() => Promise.all(document.getAnimations().map((a) => a.finished.catch(() => {}))));
  }
  await sees(page, "Perfect!");
  assert.ok((await page.locator(".water").count()) > 5);
  await assertAccessible(page);
});

test("Boole is played by keys and swipes, and keeps the best score", async (t) => {
  const page = await open(t, "/play/boole", PHONE);
  await press(page, /^Nibble/);
  await press(page, /^Crumb/);
  await shows(page, "Score", "0");
  await sees(page, "2 bits");
  const best = page.locator('dt:text-is("Best") + dd');
  for (let turn = 0; turn < 200 && !(await best.isVisible()); turn++) {
    const key = ["ArrowLeft", "ArrowDown", "ArrowRight", "ArrowUp"][turn % 4];
    await pressKeys(page, key);
  }
  const score = await best.innerText();
  await assertAccessible(page);
  assert.doesNotMatch(await page.locator(".message").innerText(), /row|\(\d+, ?\d+\)|\[/);
  await pressKeys(page, "r");
  await press(page, "Start again");
  await shows(page, "Score", "0");
  await shows(page, "Best", score);

  await sees(page, /^Swipe.*tile\.$/);
  await settled(page);
  await page.locator(".slot").first().dragTo(page.locator(".slot").nth(3));
  await sees(page, /^(Nothing merged|Scored|Nothing can slide right)/);
  const [replay] = /(?<=watch\/)\w+/.exec(await page.locator(".links").innerText()) ?? assert.fail("no link");
  // A new grid may have its tiles at the right already.
  const wasRefused = await page.locator(".refusal").isVisible();
  assert.deepEqual((await api(`/replays/${replay}`)).moves, wasRefused ? [] : ["right"]);
});

test("a stuck board says so, and a hint leads back", async (t) => {
  const { session } = await api("/color-sort/new", { board: TRAP });
  const page = await open(t, `/?game=${session}`);
  await sees(page, "Custom board");
  await pressKeys(page, ..."14");
  await sees(page, "Stuck");
  await press(page, "Hint");
  await press(page, /^Go back/);
  await press(page, "Hint");
  await page.locator(".arrow").waitFor();
});

test("refusals, hints and moves are told in people's words", async (t) => {
  const page = await open(t, "/play/fix-bolto");
  await pressKeys(page, "u");
  await sees(page, /^There is no move to take back\.$/);
  await pressKeys(page, "n");
  await sees(page, /^Win this board first\.$/);
  await pressKeys(page, "h");
  await sees(page, /^Hint: bolt \d to bolt \d\. The win is 10 moves away\.$/);
  await pressKeys(page, ..."03u");
  await sees(page, /^Took back bolt 0 to bolt 3\.$/);
  await sees(page, "R restarts, H hints, N goes on");

  await page.goto("/play/sp80");
  await pressKeys(page, " ");
  await sees(page, /^The water fed \d of \d cups? and struck (a|no) wall\.$/);
  await press(page, /^Level 1/);
  await press(page, "Level 2");
  await press(page, "Change the board");
  await shows(page, "Launches", "4");
  for (let step = 0; !(await page.getByText(/^Hint: select piece [A-C]\./).isVisible()); step++) {
    assert.ok(step < 20, "no hint named a piece");
    if (step) await page.locator(".pad .suggested").click();
    await pressKeys(page, "h");
  }
});

test("keys reach every tube, and the way on after a win", async (t) => {
  const tubes = [["red", "blue"], ["blue", "red"], ...Array(12).fill([])];
  const { session } = await api("/color-sort/new", { board: tubes });
  const page = await open(t, `/?game=${session}`);
  await sees(page, "14 D");
  await pressKeys(page, ..."1d");
  await buttonOf(page, "Tube 14, from the top: blue").waitFor();

  await page.goto("/play/ball-sort");
  await pressKeys(page, ...(await solution("ball-sort", { level: 1 })).flatMap((move) => move.split("-")));
  await sees(page, "Perfect!");
  await pressKeys(page, "Enter");
  await sees(page, "Level 2");
});

test("the share link names the attempt on show, also of a game that others played", async (t) => {
  const { session, replay } = await api("/color-sort/new", { level: 1 });
  const moves = [...(await solution("color-sort", { level: 1 })), "next", "retry"];
  await api(`/color-sort/s/${session}/move`, { moves });
  const page = await open(t, `/?game=${session}`);
  await sees(page, `/watch/${replay}?attempt=3`);
  await sees(page, "is deleted once it has lain idle");
  await press(page, "Restart");
  await sees(page, `/watch/${replay}?attempt=4`);
});

test("a mistyped address gives a page", async (t) => {
  const page = await open(t, "/play/boole/", { expected: /status of 404/ });
  await shows(page, "Score", "0");
  for (const address of ["/leaderbord", "/play/chess", "/play/boole/level/3"]) {
    await page.goto(address);
    await sees(page, "Nothing here");
  }
  await page.getByRole("link", { name: "All games" }).click();
  await sees(page, "Pick a game");
});

test("a lost connection and an expired session each offer a way on", async (t) => {
  const page = await open(t, "/play/fix-bolto", { expected: /Failed to load resource/ });
  await shows(page, "Moves", "0");
  await page.context().setOffline(true);
  await transfer(page, "0-3");
  await sees(page, "The server cannot be reached.");
  await page.context().setOffline(false);
  await press(page, "Try again");
  await shows(page, "Moves", "1");

  const saved = { session: "a0000000-0000-4000-8000-000000000000", setup: { level: 3 }, records: {} };
  await page.evaluate((text) => localStorage.setItem("parlor.fix-bolto", text), JSON.stringify(saved));
  await page.reload();
  await sees(page, "That game has expired.");
  await sees(page, "Level 3");
});

test("a colorsort link is followed, and its id leaves the address bar", async (t) => {
  const { session } = await api("/color-sort/new", { level: 2 });
  const [first, second] = await solution("color-sort", { level: 2 });
  const page = await open(t, `/?game=${session}`);
  await sees(page, "Level 2");
  assert.equal(new URL(page.url()).href.includes(session), false);
  await api(`/color-sort/s/${session}/move`, { move: first });
  await shows(page, "Moves", "1");
  await page.reload();
  const request = page.waitForRequest(/move$/);
  await transfer(page, second);
  await shows(page, "Moves", "2");
  assert.ok(!(await (await request).allHeaders()).referer);
});

const FORWARDS_A_POST = process.env.FIREFOX ? { skip: "over BiDi, a forwarded POST gets no answer" } : {};

test("a game without a view is played from its text", FORWARDS_A_POST, async (t) => {
  const page = await open(t, "/");
  // The server has no such game, so Boole's answers get another name.
  await page.route(/\/novel(\/|$)/, async (route) => {
    const response = await route.fetch({ url: route.request().url().replace("/novel", "/boole") });
    await route.fulfill({ response, body: (await response.text()).replaceAll('"boole"', '"novel"') });
  });
  await page.goto("/play/novel");
  await sees(page, "Rows, top first");
  await page.locator(".plain button").first().click();
  await shows(page, "Moves", "1");
});
