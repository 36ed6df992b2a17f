/** Results against what they took, on a logarithmic axis, since models differ by powers of ten. */

/** @import { Horizon, Score } from "../lib/types.js" */

import { h, svg } from "../lib/dom.js";
import { hasHorizon, horizonText, TOP_RUNG } from "../lib/rungs.js";
import { percent } from "../lib/words.js";
import { axes, label, legend, levelRulers, tick } from "./axes.js";

const HEIGHT = 300;
const LINE_HEIGHT = 13;
const LETTER_WIDTH = 6.6;
const RUNG_AXIS = {
  ticks: [1, 5, 9, 13, 17].map(tick),
  span: /** @type {[number, number]} */ ([0.4, TOP_RUNG + 0.6]),
};
const SHARE_AXIS = {
  ticks: [0, 0.5, 1].map((at) => ({ at, text: percent(at) })),
  span: /** @type {[number, number]} */ ([0, 1]),
};
const AMOUNT = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });

/** @param {(Score & {spent: number})[]} players Each has spent more than 0.
 * @param {(Horizon & {agent: string})[]} baselines @param {string} unit @param {number} width */
export function spendingChart(players, baselines, unit, width) {
  const powers = players.map(({ spent }) => Math.log10(spent));
  const [least, most] = [Math.floor(Math.min(...powers)), Math.floor(Math.max(...powers)) + 1];
  const ticks = Array.from({ length: most - least + 1 }, (_, index) => least + index);
  const isOnRungs = players.every(hasHorizon);
  const { x, y, plot, marks, viewBox } = axes(
    [width, HEIGHT],
    { ticks: ticks.map((at) => ({ at, text: AMOUNT.format(10 ** at) })), span: [least, most] },
    isOnRungs ? RUNG_AXIS : SHARE_AXIS,
    { top: 24, bottom: 40, right: baselines.length ? 78 : 14 },
  );
  const points = players
    .map((player, index) => {
      const [result, interval, text] = hasHorizon(player)
        ? [player.horizon, player.horizon_ci95, horizonText(player)]
        : [player.score, player.ci95, percent(player.score)];
      const words = `${player.agent}: ${text} at ${AMOUNT.format(player.spent)}`;
      return { name: player.agent, cx: x(powers[index]), cy: y(result), ends: interval.map(y), words };
    })
    .sort((a, b) => a.cy - b.cy);
  const dots = points.map(({ cx, cy, ends: [low, high], words }) =>
    svg(
      "g",
      { class: "own" },
      svg("title", {}, words),
      svg("path", { class: "crossing", d: `M${cx - 4} ${low}h8m-4 0V${high}m-4 0h8` }),
      svg("circle", { cx, cy, r: 5 }),
    ),
  );
  const chart = svg(
    "svg",
    {
      class: "chart",
      viewBox,
      role: "img",
      "aria-label": `${unit}. ${points.map(({ words }) => words).join("; ")}`,
    },
    marks,
    levelRulers(baselines, y, plot),
    dots,
    svg("g", { class: "tally" }, names(points, (plot.left + plot.right) / 2)),
    label(isOnRungs ? "Horizon" : "Score", 0, 11, "start"),
    label(unit, (plot.left + plot.right) / 2, plot.bottom + 36),
  );
  return h("figure", {}, chart, legend([["own", "A run, with its 95% interval"]]));
}

/** Each name stands on its point's inner side, and moves down until it clears those above.
 * @param {{name: string, cx: number, cy: number}[]} points From the top. @param {number} middle */
function names(points, middle) {
  /** @type {{left: number, right: number, line: number}[]} */
  const placed = [];
  return points.map(({ name, cx, cy }) => {
    const length = name.length * LETTER_WIDTH;
    const left = cx < middle ? cx + 9 : cx - 9 - length;
    const near = placed.filter((other) => other.left < left + length && left < other.right);
    const line = Math.max(cy + 4, ...near.map((other) => other.line + LINE_HEIGHT));
    placed.push({ left, right: left + length, line });
    return cx < middle ? label(name, cx + 9, line, "start") : label(name, cx - 9, line, "end");
  });
}
