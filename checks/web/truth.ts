/** No page says what is not so, and a link that cannot work says why. */

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import {
  api,
  assertAccessible,
  buttonOf,
  climb,
  open,
  play,
  press,
  SIZES,
  sees,
  shows,
  solution,
} from "./browser.ts";

const REFUSED = { expected: /status of 40\d/ };

type Task = { game: string; session: string };
const send = ({ game, session }: Task, request: object) => api(`/${game}/s/${session}/move`, request);
const replayOf = async ({ game, session }: Task) => (await api(`/${game}/s/${session}`)).replay;

/** One name with two rows, and then a run that is not ranked. */
async function mixedRecord() {
  const first = await climb("mixer", { tools: "none" }, 2);
  await climb("mixer", { tools: "code" }, 0);
  const seeded = await climb("mixer", { tools: "none", seed: 1 }, 0);
  return { first, seeded };
}
let record: ReturnType<typeof mixedRecord> | undefined;

for (const [size, screen] of Object.entries(SIZES)) {
  describe(size, () => {
    test("an agent's page has the figure and the runs of the row that led to it", async (t) => {
      record ??= mixedRecord();
      const { first, seeded } = await record;
      const page = await open(t, "/compare", screen);
      const optimal = await page.getByRole("row", { name: "optimal" }).first().innerText();
      assert.equal(optimal.match(/at least/g)?.length, 1);

      await page
        .getByRole("table", { name: /^No tools/ })
        .getByRole("link", { name: "mixer" })
        .click();
      await shows(page, "Horizon", first.horizon.toFixed(1));
      const runs = () => page.locator(".run").evaluateAll((all) => all.map(({ id }) => id));
      assert.deepEqual(await runs(), [first.id]);
      await page.getByRole("link", { name: /not ranked$/ }).click();
      await shows(page, "Horizon", "below 1");
      assert.deepEqual(await runs(), [seeded.id]);
      await page.getByRole("link", { name: /^With code/ }).click();
      await page.locator(".title", { hasText: "With code" }).waitFor();
      await assertAccessible(page);
    });

    test("a task ends as its outcome says, and its watcher is not its player", async (t) => {
      const { tasks } = await api("/runs", { suite: "smoke", seed: 1 });
      const { state } = await api(`/${tasks[0].game}/s/${tasks[0].session}`);
      await send(tasks[0], { moves: await solution(state.game, { board: state.bolts }) });
      await send(tasks[1], { move: "give_up", token_limit: true });
      await send(tasks[2], { move: "give_up", time_limit: true });
      await send(tasks[3], { move: "give_up" });
      const endings = [
        /^WonMoved/,
        /^Token limit.*cut off/,
        /^Time limit.*time ran out/,
        /^Gave upThe player/,
      ];
      const page = await open(t, "/", screen);
      for (const [index, ending] of endings.entries()) {
        await page.goto(`/watch/${await replayOf(tasks[index])}`);
        assert.match((await page.locator(".message").textContent()) ?? "", ending);
        assert.doesNotMatch(await page.locator("main").innerText(), /\byou\b|coins/i);
      }
    });

    test("a hint offers the extra bolt when only that wins", async (t) => {
      const page = await open(t, "/play/fix-bolto?level=13", screen);
      for (let undo = 0; undo < 3; undo++) await play(page, ["6-9", "u"]);
      await play(page, ["6-9", "7-10"]);
      await press(page, "Hint");
      await sees(page, "From here a win needs the extra bolt.");
      await press(page, "Buy the bolt");
      await press(page, "Hint");
      await sees(page, /^Hint: .* moves away/);
    });

    test("a watcher sees that no nut can move, until one can", async (t) => {
      const { session, replay } = await api("/fix-bolto/new", { level: 25 });
      const game = { game: "fix-bolto", session };
      await send(game, { moves: "4-11,5-10,4-5,6-10,3-11,3-4,1-6,8-1" });
      const page = await open(t, `/watch/${replay}`, screen);
      await page.locator(".title .badge", { hasText: "Stuck" }).waitFor();
      await sees(page, "Nothing can move.");
      await send(game, { move: "undo" });
      await page.locator(".title .badge", { hasText: "Live" }).waitFor();
    });

    test("a colour that only goes to and fro is stuck", async (t) => {
      const page = await open(t, "/play/color-sort?level=21", screen);
      await play(page, ["3-9", "8-9", "8-10", "5-9", "6-3"]);
      await sees(page, "Every move only goes to and fro.");
      await press(page, "Take it back");
      await shows(page, "Moves", "4");
    });

    test("the home page says how far a run came, and goes on while a card has the focus", async (t) => {
      const agent = `stopper ${size}`;
      const { tasks } = await api("/runs", { suite: "ladder", seed: 1 }, agent);
      await send(tasks[0], { move: "give_up" });
      const { state } = await api(`/${tasks[39].game}/s/${tasks[39].session}`);
      await send(tasks[39], { move: state.legal_moves[0] });
      const page = await open(t, "/", screen);
      const card = page.locator(".live-games a", { hasText: agent });
      await sees(card, "1 of 40 tasks played");
      await card.focus();
      await send(tasks[1], { move: "give_up" });
      await sees(card, "2 of 40 tasks played");
    });

    test("a question names only what would be lost", async (t) => {
      const page = await open(t, "/play/fix-bolto", screen);
      await press(page, "Extra bolt 20 coins");
      await shows(page, "Coins", "0");
      await press(page, "Restart");
      await sees(page, "You would lose the extra bolt on level 1.");
    });

    test("an address is obeyed, or refused in plain words with a way on", async (t) => {
      const page = await open(t, "/play/fix-bolto?level=5", { ...screen, ...REFUSED });
      await page.locator(".picker", { hasText: "Level 5" }).waitFor();
      await page.goto("/play/boole?mode=Byte");
      await sees(page, "8 bits");
      const { replay } = await api("/boole/new", {});
      for (const [address, words, wayOn] of [
        ["/play/ball-sort?rung=5", "Ball Sort has no rungs.", "Play Ball Sort"],
        ["/play/color-sort?rung=5&seed=7)", "Its seed is “7)”", "Play Color Sort"],
        ["/play/sp80?level=0", "Level must be from 1 to", "Play sp80"],
        ["/play/boole?mode=word", "There is no mode “word”.", "Play Boole"],
        [`/watch/${replay}?attempt=99`, "This game has no attempt 99.", "Watch the latest attempt"],
      ]) {
        await page.goto(address);
        await sees(page, words);
        assert.equal(await buttonOf(page, "Try again").count(), 0);
        await page.getByRole("link", { name: wayOn }).click();
        await page.locator(".board").waitFor();
      }
    });

    test("an ARC scorecard shows its runs, and leads to their replays", async (t) => {
      const { card_id } = await api("/api/scorecard/open", {}, `arc ${size}`);
      const { guid, game_id } = await api("/api/cmd/RESET", { game_id: "sp80", card_id }, `arc ${size}`);
      await api("/api/cmd/ACTION5", { game_id, guid }, `arc ${size}`);
      const page = await open(t, `/scorecards/${card_id}`, { ...screen, ...REFUSED });
      await page.getByRole("row", { name: "Replay 1 0 of 6 1 0.0" }).waitFor();
      await assertAccessible(page);
      await page.getByRole("link", { name: "Replay 1" }).click();
      await sees(page, "1 / 1");
      await page.goto("/scorecards/nothing");
      await sees(page, "There is no such scorecard.");
    });
  });
}
