/** The charts that set the runs side by side. */

/** @import { Reported } from "./types.js" */

import { outcomesChart } from "../charts/outcomes.js";
import { spendingChart } from "../charts/spending.js";
import { h } from "../lib/dom.js";
import { hasHorizon } from "../lib/rungs.js";
import { card, fitted } from "../lib/widgets.js";

const UNITS = /** @type {const} */ ([
  ["tokens", "Tokens per task"],
  ["cost", "Cost per task"],
]);

/** One for each suite, since their results have different scales. @param {Reported[]} runs */
export function spendingCards(runs) {
  const suites = [...new Set(runs.map(({ card }) => card.suite))];
  return suites.map((suite) => {
    const group = runs.filter(({ card }) => card.suite === suite);
    const measure = hasHorizon(group[0].card) ? "Horizon" : "Score";
    const title = `${measure} against tokens${group.some(({ card }) => card.cost) ? " and cost" : ""}`;
    return card(suites.length > 1 ? `${title}, in ${suite}` : title, spending(group));
  });
}

/** @param {Reported[]} runs Of one suite. */
function spending(runs) {
  // Baselines of a score belong to one run's boards.
  const baselines = runs.map(({ card }) => card.baselines.filter(hasHorizon)).find((all) => all.length) ?? [];
  const charts = UNITS.flatMap(([unit, axis]) => {
    const points = runs.flatMap(({ name, card }) => {
      const spent = (card[unit] ?? 0) / card.tasks.length;
      return spent > 0 ? [{ ...card, agent: name, spent }] : [];
    });
    return points.length ? [fitted((width) => spendingChart(points, baselines, axis, width))] : [];
  });
  const why = "Tokens are counted only where parlor bench calls a model.";
  if (!charts.length) return [h("p", {}, `No run here has a count of tokens. ${why}`)];
  const absent = runs.filter(({ card }) => !card.tokens).map(({ name }) => name);
  return [
    h("div", { class: "abreast" }, charts),
    absent.length > 0 && h("p", {}, `Not drawn: ${absent.join(", ")}. ${why}`),
  ];
}

/** @param {Reported[]} runs */
export function endingsCard(runs) {
  return card("How tasks ended", outcomesChart(runs.map(({ name, card }) => ({ ...card, agent: name }))));
}
