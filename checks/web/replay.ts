/** A replay tells the true story of a loss, its link keeps it, and live play can be followed. */

import assert from "node:assert/strict";
import { test } from "node:test";
import type { Page } from "playwright-core";
import { api, assertAccessible, BASE, open, press, SIZES, sees, shows, solution, TRAP } from "./browser.ts";

async function begin(game: string, setup: object, agent?: string) {
  const { session, replay } = await api(`/${game}/new`, setup, agent);
  return { replay, send: (moves: string | string[]) => api(`/${game}/s/${session}/move`, { moves }) };
}

type Task = { game: string; session: string };
const move = ({ game, session }: Task, move: string) => api(`/${game}/s/${session}/move`, { move });
const replayOf = async ({ game, session }: Task) => (await api(`/${game}/s/${session}`)).replay;
const sharedLink = (page: Page) => page.locator(".copyable code").innerText();

async function finishRun(agent: string, request: object) {
  const { tasks } = await api("/runs", request, agent);
  for (const task of tasks) await move(task, "give_up");
  return tasks as Task[];
}

for (const [size, screen] of Object.entries(SIZES)) {
  test(`${size}: a shared loss stays that loss after a retry`, async (t) => {
    const { replay, send } = await begin("color-sort", { board: TRAP });
    await send("1-4");
    const page = await open(t, `/watch/${replay}`, screen);
    await sees(page, "It was stuck after 1 move. Nothing can move.");
    const links = [await sharedLink(page), page.url()];
    await press(page, "Previous move");
    const atStart = await sharedLink(page);
    await send("retry,2-4,undo");
    for (const link of links) {
      await page.goto(link);
      await sees(page, "Move 1, tube 1 to tube 4, left no way to win");
    }
    await page.goto(atStart);
    await sees(page, "0 / 1");
    await press(page, "Go to the latest attempt");
    await sees(page, "2 / 2");
    assert.match(await sharedLink(page), /attempt=2$/);
  });

  test(`${size}: a task lost to illegal moves shows its outcome and those moves`, async (t) => {
    const { next_task: task } = await api("/runs", { suite: "smoke", seed: 1 });
    const cap = task.state.task.actions_left;
    await move(task, "dance");
    for (let action = 1; action < cap; action++) await move(task, "1-1");
    const page = await open(t, `/watch/${await replayOf(task)}`, screen);
    await page.locator(".title .badge", { hasText: "Out of actions" }).waitFor();
    await sees(page, `all were used: 0 moves and ${cap} refused`);
    const tried = await page.locator(".refused li").last().innerText();
    assert.match(tried, new RegExp(`^At the start: bolt 1 to bolt 1 ×${cap - 1}\\n.+`));
    await assertAccessible(page);
  });

  test(`${size}: an attempt without a launch left is lost, also after a retry`, async (t) => {
    const { replay, send } = await begin("sp80", { level: 1 });
    await send(Array(4).fill("launch"));
    const page = await open(t, `/watch/${replay}?attempt=1`, screen);
    await sees(page, "No launch was left after 4 moves");
    await send("retry");
    await page.reload();
    await page.locator(".title .badge", { hasText: "Lost" }).waitFor();
  });

  test(`${size}: the fatal move is the one that was not taken back`, async (t) => {
    const { replay, send } = await begin("color-sort", { board: TRAP });
    await send("1-4,undo,1-4");
    const page = await open(t, `/watch/${replay}`, screen);
    await shows(page, "Fatal move", "3");
    await sees(page, "Fatal, but taken back or made good: move 1.");
    await page.keyboard.press("Home");
    await press(page, "Go to the fatal move");
    await sees(page, "3 / 3");
  });

  test(`${size}: an anonymous game says that its replay goes with it`, async (t) => {
    const { replay } = await begin("color-sort", {}, "anonymous");
    const page = await open(t, `/watch/${replay}`, screen);
    await sees(page, "expires after 6 hours without play, and the replay is deleted with it");
    // A real game would take those hours.
    await page.route(/events$/, (route) =>
      route.fulfill({ contentType: "text/event-stream", body: "event: end\ndata: expired\n\n" }),
    );
    await page.reload();
    await sees(page, "This game has expired. The replay is not kept");
    await page.locator(".title .badge", { hasText: "Expired" }).waitFor();
    assert.equal(await page.locator(".copyable").count(), 0);
  });

  test(`${size}: each live game has a card, before those that have ended`, async (t) => {
    const games = [
      await begin("color-sort", {}, `twin ${size}`),
      await begin("color-sort", {}, `twin ${size}`),
    ];
    await finishRun(`finisher ${size}`, { suite: "ladder", seed: 1 });
    const page = await open(t, "/", screen);
    for (const { replay } of games) await page.locator(`.live-games a[href$="${replay}"]`).waitFor();
    const cards = await page.locator(".live-games a").allInnerTexts();
    assert.ok(
      cards.slice(0, 2).every((text) => text.includes("twin")),
      String(cards),
    );
  });

  test(`${size}: a run is followed from task to task, and leads to its agent`, async (t) => {
    const agent = `runner ${size}`;
    const { tasks } = await api("/runs", { suite: "smoke" }, agent);
    const page = await open(t, `/watch/${await replayOf(tasks[0])}`, screen);
    await move(tasks[0], "give_up");
    await sees(page, "The player gave up after 0 moves");
    await page.getByRole("link", { name: "Task 1: gave up" }).waitFor();
    await page.getByRole("link", { name: "Next task" }).click();
    await sees(page, `Task 2 of ${tasks.length}`);
    await page.getByLabel("Follow the run").check();
    await assertAccessible(page);
    await move(tasks[1], "give_up");
    await sees(page, `Task 3 of ${tasks.length}`);
    for (const task of tasks.slice(2)) await move(task, "give_up");
    await page.getByRole("link", { name: "This run’s results" }).click();
    await page.getByRole("heading", { name: agent }).waitFor();

    const second = page.getByRole("link", { name: /^2\. / });
    await second.click();
    await sees(page, `Task 2 of ${tasks.length}`);
    await page.goBack();
    await second.waitFor();
  });

  test(`${size}: Back finds an agent's run still open`, async (t) => {
    await finishRun(`returner ${size}`, { suite: "smoke" });
    const page = await open(t, `/compare?agent=returner ${size}&suite=smoke`, screen);
    await page.locator("summary").first().click();
    const first = page.getByRole("link", { name: /^1\. / });
    await first.click();
    await page.getByRole("slider").waitFor();
    await page.goBack();
    await first.waitFor();
  });

  test(`${size}: a watcher of a fast player does not play through every level`, async (t) => {
    const wins = await Promise.all([1, 2, 3, 4].map((level) => solution("fix-bolto", { level })));
    const { replay, send } = await begin("fix-bolto", {});
    const page = await open(t, `/watch/${replay}`, screen);
    await sees(page, "0 / 0");
    const opened = new Set<string | null>();
    page.on("request", (request) => opened.add(new URL(request.url()).searchParams.get("attempt")));
    await send(wins.flatMap((win) => ["next", ...win]).slice(1));
    await page.locator(".message .won").waitFor();
    await page.locator(".picker", { hasText: "Level 4" }).waitFor();
    assert.deepEqual([...opened].filter(Boolean), ["1", "4"]);
  });

  test(`${size}: the leaderboard has the default settings first, and room for its headers`, async (t) => {
    await finishRun("blind", { suite: "ladder", legal_moves: false });
    await finishRun("sighted", { suite: "ladder" });
    const page = await open(t, "/compare?suite=ladder", screen);
    assert.match(await page.locator(".eyebrow").first().innerText(), /legal moves shown · par shown/);
    const gap = await page
      .getByRole("columnheader", { name: "Rank" })
      .first()
      .evaluate((head) => {
        const text = new Range();
        text.selectNodeContents(head);
        return head.getBoundingClientRect().right - text.getBoundingClientRect().right;
      });
    assert.ok(gap >= 10, `"Rank" is ${gap} pixels from "Agent"`);
  });

  test(`${size}: the playground leads home and to its game`, async (t) => {
    const page = await open(t, "/playground", screen);
    await page.getByRole("link", { name: "Play Color Sort" }).click();
    await sees(page, "Level 1");
    await page.goBack();
    await page.getByRole("link", { name: "Parlor", exact: true }).click();
    await page.waitForURL(`${BASE}/`);
  });
}

