/** What the charts share. A chart makes elements from its arguments alone: it fetches and measures nothing. */

import { h, svg } from "../lib/dom.js";

/** @typedef {{at: number, text: string | number}} Tick */

const MARGIN = { left: 36, right: 14, top: 14, bottom: 24 };
/** Keeps the first and the last point off the plot's edges. */
const INSET = 8;
const LINE_HEIGHT = 12;

/** Axes with a few ticks, and the functions that place values on them.
 * @param {[number, number]} size
 * @param {{ticks: Tick[], span: [number, number]}} across @param {{ticks: Tick[], span: [number, number]}} up
 * @param {Partial<typeof MARGIN>} [room] Around the plot. */
export function axes([width, height], across, up, room) {
  const margin = { ...MARGIN, ...room };
  const plot = { ...margin, right: width - margin.right, bottom: height - margin.bottom };
  const x = linear(across.span, plot.left + INSET, plot.right - INSET);
  const y = linear(up.span, plot.bottom, plot.top);
  const marks = [
    ...up.ticks.map(({ at }) => svg("path", { class: "rule", d: `M${plot.left} ${y(at)}H${plot.right}` })),
    ...up.ticks.map(({ at, text }) => label(text, plot.left - 5, y(at) + 4, "end")),
    ...across.ticks.map(({ at, text }) => label(text, x(at), plot.bottom + 19)),
  ];
  return { x, y, plot, marks, viewBox: `0 0 ${width} ${height}` };
}

/** @param {[number, number]} span @param {number} from @param {number} to */
function linear([least, most], from, to) {
  return (/** @type {number} */ value) => from + ((value - least) / (most - least || 1)) * (to - from);
}

/** @param {string | number} text @param {number} x @param {number} y @param {"start" | "middle" | "end"} anchor */
export function label(text, x, y, anchor = "middle") {
  return svg("text", { x, y, "text-anchor": anchor }, text);
}

/** @param {number} at @returns {Tick} */
export function tick(at) {
  return { at, text: at };
}

/** About `count` whole numbers from 0 up. @param {number} most @param {number} count */
export function ticks(most, count) {
  const step = Math.max(1, Math.ceil(most / count));
  return Array.from({ length: Math.floor(most / step) + 1 }, (_, index) => tick(index * step));
}

/** @param {[kind: string, text: string][]} entries */
export function legend(entries) {
  return h(
    "ul",
    { class: "legend" },
    entries.map(([kind, text]) => h("li", { class: kind }, text)),
  );
}

/** A line across the plot at each baseline's horizon. Each name moves down until it clears the one above.
 * @param {{agent: string, horizon: number}[]} baselines @param {(rung: number) => number} y
 * @param {{left: number, right: number}} plot */
export function levelRulers(baselines, y, { left, right }) {
  let middle = -Infinity;
  return baselines
    .toSorted((a, b) => b.horizon - a.horizon)
    .map(({ agent, horizon }) => {
      middle = Math.max(y(horizon), middle + LINE_HEIGHT);
      const line = svg("path", { d: `M${left} ${y(horizon)}H${right}L${right + 5} ${middle}` });
      return svg("g", { class: "ruler" }, line, label(agent, right + 7, middle + 4, "start"));
    });
}
