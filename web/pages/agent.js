/** One agent's record in a suite, down to each replay. */

/** @import { AgentRecord, Game, Run } from "../lib/types.js" */

import { ask, listGames, url } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { card, emptyState, row, table } from "../lib/widgets.js";
import { capitalized, counted, dateOf, percent } from "../lib/words.js";
import { winRateChart } from "./charts.js";
import { suiteTabs } from "./leaderboard.js";
import { scoreBar, settingsName } from "./standings.js";

/** @param {string} name @param {string} suite @returns {Promise<[string, Node[]]>} */
export async function agentPage(name, suite) {
  /** @type {[AgentRecord, Game[], HTMLElement]} */
  const [record, games, tabs] = await Promise.all([
    ask(url`agents?name=${name}&suite=${suite}`),
    listGames(),
    suiteTabs(suite, (other) => url`compare?agent=${name}&suite=${other}`),
  ]);
  const { agent, runs, by_par, baselines } = record;
  const about = h(
    "p",
    {},
    `${counted(runs.length, "recent run")} · `,
    h("a", { href: url`compare?suite=${suite}` }, "Leaderboard"),
  );
  const title = h("header", { class: "title" }, h("h1", {}, agent), about);
  const chart =
    by_par.length > 0 &&
    card(
      "Win rate against par",
      h("p", {}, "A higher par is a longer puzzle."),
      winRateChart([record, ...baselines]),
    );
  const history = runs.length
    ? card(
        "Runs",
        h(
          "div",
          {},
          runs.map((run) => runDetails(run, games)),
        ),
      )
    : emptyState("No finished run in this suite");
  return [agent, [h("div", { class: "column" }, title, tabs, chart, history)]];
}

/** @param {Run} run @param {Game[]} games */
function runDetails(run, games) {
  const about = h("small", {}, settingsName(run.settings), !run.ranked && " · not ranked");
  const summary = h("summary", {}, h("div", { class: "who" }, dateOf(run.created), about), scoreBar(run));
  const rows = run.tasks.map(({ game, outcome, actions, solver_moves, score, replay }) =>
    row(
      h("a", { href: url`watch/${replay}` }, games.find(({ id }) => id === game)?.name ?? game),
      h("span", { class: `badge ${outcome}` }, capitalized(outcome.replaceAll("_", " "))),
      `${actions} / ${solver_moves ?? "–"}`,
      percent(score),
    ),
  );
  return h(
    "details",
    { class: "run" },
    summary,
    table("Tasks", ["Replay", "Outcome", "Moves / par", "Score"], rows),
  );
}
