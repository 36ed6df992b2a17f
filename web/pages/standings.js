/** Scores as tables with error bars. */

/** @import { Leaderboard, Row, Score } from "../lib/types.js" */

import { resultBar, rungAxis } from "../charts/bars.js";
import { h } from "../lib/dom.js";
import { hasHorizon } from "../lib/rungs.js";
import { emptyState, row, table } from "../lib/widgets.js";
import { counted } from "../lib/words.js";
import { limitNotes, rowLink, settingsName, TOOLS, toolsName } from "./run-words.js";

/** One table for each group of settings, since runs are never ranked across them.
 * @param {Leaderboard} leaderboard @param {string} suite
 * @param {{isBrief?: boolean}} look Brief standings have the baselines in their first table only. */
export function standings({ rows, baselines }, suite, { isBrief } = {}) {
  const order = Object.keys(TOOLS);
  const sorted = rows.toSorted(
    (a, b) => departures(a) - departures(b) || order.indexOf(a.tools) - order.indexOf(b.tools),
  );
  const titles = [...new Set(sorted.map(({ settings }) => settingsName(settings)))];
  const groups = titles.map((title, index) => {
    const group = rows.filter(({ settings }) => settingsName(settings) === title);
    return ranking(title, [...group, ...(isBrief && index ? [] : baselines)], suite);
  });
  if (groups.length) return h("div", { class: "column" }, groups);
  const invitation = emptyState("No agent is ranked yet", `Connect one, and say “${promptFor(suite)}”.`);
  const toBeat = baselines.length > 0 && ranking("The scores to beat", baselines, suite);
  return h("div", { class: "column" }, !(isBrief && toBeat) && invitation, toBeat);
}

/** How many settings are not the defaults. In a suite that hides par, every row has that one. @param {Row} row */
function departures({ settings }) {
  return [settings.protocol !== "api", !settings.legal_moves, !settings.solver_moves].filter(Boolean).length;
}

/** @param {string} suite */
export function promptFor(suite) {
  return `Run the Parlor ${suite} benchmark`;
}

/** @param {string} title @param {(Row | Score)[]} entries @param {string} suite */
function ranking(title, entries, suite) {
  const lines = entries
    .toSorted((a, b) => (b.horizon ?? b.score) - (a.horizon ?? a.score))
    .map((entry) => ("rank" in entry ? agentLine(entry, suite) : baselineLine(entry)));
  const fit = entries.find(hasHorizon);
  const scores = fit
    ? table(title, ["Rank", "Agent", ["Horizon, 95% interval", rungAxis(fit)]], lines, "standings horizons")
    : table(title, ["Rank", "Agent", "Score, 95% interval"], lines, "standings");
  return h("div", { class: "card" }, h("p", { class: "eyebrow" }, title), scores);
}

/** @param {Row} entry @param {string} suite */
function agentLine(entry, suite) {
  const { rank, agent, runs, verified, solver_on, open_runs, lapsed_runs } = entry;
  const link = h("a", { href: rowLink(agent, suite, entry.settings) }, agent);
  const facts = [
    counted(runs, "run"),
    open_runs > 0 && `${open_runs} more unfinished`,
    lapsed_runs > 0 && `${lapsed_runs} more left past the deadline`,
    toolsName(entry.settings),
    ...limitNotes(entry.settings),
    solver_on && "solver was on",
    verified && "✓ verified",
  ];
  const about = h("small", {}, facts.filter(Boolean).join(" · "));
  return row(rank, h("div", { class: "who" }, link, about), resultBar(entry));
}

/** @param {Score} entry */
function baselineLine(entry) {
  const about = h("small", {}, "baseline");
  const line = row("", h("div", { class: "who" }, entry.agent, about), resultBar(entry));
  line.className = "baseline";
  return line;
}
