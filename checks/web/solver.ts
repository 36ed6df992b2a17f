/** The solver page: a board is tapped in or pasted, and the solution on show is that board's. */

import assert from "node:assert/strict";
import { type TestContext, test } from "node:test";
import type { Page } from "playwright-core";
import {
  api,
  assertAccessible,
  boxOf,
  buttonOf,
  holdBack,
  open,
  press,
  SIZES,
  sees,
  solution,
} from "./browser.ts";

/** One pour into the only empty tube has left no move. */
const DEAD = ["tan oat tan oat", "fig ink tan", "ink fig ink ink", "tan oat fig oat", "fig"];
const FULL = ["red blue yellow red", "yellow red blue blue", "blue yellow red yellow"];
const SMALL = "/solver#height=2&tubes=red,blue/blue,red/";
const FOURTEEN = [
  "red cyan lime navy",
  "pink brown blue orange",
  "gray yellow red green",
  "purple lime pink cyan",
  "navy orange gray brown",
  "blue green purple yellow",
  "lime red orange pink",
  "cyan gray green blue",
  "brown purple navy red",
  "yellow pink cyan gray",
  "green navy yellow lime",
  "orange blue brown purple",
  "",
  "",
].map((tube) => tube.split(" ").filter(Boolean));

const swatch = (page: Page, color: string) => page.getByRole("radio", { name: new RegExp(`^${color}`) });
const slot = (tube: number, height: number) => new RegExp(`^Tube ${tube}, slot ${height}:`);

async function fillTubes(page: Page, lines: string[]) {
  if (!(await page.getByLabel("One tube per line").isVisible()))
    await page.getByText("Paste a board").click();
  await page.getByLabel("One tube per line").fill(lines.join("\n"));
  await press(page, "Fill the tubes");
}

async function paste(page: Page, lines: string[], rules = "Color Sort") {
  await page.getByLabel("Rules").selectOption(rules);
  await fillTubes(page, lines);
  await sees(page, "Compare this with your game");
  await press(page, "Solve");
}

/** The editor's colours, bottom first. */
function tubesOf(page: Page) {
  return page
    .locator(".tubes .glass")
    .evaluateAll((tubes) =>
      tubes.map((tube) =>
        [...tube.children].map((slot) => slot.ariaLabel?.split(": ")[1]).filter((name) => name !== "empty"),
      ),
    );
}

