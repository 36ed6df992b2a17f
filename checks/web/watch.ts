/** A person watches, reviews and compares. */

import assert from "node:assert/strict";
import { test } from "node:test";
import { api, assertAccessible, mcpClient, open, PHONE, sees, shows, solution, TRAP } from "./browser.ts";

const MARKUP = '<img src=x onerror="alert(1)"> & co';

test("a game played over MCP is found on the home page and followed into the next level", async (t) => {
  const client = await mcpClient(t);
  const started = await client.callTool({
    name: "new_game",
    arguments: { game: "fix-bolto", agent: MARKUP },
  });
  const { session } = started.structuredContent as { session: string };
  const page = await open(t, "/");
  await sees(page, MARKUP);
  assert.equal(await page.locator(".games a").count(), (await api("/games")).games.length);
  await sees(page, `claude mcp add --transport http parlor ${page.url()}mcp`);
  await assertAccessible(page);

  await page.locator(".live-games").getByText(MARKUP).first().click();
  await sees(page, "0 / 0");
  const [first, ...rest] = await solution("fix-bolto", { level: 1 });
  await client.callTool({ name: "make_move", arguments: { session, move: first } });
  await sees(page, "1 / 1");
  await client.callTool({ name: "make_move", arguments: { session, moves: [...rest, "next"] } });
  await sees(page, "10 / 10");
  await page.locator(".picker", { hasText: "Level 2" }).waitFor();
  assert.equal((await page.content()).includes(session), false);
  assert.equal(await page.locator("main img").count(), 0);
});

test("a replay steps to its fatal move, and shows the better one", async (t) => {
  const { session, replay } = await api("/color-sort/new", { board: TRAP });
  await api(`/color-sort/s/${session}/move`, { moves: ["2-4", "undo", "1-4"] });
  const { first_fatal, moves } = (await api(`/replays/${replay}`)).review;
  const page = await open(t, `/watch/${replay}`, PHONE);
  await sees(page, "3 / 3");
  await page.keyboard.press("Home");
  for (let step = 0; step < moves[first_fatal - 1].turn; step++) await page.keyboard.press("ArrowRight");
  await page.locator(".message .fatal").waitFor();
  assert.equal(await page.locator(".chart .fatal").count(), 1);
  assert.equal(await page.locator(".stack.changed").count(), 2);
  await assertAccessible(page);
  await page.keyboard.press("ArrowLeft");
  await sees(page, `Best here: tube ${moves[first_fatal - 1].better.replace("-", " to tube ")}`);
  await page.locator(".arrow").waitFor();
  const line = moves[first_fatal - 1].better_line;
  await sees(page, `A win in ${line.length} moves from here`);
  assert.deepEqual(await page.locator(".winning-line li").allInnerTexts(), line);
  await page.keyboard.press("Space");
  await sees(page, "3 / 3");
});

test("a piece that is selected by its letter is circled", async (t) => {
  const { session, replay } = await api("/sp80/new", { level: 2 });
  await api(`/sp80/s/${session}/move`, { move: "select B" });
  const page = await open(t, `/watch/${replay}`);
  const ring = (await page.locator(".clicked").boundingBox()) ?? assert.fail("no ring");
  const piece = (await page.locator(".piece", { hasText: "B" }).boundingBox()) ?? assert.fail("no piece");
  const [x, y] = [ring.x + ring.width / 2 - piece.x, ring.y + ring.height / 2 - piece.y];
  assert.ok(x > 0 && x < piece.width && y > 0 && y < piece.height);
});

test("a Boole review says where the reference player agrees, and nothing of wins", async (t) => {
  const { session, replay } = await api("/boole/new", { seed: 1 });
  for (let turn = 0; turn < 12; turn++) {
    const { state } = await api(`/boole/s/${session}`);
    await api(`/boole/s/${session}/move`, { move: state.legal_moves[0] });
  }
  await api(`/boole/s/${session}/move`, { move: "give_up" });
  const page = await open(t, `/watch/${replay}`);
  const verdicts = /\b(wins?|won|lost|slow|fatal|better|best)\b/i;
  await sees(page, "Agreement");
  assert.doesNotMatch(await page.locator("main").ariaSnapshot(), verdicts);
  await page.locator(".moves .differs").first().click();
  await sees(page, "The reference player chose");
  assert.doesNotMatch(await page.locator("main").ariaSnapshot(), verdicts);
  await assertAccessible(page);
});

test("the leaderboard leads to an agent, its runs and their replays", async (t) => {
  const { tasks } = await api("/runs", { suite: "ladder" }, MARKUP);
  for (const { game, session } of tasks) await api(`/${game}/s/${session}/move`, { move: "give_up" });
  const page = await open(t, "/compare", PHONE);
  await page.getByRole("link", { name: "Ladder", exact: true }).click();
  await sees(page, MARKUP);
  await page
    .getByRole("row", { name: /optimal.*100%/ })
    .first()
    .waitFor();
  await assertAccessible(page);
  await page.getByRole("link", { name: MARKUP }).click();
  await shows(page, "Score", "0%");
  await page.getByRole("img", { name: /^Wins at par/ }).waitFor();
  await page.locator("summary").first().click();
  await assertAccessible(page);
  await page.getByRole("link", { name: "Fix Bolto" }).first().click();
  await page.getByRole("slider").waitFor();
});

test("a link to nothing says so", async (t) => {
  const page = await open(t, "/watch/nothing", { expected: /status of 404/ });
  await sees(page, "Nothing here");
  await page.getByRole("link", { name: "All games" }).click();
  await sees(page, "Pick a game");
});
