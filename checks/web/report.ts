/** A reader opens a report from a file, with no network. */

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { after, type TestContext, test } from "node:test";
import { pathToFileURL } from "node:url";
import { assertAccessible, boxOf, open, PHONE, press, sees, shows } from "./browser.ts";

const PARLOR = process.env.PARLOR_BIN ?? assert.fail("set PARLOR_BIN, or run `.ci/run web`");
const MARKUP = "</script><img src=x><!--";

const folder = mkdtempSync(`${tmpdir()}/parlor-report-`);
after(() => rmSync(folder, { recursive: true }));

function parlor(line: string) {
  const words = [...line.split(" "), "--database", "memory", "--journals", "runs"];
  return execFileSync(PARLOR, words, { cwd: folder, encoding: "utf8", stdio: "pipe" });
}

function save(name: string, card: object) {
  writeFileSync(`${folder}/${name}`, JSON.stringify(card));
  return name;
}

let reports = 0;

function report(...runs: string[]) {
  const file = `report-${++reports}.html`;
  parlor(`report ${runs.join(" ")} --out ${file}`);
  return `${folder}/${file}`;
}

function read(t: TestContext, file: string, options = {}) {
  return open(t, pathToFileURL(file).href, {
    offline: true,
    expected: /^fetched (data:|file:.*\.(html|svg)$)/,
    ...options,
  });
}

const climber = JSON.parse(parlor("bench --suite horizon --tasks 8 --seed 1 --agent random --json"));
const mixed = JSON.parse(parlor("bench --suite smoke --seed 1 --agent random --name mixed --json"));

test("a report draws the results, the wins and each fatal move, and a name stays text", async (t) => {
  const page = await read(t, report(save("named.json", { ...climber, agent: MARKUP })));
  await page.getByRole("row", { name: MARKUP }).locator(".track").waitFor();
  await page.getByRole("img", { name: /^Horizon .* Wins at rung/ }).waitFor();
  await page.getByRole("img", { name: /^a fatal move: \d/ }).waitFor();
  await sees(page, `lost ${8 - climber.outcomes.won} of 8`);
  const rows = parlor(`export ${climber.id}`).trim().split("\n");
  const fatal = rows.map((row) => JSON.parse(row)).filter((row) => row.first_fatal);
  assert.ok(fatal.length > 0);
  for (const { task, first_fatal, moves } of fatal) {
    const loss = page.locator(".stage", { hasText: new RegExp(`^Task ${task}\\D`) });
    await sees(loss, `Move ${first_fatal}, ${moves[first_fatal - 1]}, was fatal.`);
    assert.deepEqual(
      [await loss.locator(".arrow.fatal").count(), await loss.locator(".arrow").count()],
      [1, 2],
    );
  }
  assert.equal(await page.locator("img").count(), 0);
  await assertAccessible(page);
});

test("a suite without rungs, and a run without replays, are reported on a phone", async (t) => {
  const stranger = save("stranger.json", { ...climber, id: "r0000000000000000" });
  const page = await read(t, report(mixed.id, stranger), PHONE);
  await sees(page, "This suite has no rungs");
  await sees(page, "The replays were not found");
  await page.locator("[data-game=sp80] .board").waitFor();
  assert.equal(await page.getByRole("table").count(), 2);
  await assertAccessible(page);
});

/** The climber's run, as that of a model that spent `tokens` on each task. */
function modelRun(agent: string, effort: string, tokens: number) {
  const usage = (tasks: number) => ({
    tokens: tasks * tokens,
    prompt_tokens: 0,
    completion_tokens: tasks * tokens,
    cost: (tasks * tokens) / 4000,
  });
  const tasks = climber.tasks.map((task: object) => ({ ...task, ...usage(1) }));
  const card = { ...climber, ...usage(8), failed_calls: 0, agent, extra_body: { effort }, tasks };
  return save(`model-${tokens}.json`, card);
}

test("the headline joins a model's efforts, and is saved as a picture that stands alone", async (t) => {
  const runs = [modelRun(MARKUP, "high", 2000), modelRun(MARKUP, "low", 500), modelRun("other", "low", 100)];
  const page = await read(t, report(...runs, climber.id));
  const chart = page.getByRole("img", {
    name: /^Tokens per task.*\(low\): .* at 500; .*\(high\): .* at 2K;/,
  });
  await chart.waitFor();
  const joins = await chart
    .locator("polyline")
    .evaluateAll((all: SVGPolylineElement[]) => all.map(({ points }) => points.length));
  assert.deepEqual(joins, [2, 1]);
  await sees(page, "Not drawn, with no tokens on record: random.");
  await press(page, "Cost");
  await page.getByRole("img", { name: /^Cost per task.*\(high\): .* at 0\.5;/ }).waitFor();
  await page.locator("summary", { hasText: "other" }).click();
  await shows(page, "Completion tokens", "800");

  const [download] = await Promise.all([page.waitForEvent("download"), press(page, "Save as SVG")]);
  await download.saveAs(`${folder}/saved.svg`);
  const picture = await read(t, `${folder}/saved.svg`);
  await sees(picture, `${MARKUP} (low → high)`);
  await sees(picture, "Cost per task (log scale)");
  assert.notEqual(
    await picture
      .locator(".rule")
      .first()
      .evaluate((rule) => getComputedStyle(rule).stroke),
    "none",
  );
});

test("twenty runs with long names can be read on a phone", async (t) => {
  const name = (index: number) => `a-laboratory/a-model-with-a-long-name-${index >> 1}`;
  const runs = Array.from({ length: 20 }, (_, index) =>
    modelRun(name(index), index % 2 ? "high" : "low", 300 + 40 * index ** 2),
  );
  const page = await read(t, report(...runs), PHONE);
  await page.locator(".spending").waitFor();
  const clashes = await page.locator(".spending").evaluate((chart) => {
    const { left, right } = chart.getBoundingClientRect();
    const texts = [...chart.querySelectorAll<SVGTextElement>(".key > text, .tally text")];
    const boxes = texts.map((text) => text.getBoundingClientRect());
    const touch = (a: DOMRect, b: DOMRect) =>
      a !== b && a.left < b.right && b.left < a.right && a.top + 2 < b.bottom && b.top + 2 < a.bottom;
    return boxes.filter(
      (box) => box.left < left || box.right > right || boxes.some((other) => touch(box, other)),
    ).length;
  });
  assert.equal(clashes, 0);
  assert.ok((await boxOf(page.locator(".results .who").first())).width > 300);
  await assertAccessible(page);
});

test("the results can be read without JavaScript", async (t) => {
  const page = await read(t, report(mixed.id), { javaScriptEnabled: false });
  const line = await page.getByRole("row", { name: "mixed" }).innerText();
  assert.ok(line.includes("tools: code") && line.includes(`${mixed.score.toFixed(3)} (`), line);
  await page.getByRole("row", { name: /greedy baseline/ }).waitFor();
});
