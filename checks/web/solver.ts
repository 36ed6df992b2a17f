/** The solver page: it solves the board that was meant, and says how it read it. */

import assert from "node:assert/strict";
import { type TestContext, test } from "node:test";
import type { Page } from "playwright-core";
import { api, assertAccessible, open, press, SIZES, sees, solution } from "./browser.ts";

/** One pour into the only empty tube has left no move. */
const DEAD = ["tan oat tan oat", "fig ink tan", "ink fig ink ink", "tan oat fig oat", "fig"];
const FULL = ["red blue yellow red", "yellow red blue blue", "blue yellow red yellow"];

async function paste(page: Page, lines: string[], rules = "Color Sort") {
  await page.getByLabel("Rules").selectOption(rules);
  await page.getByLabel("One tube per line").fill(lines.join("\n"));
  await press(page, "Solve");
}

async function tubesShown(page: Page) {
  return page.locator(".solution .stack").count();
}

for (const [size, options] of Object.entries(SIZES)) {
  const solver = (t: TestContext) => open(t, "/solver", { ...options, expected: /status of 400/ });

  test(`${size}: tubes are added only to a board that is all full, and the verdict says so`, async (t) => {
    const page = await solver(t);
    await paste(page, DEAD);
    await sees(page, "This board cannot be won");
    assert.equal(await tubesShown(page), 5);
    await assertAccessible(page);

    await paste(page, [...FULL, "-"]);
    await sees(page, "A win in");
    assert.equal(await tubesShown(page), 4);
    assert.doesNotMatch(await page.locator(".verdict").innerText(), /added/);

    await paste(page, FULL);
    await sees(page.locator(".verdict"), "2 empty tubes were added");
    assert.equal(await tubesShown(page), 5);
  });

  test(`${size}: a doubled or misspelt ball is named, and the moves wait for a yes`, async (t) => {
    const page = await solver(t);
    await paste(page, FULL.with(1, "yellow red red blue blue"), "Ball Sort");
    await sees(page, /Tube 2 has 5, .* 5 red/);
    await press(page, "Correct it");
    assert.ok(
      await page.getByLabel("One tube per line").evaluate((field) => field === document.activeElement),
    );

    await paste(page, FULL.with(2, "blue yelow red yellow"), "Ball Sort");
    await sees(page, "yelow in tube 3");
    await sees(page, "The board as it was read");
    assert.equal(await page.getByText("A win in").count(), 0);
    await assertAccessible(page);
    await press(page, "It is right");
    await sees(page, "A win in");
    await sees(page, "yelow in tube 3");
  });

  test(`${size}: a refusal names the tube at fault, and no flag`, async (t) => {
    const page = await solver(t);
    await page.getByLabel("Empty tubes to add").fill("0");
    for (const [lines, words] of [
      [FULL.with(0, "red blue blue yellow red"), "Tube 1 has 5"],
      [FULL, "Every tube is full"],
      [["- a", "a b", "b -"], "choose top first"],
      [["Mine (top to bottom)", ...FULL, "-"], "The title says"],
    ] as const) {
      await paste(page, [...lines]);
      await sees(page.locator("form"), words);
      assert.doesNotMatch(await page.locator("form .refusal").innerText(), /--|`|_|yellow/);
    }
  });

  test(`${size}: either goal is played to its end, and in no session`, async (t) => {
    const page = await solver(t);
    const live = async () => (await api("/replays")).games.map(({ replay }: { replay: string }) => replay);
    const before = await live();
    await page.getByLabel("Rules").selectOption("Ball Sort");
    for (const [goal, moves] of [
      ["No tube holds two colours", 2],
      ["Each colour in one tube", 3],
    ] as const) {
      await page.getByLabel("Goal").selectOption(goal);
      await paste(page, ["a b b", "a a", "b", "-"], "Ball Sort");
      await sees(page, `A win in ${moves} moves`);
      await sees(page, `Goal: ${goal}`);
      await press(page, "Play");
      await page.locator(".message .won").waitFor();
      await sees(page, `${moves} / ${moves}`);
    }
    assert.deepEqual(await live(), before);
  });

  test(`${size}: colours look like their names, and have labels of their own`, async (t) => {
    const page = await solver(t);
    const names = ["dark blue", "dark green", "light green", "light blue", "grey", "light gold"];
    await paste(page, [...names.map((name, at) => `${name}, ${names.at(at - 1)}`), "-"]);
    await sees(page, "A win in");
    const bottoms = await page.locator(".stack .body > g:first-of-type .item").evaluateAll((items) =>
      items.map((item) => ({
        label: item.textContent,
        rgb: getComputedStyle(item.children[0]).fill.match(/\d+/g)?.map(Number) ?? [],
      })),
    );
    assert.equal(new Set(bottoms.map(({ label }) => label)).size, names.length);
    const [darkBlue, darkGreen, lightGreen, lightBlue, grey] = bottoms.map(({ rgb }) => rgb);
    const strongest = (rgb: number[]) => rgb.indexOf(Math.max(...rgb));
    assert.deepEqual([darkBlue, darkGreen, lightGreen, lightBlue].map(strongest), [2, 1, 1, 2]);
    assert.ok(Math.max(...darkBlue, ...darkGreen) < 150 && Math.min(...lightBlue, ...lightGreen) > 120);
    assert.ok(Math.max(...grey) - Math.min(...grey) < 30);
  });

  test(`${size}: the board and the step outlast a reload`, async (t) => {
    const page = await solver(t);
    await paste(page, FULL, "Ball Sort");
    await press(page, "Next move");
    await press(page, "Next move");
    await page.reload();
    await sees(page.locator(".counter"), /^2 \//);
    assert.equal(await page.getByLabel("One tube per line").inputValue(), FULL.join("\n"));
    assert.equal(await page.getByLabel("Rules").inputValue(), "ball-sort");
  });
}

test("at 360 px a pasted board is solved, and its colours stay text", async (t) => {
  const page = await open(t, "/solver", { viewport: { width: 360, height: 640 }, hasTouch: true });
  await paste(page, ["tubes:", '  - ["<b>", grün]', '  - [grün, "<b>"]']);
  await sees(page, "A win in 3 moves");
  assert.equal(await page.locator(".initials", { hasText: "<b>" }).count(), 2);
  await page.keyboard.press("End");
  await page.locator(".message .won").waitFor();
  await assertAccessible(page);
});

test("an sp80 level's certified run is shown, with its clicks circled", async (t) => {
  const path = await solution("sp80", { level: 2 });
  const page = await open(t, "/solver?game=sp80&level=2");
  await sees(page, `A win in ${path.length} moves`);
  await press(page, new RegExp(`^Move ${path.findIndex((move) => move.startsWith("click")) + 1}:`));
  await page.locator(".clicked").waitFor();
  await page.keyboard.press("End");
  await page.locator(".message .won").waitFor();
  await assertAccessible(page);
});
