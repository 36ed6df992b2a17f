/** Scores as tables with error bars. */

/** @import { Leaderboard, Row, Score, Settings } from "../lib/types.js" */

import { url } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { emptyState, row, table } from "../lib/widgets.js";
import { counted, percent } from "../lib/words.js";

const PROTOCOLS = { api: "Own requests", turns: "Turn by turn", plan: "One plan per task" };

/** @param {Settings} settings */
export function settingsName({ protocol, legal_moves, solver_moves }) {
  const shown = (/** @type {boolean} */ isShown) => (isShown ? "shown" : "hidden");
  return `${PROTOCOLS[protocol]} · legal moves ${shown(legal_moves)} · par ${shown(solver_moves)}`;
}

/** @param {Score} score */
export function scoreBar({ score, ci95: [low, high] }) {
  const place = (/** @type {number} */ share) => `${100 * Math.max(0, Math.min(1, share))}%`;
  const style = { "--score": place(score), "--low": place(low), "--high": place(high) };
  const figures = h(
    "span",
    {},
    h("b", {}, percent(score)),
    h("small", {}, `${Math.round(100 * low)}–${Math.round(100 * high)}`),
  );
  return h("div", { class: "score" }, h("div", { class: "bar", style }, h("i")), figures);
}

/** One table for each group of settings, since runs are never ranked across them.
 * @param {Leaderboard} leaderboard @param {string} suite */
export function standings({ rows, baselines }, suite) {
  /** @param {Row | Score} entry */
  const line = (entry) => {
    if (!("rank" in entry)) {
      const baseline = row(
        "",
        h("div", { class: "who" }, entry.agent, h("small", {}, "baseline")),
        scoreBar(entry),
      );
      baseline.className = "baseline";
      return baseline;
    }
    const link = h("a", { href: url`compare?agent=${entry.agent}&suite=${suite}` }, entry.agent);
    const about = h("small", {}, counted(entry.runs, "run"), entry.verified && " · ✓ verified");
    return row(entry.rank, h("div", { class: "who" }, link, about), scoreBar(entry));
  };
  /** @param {string} title @param {Row[]} group */
  const ranking = (title, group) => {
    const lines = [...group, ...baselines].sort((a, b) => b.score - a.score).map(line);
    const scores = table(title, ["Rank", "Agent", "Score, 95% interval"], lines, "standings");
    return h("div", { class: "card" }, h("p", { class: "eyebrow" }, title), scores);
  };
  const titles = [...new Set(rows.map(({ settings }) => settingsName(settings)))];
  const groups = titles.map((title) =>
    ranking(
      title,
      rows.filter(({ settings }) => settingsName(settings) === title),
    ),
  );
  if (groups.length) return h("div", { class: "column" }, groups);
  const invitation = emptyState(
    "No agent is ranked yet",
    `Connect one, and say “run the ${suite} benchmark”.`,
  );
  return h("div", { class: "column" }, invitation, baselines.length > 0 && ranking("The scores to beat", []));
}
