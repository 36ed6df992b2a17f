/** The report's first figure: results against tokens or cost. */

/** @import { Entry } from "./types.js" */

import { spendingChart } from "../charts/spending.js";
import { standalone } from "../charts/standalone.js";
import { fill, h } from "../lib/dom.js";
import { hasHorizon } from "../lib/rungs.js";
import { button, card, fitted } from "../lib/widgets.js";

const UNITS = /** @type {const} */ ([
  { field: "tokens_per_task", name: "Tokens" },
  { field: "cost_per_task", name: "Cost" },
]);
const SAVED_WIDTH = 760;

/** @typedef {typeof UNITS[number]} Unit */

/** One for each suite that has anything to draw, since their results have different scales. @param {Entry[]} entries */
export function headlineCards(entries) {
  const suites = [...new Set(entries.map(({ suite }) => suite))];
  return suites.flatMap((suite) => {
    const group = entries.filter((entry) => entry.suite === suite);
    const units = UNITS.filter(({ field }) => group.some((entry) => entry[field]));
    if (!units.length) return [];
    const against = units.map(({ name }) => name.toLowerCase()).join(" or ");
    const title = `${hasHorizon(group[0]) ? "Horizon" : "Score"} against ${against}`;
    return [card(suites.length > 1 ? `${title}, in ${suite}` : title, figure(group, units))];
  });
}

/** @param {Entry[]} entries Of one suite. @param {Unit[]} units */
function figure(entries, units) {
  const place = h("div");
  let shown = units[0];
  const choices = units.map((unit) => button(unit.name, () => show(unit)));
  /** @param {Unit} unit */
  function show(unit) {
    shown = unit;
    for (const [index, choice] of choices.entries()) choice.ariaPressed = String(units[index] === unit);
    const absent = entries.filter((entry) => !entry[unit.field]).map(({ label }) => label);
    const caption = [
      "Higher and further left is better. A line joins one model’s efforts, and an upright bar is a 95% interval.",
      absent.length > 0 && ` Not drawn, with no ${unit.name.toLowerCase()} on record: ${absent.join(", ")}.`,
    ];
    fill(
      place,
      fitted((width) => chart(entries, unit, width)),
      h("p", {}, caption),
    );
  }
  show(shown);
  const save = button("Save as SVG", () => {
    const href = `data:image/svg+xml,${encodeURIComponent(standalone(chart(entries, shown, SAVED_WIDTH)))}`;
    h("a", { href, download: `parlor-${shown.name.toLowerCase()}.svg` }).click();
  });
  return [h("div", { class: "choices" }, units.length > 1 && choices, save), place];
}

/** @param {Entry[]} entries @param {Unit} unit @param {number} width */
function chart(entries, { field, name }, width) {
  // Baselines of a score belong to one run's boards.
  const baselines = entries.flatMap(({ runs }) => runs).map(({ card }) => card.baselines.filter(hasHorizon));
  const counted = entries.filter((entry) => UNITS.some((unit) => entry[unit.field]));
  // A line keeps its number and colour under either unit.
  const lines = [...new Set(counted.map(modelOf))].map((model, index) => {
    const own = counted.filter((entry) => modelOf(entry) === model);
    const points = own
      .map((entry) => ({ ...entry, spent: entry[field] ?? 0 }))
      .filter(({ spent }) => spent > 0);
    return { name: own[0].agent, number: index + 1, points: points.sort((a, b) => a.spent - b.spent) };
  });
  const drawn = lines.filter(({ points }) => points.length);
  return spendingChart(drawn, baselines.find((all) => all.length) ?? [], `${name} per task`, width);
}

/** Equal for entries that differ only in how much the model may think. @param {Entry} entry */
function modelOf({ agent, settings: { extra_body, max_tokens, task_timeout, ...conditions } }) {
  return JSON.stringify([agent, conditions]);
}
