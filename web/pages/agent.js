/** One agent's record in a suite, down to each replay. */

/** @import { Child } from "../lib/dom.js" */
/** @import { AgentRecord, Game, Horizon, Leaderboard, ParBand, Row, Run, RunGroup, Score, Settings, Task } from "../lib/types.js" */

import { resultBar } from "../charts/bars.js";
import { curveChart } from "../charts/curve.js";
import { staircaseChart } from "../charts/staircase.js";
import { winRateChart } from "../charts/win-rate.js";
import { ask, listGames, url } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { hasHorizon, horizonText, intervalText } from "../lib/rungs.js";
import { card, emptyState, factList, fitted, row, table } from "../lib/widgets.js";
import { capitalized, dateOf, duration, outcomeName, percent } from "../lib/words.js";
import { suiteTabs } from "./leaderboard.js";
import { limitNotes, rowLink, settingsName } from "./run-words.js";

/** @param {string} replay */
const watchLink = (replay) => url`watch/${replay}`;

/** @param {{settings: Settings}} entry */
const settingsKey = ({ settings }) => JSON.stringify(settings);

/** @param {{settings: Settings, ranked: boolean}} entry */
function conditionsOf({ settings, ranked }) {
  return [settingsName(settings), ...limitNotes(settings), ranked ? "ranked" : "not ranked"].join(" · ");
}

/** One group of runs is on show: that of the address's `run` or `settings`, or else the first.
 * @param {string} name @param {string} suite @param {URLSearchParams} query @returns {Promise<[string, Node[]]>} */
export async function agentPage(name, suite, query) {
  /** @type {[AgentRecord, Leaderboard, Game[], HTMLElement]} */
  const [record, { rows }, games, tabs] = await Promise.all([
    ask(url`agents?name=${name}&suite=${suite}`),
    ask(url`leaderboard?suite=${suite}`),
    listGames(),
    suiteTabs(suite, (other) => url`compare?agent=${name}&suite=${other}`),
  ]);
  const { agent, baselines } = record;
  const ownRows = rows.filter((row) => row.agent === agent);
  const groups = withEveryRow(record.groups, ownRows);
  const group =
    groups.find(({ runs }) => runs.includes(query.get("run") ?? "")) ??
    groups.find((group) => group.ranked && settingsKey(group) === query.get("settings")) ??
    groups.at(0);
  const about = h(
    "p",
    {},
    group && `${conditionsOf(group)} · `,
    h("a", { href: url`compare?suite=${suite}` }, "Leaderboard"),
  );
  const title = h("header", { class: "title" }, h("h1", {}, agent), about);
  /** @param {Child[]} body @returns {[string, Node[]]} */
  const page = (...body) => [agent, [h("div", { class: "column" }, title, tabs, body)]];
  if (!group) return page(emptyState("No finished run in this suite"));

  // A row counts all its runs, and a group only the recent ones.
  const row = ownRows.find((row) => group.ranked && settingsKey(row) === settingsKey(group));
  const [result, count] = [row ?? group, row?.runs ?? group.runs.length];
  const runs = record.runs.filter(({ id }) => group.runs.includes(id));
  const details = runs.map((run) => runDetails(run, run === runs[0], baselines, games));
  const linked = details[runs.findIndex(({ id }) => id === query.get("run"))];
  if (linked && !history.state) {
    for (const run of details) run.open = run === linked;
    requestAnimationFrame(() => linked.scrollIntoView({ block: "nearest" }));
  }
  keepOpen(details);
  const others = groups.filter((other) => other !== group);
  return page(
    hasHorizon(result) ? horizonCard(result, count, baselines) : row && scoreCard(row),
    !hasHorizon(result) && winRateCard({ agent, by_par: group.by_par }, baselines),
    card(
      "Runs",
      count > runs.length && h("p", {}, "Older runs count too, but are not listed."),
      h("div", {}, details),
    ),
    others.length > 0 && othersCard(others, agent, suite),
  );
}

/** Adds an empty group for each row whose runs are too old to be listed.
 * @param {RunGroup[]} groups @param {Row[]} rows @returns {RunGroup[]} */
function withEveryRow(groups, rows) {
  const listed = groups.filter(({ ranked }) => ranked).map(settingsKey);
  const old = rows.filter((row) => !listed.includes(settingsKey(row)));
  return [...groups, ...old.map(({ settings }) => ({ settings, ranked: true, runs: [], by_par: [] }))];
}

/** @param {RunGroup[]} groups @param {string} agent @param {string} suite */
function othersCard(groups, agent, suite) {
  const items = groups.map((group) => {
    const href = group.ranked
      ? rowLink(agent, suite, group.settings)
      : url`compare?agent=${agent}&suite=${suite}&run=${group.runs[0]}`;
    return h("li", {}, h("a", { href }, conditionsOf(group)));
  });
  return card("Other runs, counted apart", h("ul", { class: "help" }, items));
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

/** @param {Horizon} fit @param {number} runs @param {Score[]} baselines */
function horizonCard(fit, runs, baselines) {
  const won = fit.by_rung.reduce((sum, { wins }) => sum + wins, 0);
  const played = fit.by_rung.reduce((sum, { wins, losses }) => sum + wins + losses, 0);
  return card(
    "Chance of a win at each rung",
    factList([
      ["Horizon", horizonText(fit)],
      ["95% interval", intervalText(fit)],
      ["Won", `${won}/${played}`],
      ["Runs", runs],
    ]),
    fitted((width) => curveChart(fit, baselines.filter(hasHorizon), width)),
    h("p", {}, "The horizon is where the curve crosses 50%."),
  );
}

/** @param {Row} row */
function scoreCard({ score, ci95, runs }) {
  return card(
    "On the leaderboard",
    factList([
      ["Score", percent(score)],
      ["95% interval", ci95.map(percent).join("–")],
      ["Runs", runs],
    ]),
  );
}

/** @param {{agent: string, by_par: ParBand[]}} player @param {Score[]} baselines */
function winRateCard(player, baselines) {
  if (!player.by_par.length) return undefined;
  return card(
    "Win rate against par",
    h("p", {}, "A higher par is a longer puzzle."),
    fitted((width) => winRateChart([player, ...baselines], width)),
  );
}

/** @param {Run} run @param {boolean} isLatest @param {Score[]} baselines @param {Game[]} games */
function runDetails(run, isLatest, baselines, games) {
  const summary = h("summary", {}, h("div", { class: "who" }, dateOf(run.created)), resultBar(run));
  if (!hasHorizon(run))
    return h("details", { id: run.id, class: "run" }, summary, scoreTable(run.tasks, games));
  return h(
    "details",
    { id: run.id, class: "run", open: isLatest },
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
