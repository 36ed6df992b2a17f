/** Results against what they took, on a logarithmic axis, since models differ by powers of ten.
 *
 * Names would bury the points, so each point has its line's number, and the names stand in a key. */

/** @import { Horizon, Score } from "../lib/types.js" */

import { svg } from "../lib/dom.js";
import { hasHorizon, horizonText, rungsUpTo } from "../lib/rungs.js";
import { percent } from "../lib/words.js";
import { axes, label, levelRulers, tick } from "./axes.js";

/** @typedef {Score & {label: string, variant: string, spent: number}} Point It has spent more than 0. */
/** @typedef {{name: string, number: number, points: Point[]}} Line Its points are in order of spending. */
/** @typedef {{left: number, right: number, top: number, bottom: number}} Box */

const LINE_HEIGHT = 15;
/** A little more than the mean at this chart's font size. */
const LETTER_WIDTH = 7;
const RADIUS = 8;
const KEY_WIDTH = 340;
/** White digits can be read on each, and each on a light or a dark page. */
const COLORS = [
  "#2f6fde",
  "#c8500f",
  "#12855a",
  "#b83a9b",
  "#7a5ae0",
  "#8c6d0a",
  "#0e8094",
  "#d0313f",
  "#6b7280",
  "#5c8010",
];
const AMOUNT = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });

/** @param {Line[]} lines @param {(Horizon & {agent: string})[]} baselines
 * @param {string} unit @param {number} width */
export function spendingChart(lines, baselines, unit, width) {
  const all = lines.flatMap(({ points }) => points);
  const isOnRungs = all.every(hasHorizon);
  const up = isOnRungs ? rungAxis(all) : shareAxis();
  const rulers = baselines.filter(({ horizon }) => up.span[0] <= horizon && horizon <= up.span[1]);
  const height = all.length > 3 ? 440 : 300;
  const room = { left: isOnRungs ? 22 : 40, top: 26, bottom: 42, right: rulers.length ? 84 : 14 };
  const { x, y, plot, marks } = axes([width, height], amountAxis(all, width - room.right), up, room);

  const dots = lines.flatMap(({ number, points }) =>
    points.map((point) => {
      const { result, interval, text } = resultOf(point);
      const words = `${point.label}: ${text} at ${AMOUNT.format(point.spent)}`;
      const [cx, cy] = [x(Math.log10(point.spent)), y(result)];
      return { number, cx, cy, ends: interval.map(y), words, variant: point.variant };
    }),
  );
  const intervals = dots.map(({ number, cx, ends: [low, high] }) =>
    svg("path", { d: `M${cx - 3} ${low}h6m-3 0V${high}m-3 0h6`, stroke: colorOf(number), opacity: 0.45 }),
  );
  const joins = lines.map(({ number }) => {
    const points = dots.filter((dot) => dot.number === number).map(({ cx, cy }) => [cx, cy]);
    return svg("polyline", { points: points.join(" "), stroke: colorOf(number), "stroke-width": 2 });
  });
  const names = key(lines, width, height + 12);
  const description = `${unit}. ${dots.map(({ words }) => words).join("; ")}`;
  return svg(
    "svg",
    {
      class: "chart spending",
      viewBox: `0 0 ${width} ${names.bottom}`,
      role: "img",
      "aria-label": description,
    },
    marks,
    levelRulers(rulers, y, plot),
    svg("g", { fill: "none" }, intervals, joins),
    svg("g", { class: "tally" }, variantLabels(dots, plot)),
    dots.map(({ number, cx, cy, words }) => mark(number, cx, cy, words)),
    label(isOnRungs ? "Horizon, in rungs" : "Score", 0, 11, "start"),
    label(`${unit} (log scale)`, (plot.left + plot.right) / 2, plot.bottom + 38),
    names.entries,
  );
}

/** @param {Score} point */
function resultOf(point) {
  return hasHorizon(point)
    ? { result: point.horizon, interval: point.horizon_ci95, text: horizonText(point) }
    : { result: point.score, interval: point.ci95, text: percent(point.score) };
}

/** Only the rungs that the intervals reach, so that the points spread out. @param {Score[]} points */
function rungAxis(points) {
  const ends = points.flatMap((point) => resultOf(point).interval);
  const [least, most] = [Math.floor(Math.min(...ends)), Math.ceil(Math.max(...ends))];
  const ticks = rungsUpTo(most)
    .filter((rung) => least <= rung)
    .map(tick);
  return { ticks, span: /** @type {[number, number]} */ ([least - 0.4, most + 0.4]) };
}

