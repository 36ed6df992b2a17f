/** The board in a chat. */

import assert from "node:assert/strict";
import { type TestContext, test } from "node:test";
import { build } from "rolldown";
import { api, open, sees } from "./browser.ts";
import type * as Host from "./host.ts";

declare const host: typeof Host;

const input = `${import.meta.dirname}/host.ts`;
const { output } = await build({ input, write: false, output: { format: "iife", name: "host" } });
const HOST_PAGE =
  '<!doctype html><html lang="en"><title>Chat</title><link rel="icon" href="data:,"><main></main>';

async function chat(t: TestContext) {
  // The official client asks for a stream of notifications, which a server may refuse.
  const page = await open(t, "/", { expected: /status of 405/ });
  await page.route("/chat", (route) => route.fulfill({ contentType: "text/html", body: HOST_PAGE }));
  await page.goto("/chat");
  await page.addScriptTag({ content: output[0].code });
  return { page, app: page.frameLocator("iframe") };
}

test("new_game shows each game's board through the AppBridge", async (t) => {
  const { page, app } = await chat(t);
  for (const { id } of (await api("/games")).games) {
    const { session } = await page.evaluate((game) => host.showTool("new_game", { game }), id);
    const { text } = (await api(`/${id}/s/${session}`)).state;
    const label = (await app.getByRole("img").getAttribute("aria-label")) ?? "";
    if (id === "boole") assert.match(label, /^(Row \d: (empty|\d+|[A-Z]+)(, \w+){3}\. ?){4}$/);
    else assert.equal(label, text);
    await page.waitForFunction(() => Number(document.querySelector("iframe")?.height) > 300);
  }
  assert.equal(await app.locator("html").evaluate((root) => getComputedStyle(root).colorScheme), "dark");
});

test("get_state's board is refreshed through the host, and an error is shown", async (t) => {
  const { page, app } = await chat(t);
  const { session } = await api("/fix-bolto/new", {});
  await page.evaluate((session) => host.showTool("get_state", { session }), session);
  await sees(app, "Level 1");
  await api(`/fix-bolto/s/${session}/move`, { move: "give_up" });
  await app.getByRole("button", { name: "Refresh" }).click();
  await sees(app, "Level 1 · lost");
  await page.evaluate(() => host.showTool("get_state", { session: "no-such-game" }));
  await sees(app, "with new_game");
});
