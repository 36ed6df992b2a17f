/** A reader opens a report from a file, with no network. */

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { after, type TestContext, test } from "node:test";
import { pathToFileURL } from "node:url";
import { assertAccessible, open, PHONE, sees, shows } from "./browser.ts";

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
    expected: /^fetched (data:|file:.*\.html$)/,
    ...options,
  });
}

const climber = JSON.parse(parlor("bench --suite horizon --tasks 8 --seed 1 --agent random --json"));
const mixed = JSON.parse(parlor("bench --suite smoke --seed 1 --agent random --name mixed --json"));

test("a report draws the results, the wins and each fatal move, and a name stays text", async (t) => {
  const page = await read(t, report(save("named.json", { ...climber, agent: MARKUP })));
  await page.getByRole("row", { name: MARKUP }).locator(".track").waitFor();
  await page.getByRole("img", { name: /^Horizon .* Wins at rung/ }).waitFor();
  await sees(page, "No run here has a count of tokens");
  await sees(page, `${climber.outcomes.lost} lost`);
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

test("tokens and cost are charted for the runs that have them", async (t) => {
  const file = report(save("model.json", { ...climber, agent: "model" }), climber.id);
  const usage = '"agent":"model","tokens":16000,"reasoning_tokens":9000,"cost":4';
  writeFileSync(file, readFileSync(file, "utf8").replace('"agent":"model"', usage));
  const page = await read(t, file);
  await page.getByRole("img", { name: /^Tokens per task\. model: .* at 2K$/ }).waitFor();
  await page.getByRole("img", { name: /^Cost per task\. model: .* at 0\.5$/ }).waitFor();
  await sees(page, "Not drawn: random.");
  await shows(page, "Reasoning tokens", "9,000");
});

test("the results can be read without JavaScript", async (t) => {
  const page = await read(t, report(mixed.id), { javaScriptEnabled: false });
  const line = await page.getByRole("row", { name: "mixed" }).innerText();
  assert.ok(line.includes("tools: code") && line.includes(`${mixed.score.toFixed(3)} (`), line);
  await page.getByRole("row", { name: /greedy baseline/ }).waitFor();
});