function shareAxis() {
  const ticks = [0, 0.25, 0.5, 0.75, 1].map((at) => ({ at, text: percent(at) }));
  return { ticks, span: /** @type {[number, number]} */ ([-0.03, 1]) };
}

/** Ticks at 1, 2 and 5 where there is room, and else at powers of ten. @param {Point[]} points @param {number} width */
function amountAxis(points, width) {
  const powers = points.map(({ spent }) => Math.log10(spent));
  const margin = Math.max(0.08, (0.8 - Math.max(...powers) + Math.min(...powers)) / 2);
  const [least, most] = [Math.min(...powers) - margin, Math.max(...powers) + margin];
  const steps = width / (most - least) > 150 ? [1, 2, 5] : [1];
  const decades = Array.from(
    { length: Math.ceil(most - least) + 1 },
    (_, index) => Math.floor(least) + index,
  );
  const ticks = decades
    .flatMap((power) => steps.map((step) => step * 10 ** power))
    .map((amount) => ({ at: Math.log10(amount), text: AMOUNT.format(amount) }))
    .filter(({ at }) => least <= at && at <= most);
  return { ticks, span: /** @type {[number, number]} */ ([least, most]) };
}

/** @param {number} number From 1. */
function colorOf(number) {
  return COLORS[(number - 1) % COLORS.length];
}

/** @param {number} number @param {number} cx @param {number} cy @param {string} title */
function mark(number, cx, cy, title) {
  const disc = svg("circle", { cx, cy, r: RADIUS });
  return svg(
    "g",
    { class: "mark", fill: colorOf(number) },
    svg("title", {}, title),
    disc,
    label(number, cx, cy + 3.5),
  );
}

/** Each touches its own point. One that has no free side is left out, as the key gives their order too.
 * @param {{cx: number, cy: number, variant: string}[]} dots @param {Box} plot */
function variantLabels(dots, plot) {
  /** @param {number} x @param {number} y @param {number} across @param {number} down @returns {Box} */
  const around = (x, y, across, down) => ({
    left: x - across,
    right: x + across,
    top: y - down,
    bottom: y + down,
  });
  const taken = dots.map(({ cx, cy }) => around(cx, cy, RADIUS, RADIUS));
  /** @param {Box} box */
  const isFree = ({ left, right, top, bottom }) =>
    left >= plot.left &&
    right <= plot.right &&
    taken.every((box) => right <= box.left || box.right <= left || bottom <= box.top || box.bottom <= top);
  return dots.map(({ cx, cy, variant }) => {
    const half = (variant.length * LETTER_WIDTH) / 2 + 4;
    const [aside, above] = [RADIUS + 2 + half, RADIUS + 8];
    const spots = [
      [aside, 4],
      [-aside, -4],
      [0, -above],
      [0, above],
    ];
    const box = spots.map(([dx, dy]) => around(cx + dx, cy + dy, half, 7)).find(isFree);
    if (!variant || !box) return undefined;
    taken.push(box);
    if (box.left > cx) return label(variant, box.left, box.bottom - 3, "start");
    return box.right < cx
      ? label(variant, box.right, box.bottom - 3, "end")
      : label(variant, cx, box.bottom - 3);
  });
}

/** The names in columns. It is part of the picture, so that a saved one has it.
 * @param {Line[]} lines @param {number} width @param {number} top */
function key(lines, width, top) {
  const columns = Math.max(1, Math.floor(width / KEY_WIDTH));
  const indent = 2 * RADIUS + 8;
  const letters = Math.floor((width / columns - indent - 8) / LETTER_WIDTH);
  let [rowTop, bottom] = [top, top];
  const entries = lines.map(({ name, number, points }, index) => {
    if (index % columns === 0) rowTop = bottom;
    const variants = points.map(({ variant }) => variant).join(" → ");
    const texts = wrapped(variants ? `${name} (${variants})` : name, letters);
    const left = ((index % columns) * width) / columns;
    bottom = Math.max(bottom, rowTop + texts.length * LINE_HEIGHT + 7);
    const words = texts.map((text, line) =>
      label(text, left + indent, rowTop + 13 + line * LINE_HEIGHT, "start"),
    );
    return svg("g", { class: "key" }, mark(number, left + RADIUS + 1, rowTop + 9, name), words);
  });
  return { entries, bottom };
}

/** Breaks after a space, a hyphen or a slash if it can. @param {string} text @param {number} letters */
function wrapped(text, letters) {
  const line = new RegExp(
    `.{1,${letters}}$|.{1,${letters}}(?= \\()|.{1,${letters}}[ /-]|.{1,${letters}}`,
    "gu",
  );
  return (text.match(line) ?? []).map((part) => part.trim());
}