test("a move's reasoning is shown as text, and folded if it is long", async (t) => {
  const { replay, send } = await begin("sp80", { level: 2 });
  await send((await solution("sp80", { level: 2 })).slice(0, 2));
  const page = await open(t, `/watch/${replay}`, SIZES.phone);
  await page.route(/\/replays\/\w+\?/, async (route) => {
    const json = await (await route.fetch()).json();
    json.steps[0].reasoning = "<img src=x> is short";
    json.steps[1].reasoning = `${"long".repeat(500)} and its end`;
    await route.fulfill({ json });
  });
  await page.reload();
  await sees(page, "Reasoning for move 2");
  assert.equal(await page.getByText("and its end").isVisible(), false);
  await page.getByText("All of it").click();
  await sees(page, "and its end");
  await assertAccessible(page);
  await press(page, "Previous move");
  await sees(page, "<img src=x> is short");
});

test("a replay has no clicks or cells by their numbers", async (t) => {
  const path = await solution("sp80", { level: 2 });
  for (const [game, setup, moves] of [
    ["sp80", { level: 2 }, ["launch", path.find((text) => text.startsWith("click")) ?? "", "give_up"]],
    ["boole", { seed: 1 }, ["left", "give_up"]],
  ] as const) {
    const { replay, send } = await begin(game, setup);
    await send([...moves]);
    const page = await open(t, `/watch/${replay}?move=0`);
    for (let step = 0; step <= moves.length; step++) {
      await sees(page, `${step} / ${moves.length}`);
      assert.doesNotMatch(await page.locator("main").innerText(), /click \d|\(\d+, ?\d+\)|row \d|give_up/);
      await page.keyboard.press("ArrowRight");
    }
  }
});

test("at 360 pixels no page scrolls sideways or clips its header", async (t) => {
  const name = "w".repeat(64);
  const tasks = await finishRun(name, { suite: "smoke" });
  const paths = [
    "/",
    "/compare",
    "/compare?suite=ladder",
    `/compare?agent=${name}&suite=smoke`,
    "/playground",
  ];
  for (const task of tasks) paths.push(`/watch/${await replayOf(task)}`);
  const page = await open(t, "/", { viewport: { width: 360, height: 720 }, hasTouch: true });
  for (const path of paths) {
    await page.goto(path);
    await page.locator("h1").waitFor();
    const spilling = await page.evaluate(() => {
      for (const details of document.querySelectorAll("details")) details.open = true;
      const parts = [document.documentElement, ...document.querySelectorAll("header, .card")];
      return parts
        .filter((part) => part.scrollWidth > part.clientWidth + 1)
        .map((part) => part.outerHTML.slice(0, 80));
    });
    assert.deepEqual(spilling, [], path);
  }
});
