/** One agent's record in a suite, down to each replay. */

/** @import { AgentRecord, Game, Horizon, Run, Task } from "../lib/types.js" */

import { resultBar } from "../charts/bars.js";
import { curveChart } from "../charts/curve.js";
import { staircaseChart } from "../charts/staircase.js";
import { winRateChart } from "../charts/win-rate.js";
import { ask, listGames, url } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { hasHorizon, horizonText, intervalText } from "../lib/rungs.js";
import { card, emptyState, factList, fitted, row, table } from "../lib/widgets.js";
import { capitalized, counted, dateOf, duration, outcomeName, percent } from "../lib/words.js";
import { suiteTabs } from "./leaderboard.js";
import { limitNotes, settingsName } from "./run-words.js";

/** @param {string} replay */
const watchLink = (replay) => url`watch/${replay}`;

/** @param {string} name @param {string} suite @returns {Promise<[string, Node[]]>} */
export async function agentPage(name, suite) {
  /** @type {[AgentRecord, Game[], HTMLElement]} */
  const [record, games, tabs] = await Promise.all([
    ask(url`agents?name=${name}&suite=${suite}`),
    listGames(),
    suiteTabs(suite, (other) => url`compare?agent=${name}&suite=${other}`),
  ]);
  const { agent, runs } = record;
  const about = h(
    "p",
    {},
    `${counted(runs.length, "recent run")} · `,
    h("a", { href: url`compare?suite=${suite}` }, "Leaderboard"),
  );
  const title = h("header", { class: "title" }, h("h1", {}, agent), about);
  const details = runs.map((run) => runDetails(run, record, games));
  const asked = new URLSearchParams(location.search).get("run");
  const linked = details[runs.findIndex(({ id }) => id === asked)];
  if (linked && !history.state) {
    for (const run of details) run.open = run === linked;
    requestAnimationFrame(() => linked.scrollIntoView({ block: "nearest" }));
  }
  keepOpen(details);
  const body = runs.length
    ? [hasHorizon(record) ? horizonCard(record) : winRateCard(record), card("Runs", h("div", {}, details))]
    : emptyState("No finished run in this suite");
  return [agent, [h("div", { class: "column" }, title, tabs, body)]];
}

/** Notes in the history which parts are open, so that Back finds them so. @param {HTMLDetailsElement[]} runs */
function keepOpen(runs) {
  const parts = runs.flatMap((run) => [run, ...run.querySelectorAll("details")]);
  const note = () => history.replaceState({ open: parts.filter(({ open }) => open).map(({ id }) => id) }, "");
  for (const part of parts) {
    part.open = history.state?.open?.includes(part.id) ?? part.open;
    part.ontoggle = note;
  }
}

/** @param {AgentRecord & Horizon} record */
function horizonCard(record) {
  const { by_rung, baselines, runs } = record;
  const won = by_rung.reduce((sum, { wins }) => sum + wins, 0);
  const played = by_rung.reduce((sum, { wins, losses }) => sum + wins + losses, 0);
  const note =
    "The horizon is where the curve crosses 50%. It pools the runs with the settings of the latest:";
  return card(
    "Chance of a win at each rung",
    factList([
      ["Horizon", horizonText(record)],
      ["95% interval", intervalText(record)],
      ["Won", `${won}/${played}`],
    ]),
    fitted((width) => curveChart(record, baselines.filter(hasHorizon), width)),
    h("p", {}, `${note} ${settingsName(runs[0].settings).toLowerCase()}.`),
  );
}

/** @param {AgentRecord} record */
function winRateCard(record) {
  if (!record.by_par?.length) return undefined;
  return card(
    "Win rate against par",
    h("p", {}, "A higher par is a longer puzzle."),
    fitted((width) => winRateChart([record, ...record.baselines], width)),
  );
}

/** @param {Run} run @param {AgentRecord} record @param {Game[]} games */
function runDetails(run, { runs, baselines }, games) {
  const notes = [settingsName(run.settings), ...limitNotes(run.settings), !run.ranked && "not ranked"];
  const about = h("small", {}, notes.filter(Boolean).join(" · "));
  const summary = h("summary", {}, h("div", { class: "who" }, dateOf(run.created), about), resultBar(run));
  if (!hasHorizon(run))
    return h("details", { id: run.id, class: "run" }, summary, scoreTable(run.tasks, games));
  return h(
    "details",
    { id: run.id, class: "run", open: run === runs[0] },
    summary,
    fitted((width) => staircaseChart(run, baselines.filter(hasHorizon), width, watchLink)),
    h(
      "details",
      { id: `${run.id}-tasks` },
      h("summary", {}, "Each task and its replay"),
      rungTable(run.tasks),
    ),
  );
}

/** @param {Task[]} tasks @param {Game[]} games */
function scoreTable(tasks, games) {
  const rows = tasks.map((task, index) => {
    const name = games.find(({ id }) => id === task.game)?.name ?? task.game;
    const link = h("a", { href: watchLink(task.replay) }, `${index + 1}. ${name}`);
    return row(link, ...resultCells(task), percent(task.score));
  });
  return table("Tasks", ["Replay", ...RESULT_HEADS, "Score"], rows);
}

/** @param {Task[]} tasks */
function rungTable(tasks) {
  const rows = tasks.map((task, index) => {
    const name = `Task ${index + 1}`;
    const link = task.replay ? h("a", { href: watchLink(task.replay) }, name) : name;
    const effort = task.replay && task.effort && h("small", {}, ` (${task.effort.toFixed(1)})`);
    return row(link, h("span", {}, task.rung, effort || undefined), ...resultCells(task));
  });
  return table("Tasks", ["Replay", "Rung (effort)", ...RESULT_HEADS], rows);
}

const RESULT_HEADS = ["Outcome", "Actions / par", "Time"];

/** @param {Task} task */
function resultCells({ outcome, replay, actions, solver_moves, seconds }) {
  return [
    h("span", { class: `badge ${outcome}` }, replay ? capitalized(outcomeName(outcome)) : "Never dealt"),
    replay ? `${actions} / ${solver_moves ?? "–"}` : "–",
    typeof seconds === "number" ? duration(seconds) : "–",
  ];
}
