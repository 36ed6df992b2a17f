/** The leaderboard of one suite. */

/** @import { Leaderboard } from "../lib/types.js" */

import { ask, url } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { capitalized } from "../lib/words.js";
import { standings } from "./standings.js";

/** @param {string} current @param {(suite: string) => string} linkTo */
export async function suiteTabs(current, linkTo) {
  /** @type {{suites: {name: string, summary: string, ranked: boolean}[]}} */
  const { suites } = await ask("suites");
  const tabs = suites
    .filter(({ name, ranked }) => ranked || name === current)
    .map(({ name }) =>
      h("a", { href: linkTo(name), "aria-current": name === current && "page" }, capitalized(name)),
    );
  const summary = suites.find(({ name }) => name === current)?.summary;
  return h(
    "div",
    { class: "suites" },
    h("nav", { class: "tabs", "aria-label": "Suites" }, tabs),
    h("p", {}, summary),
  );
}

/** @param {string} suite @returns {Promise<[string, Node[]]>} */
export async function leaderboardPage(suite) {
  /** @type {[Leaderboard, HTMLElement]} */
  const [leaderboard, tabs] = await Promise.all([
    ask(url`leaderboard?suite=${suite}`),
    suiteTabs(suite, (name) => url`compare?suite=${name}`),
  ]);
  const pitch = "Every finished run counts. Where two intervals overlap, the order may be luck.";
  const title = h("header", { class: "title" }, h("h1", {}, "Leaderboard"), h("p", {}, pitch));
  const note =
    "Baselines are players without a model. A name is verified if it has a key and the server gives no hints.";
  const page = h(
    "div",
    { class: "column" },
    title,
    tabs,
    standings(leaderboard, suite),
    h("p", { class: "muted" }, note),
  );
  return ["Leaderboard", [page]];
}
