/** The leaderboard of one suite. */

/** @import { Leaderboard, Suite } from "../lib/types.js" */

import { ask, url } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { hasHorizon } from "../lib/rungs.js";
import { capitalized } from "../lib/words.js";
import { standings } from "./standings.js";

const NOTES = [
  "Tools are enforced where Parlor ran the agent with its own tools off, and otherwise are its own word. Runs with different tools or settings are ranked apart.",
  "A name is verified if it has a key and the server gives no hints. Baselines are players without a model.",
  "Where the solver was on, the server would have solved a copy of any task for whoever asked.",
];
const SEARCH_NOTE = "search:N backtracks, and gives up after N positions.";

/** @param {string} current A suite's name or id. @param {(suite: string) => string} linkTo */
export async function suiteTabs(current, linkTo) {
  /** @type {{suites: Suite[]}} */
  const { suites } = await ask("suites");
  const shown = suites.find(({ id, name }) => name === current || id === current);
  const tabs = suites
    .filter((suite) => suite.ranked || suite === shown)
    .map((suite) =>
      h(
        "a",
        { href: linkTo(suite.name), "aria-current": suite === shown && "page" },
        capitalized(suite.name),
      ),
    );
  return h(
    "div",
    { class: "suites" },
    h("nav", { class: "tabs", "aria-label": "Suites" }, tabs),
    h(
      "p",
      {},
      shown?.summary ?? `${current} is retired. Its results stay here, and no new run can join them.`,
    ),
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
  const notes = leaderboard.baselines.some(hasHorizon) ? [...NOTES, SEARCH_NOTE] : NOTES;
  const page = h(
    "div",
    { class: "column" },
    title,
    tabs,
    standings(leaderboard, suite),
    h("p", { class: "muted" }, notes.join(" ")),
  );
  return ["Leaderboard", [page]];
}