for (const [size, options] of Object.entries(SIZES)) {
  const solver = (t: TestContext, path = "/solver") =>
    open(t, path, { ...options, expected: /status of 400/ });

  test(`${size}: 14 tubes are tapped in on one screen and solved, and the link holds them`, async (t) => {
    const page = await solver(t);
    await page.locator(".editor").evaluate((editor) => editor.scrollIntoView());
    const [top, bottom] = [await boxOf(page.locator(".tubes")), await boxOf(buttonOf(page, "Solve"))];
    assert.ok(top.y >= 0 && bottom.y + bottom.height <= (page.viewportSize()?.height ?? 0));
    for (const color of new Set(FOURTEEN.flat())) {
      await page.getByRole("radio", { name: `${color}, 4 left` }).click();
      for (const [tube, colors] of FOURTEEN.entries()) {
        if (colors.includes(color)) await press(page, slot(tube + 1, colors.indexOf(color) + 1));
      }
      await page.getByRole("radio", { name: `${color}, 0 left` }).waitFor();
    }
    await press(page, "Solve");
    await sees(page, `A win in ${(await solution("color-sort", { board: FOURTEEN })).length} moves`);
    await assertAccessible(page);

    const other = await solver(t, page.url());
    await sees(other, "12 colours, all placed");
    assert.deepEqual(await tubesOf(other), FOURTEEN);
  });

  test(`${size}: a board is entered by keyboard`, async (t) => {
    const page = await solver(t, "/solver#height=2&tubes=//");
    await page.getByLabel("Height").focus();
    for (const key of "Tab Space ArrowUp b b b ArrowUp Enter ArrowRight r Delete ArrowLeft ArrowUp r".split(
      " ",
    )) {
      await page.keyboard.press(key);
    }
    assert.deepEqual(await tubesOf(page), [["red", "blue"], ["blue", "red"], []]);
    // Past the colours and More.
    for (const key of ["Tab", "Tab", "Tab", "Enter"]) await page.keyboard.press(key);
    await sees(page, "A win in 3 moves");
  });

  test(`${size}: an unfinished board is not solved, and what is missing is named`, async (t) => {
    const page = await solver(t, SMALL);

    for (const [tube, height, words] of [
      [1, 1, "Tube 1 has a gap"],
      [1, 2, "It needs 1 red fewer, 1 more blue"],
    ] as const) {
      await press(page, slot(tube, height));
      await press(page, "Solve");
      await sees(page.locator(".status"), words);
      if (height === 1) await press(page, slot(1, 1));
    }
    await page.getByRole("radio", { name: "red, 1 too many" }).waitFor();
    assert.equal(await page.locator(".verdict").count(), 0);
  });

  test(`${size}: a solution goes with any edit, and a search can be cancelled`, async (t) => {
    const page = await solver(t, SMALL);
    for (const edit of [
      () => page.getByLabel("Rules").selectOption("Ball Sort"),
      () => page.getByLabel("Goal").selectOption("unmixed"),
      () => page.locator("[data-field=count] select").selectOption("4"),
      () => press(page, slot(1, 1)),
    ]) {
      await press(page, "Solve");
      await sees(page, "A win in");
      await edit();
      assert.equal(await page.locator(".verdict, .solution .stage").count(), 0);
    }
    await press(page, slot(1, 1));
    await holdBack(page, /solve$/);
    await press(page, "Solve");
    await press(page, "Cancel");
    await sees(page, "The solution appears here");
    assert.equal(await page.getByText(/Searching|cannot be reached/).count(), 0);
  });

  test(`${size}: a smaller size, Clear and a reload lose nothing for good`, async (t) => {
    const page = await solver(t, SMALL);
    await page.getByLabel("Height").selectOption("1");
    await page.getByLabel("Height").selectOption("2");
    await press(page, "Clear");
    assert.deepEqual(await tubesOf(page), [[], [], []]);
    await page.evaluate(() => history.back());
    await sees(page, "2 colours, all placed");
    await press(page, "Solve");
    await press(page, "Next move");
    await press(page, "Next move");
    await page.goto("/solver");
    await sees(page.locator(".counter"), /^2 \//);
    assert.deepEqual(await tubesOf(page), [["red", "blue"], ["blue", "red"], []]);
  });

  test(`${size}: pasted text fills the editor, with tubes added only if all are full`, async (t) => {
    const page = await solver(t);
    await paste(page, DEAD);
    await sees(page, "This board cannot be won");
    assert.deepEqual(
      await tubesOf(page),
      DEAD.map((tube) => tube.split(" ")),
    );
    await fillTubes(page, FULL);
    await sees(page, "2 empty tubes were added");
    assert.deepEqual(await tubesOf(page), [...FULL.map((tube) => tube.split(" ")), [], []]);
    await fillTubes(page, DEAD.toSpliced(2, 0, ""));
    await sees(page.locator("form"), "Line 3 is blank");
    await assertAccessible(page);
  });

  test(`${size}: a misspelt ball is asked about, and put right with a tap`, async (t) => {
    const page = await solver(t);
    await paste(page, FULL.with(2, "blue yelow red yellow"), "Ball Sort");
    await sees(page.locator(".status"), "1 more yellow, 3 more yelow");
    assert.equal(await page.locator(".verdict").count(), 0);
    await press(page, "My game has these counts");
    await sees(page, "A win in");
    await swatch(page, "yellow").click();
    await press(page, slot(3, 2));
    await sees(page, "3 colours, all placed");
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
}

test("at 360 px a pasted board is solved, and its colours stay text", async (t) => {
  const page = await open(t, "/solver", { viewport: { width: 360, height: 640 }, hasTouch: true });
  await paste(page, ["tubes:", '  - ["<b>", grün]', '  - [grün, "<b>"]']);
  await sees(page, "A win in 3 moves");
  assert.equal(await page.locator(".solution .initials", { hasText: "<b>" }).count(), 2);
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
