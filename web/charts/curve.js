/** The fitted chance of a win at each rung, over the wins that it was fitted to. */

/** @import { Horizon } from "../lib/types.js" */

import { h, svg } from "../lib/dom.js";
import { horizonText, intervalText, rungsUpTo, topOf } from "../lib/rungs.js";
import { percent } from "../lib/words.js";
import { axes, label, legend, tick } from "./axes.js";

const PLOT_HEIGHT = 220;
const LINE_HEIGHT = 14;
/** A little more than the mean at the charts' font size. */
const LETTER_WIDTH = 6.6;

/** @param {Horizon} fit @param {(Horizon & {agent: string})[]} baselines @param {number} width */
export function curveChart(fit, baselines, width) {
  /** @param {number} top */
  const frame = (top) =>
    axes(
      [width, top + PLOT_HEIGHT + 40],
      {
        ticks: rungsUpTo(topOf(fit))
          .filter((rung) => width > 480 || rung % 2 === 0)
          .map(tick),
        span: [1, topOf(fit)],
      },
      { ticks: [0, 0.5, 1].map((at) => ({ at, text: percent(at) })), span: [0, 1] },
      { top, bottom: 40, right: 4 },
    );
  const names = stagger(baselines, frame(0).x, width);
  const lines = Math.max(0, ...names.map(({ line }) => line + 1));
  const { x, y, plot, marks, viewBox } = frame(lines * LINE_HEIGHT + 18);

  const [low, high] = fit.horizon_ci95.map(x);
  const interval = svg("path", { class: "interval", d: `M${low} ${y(0)}V${y(1)}H${high}V${y(0)}z` });
  const rulers = names.map(({ agent, at, centre, line }) => {
    const foot = plot.top - 18 - line * LINE_HEIGHT;
    const stem = svg("path", { d: `M${at} ${foot + 4}V${plot.bottom}` });
    return svg("g", { class: "ruler" }, stem, label(agent, centre, foot));
  });
  const points = fit.curve.map(({ rung, chance }) => [x(rung), y(chance)]);
  const played = fit.by_rung.filter(({ wins, losses }) => wins + losses > 0);
  const most = Math.max(...played.map(({ wins, losses }) => wins + losses));
  const tallies = played.map(({ rung, wins, losses }) => {
    const tasks = wins + losses;
    const [cx, cy, r] = [x(rung), y(wins / tasks), 2 + (width > 480 ? 7 : 5) * Math.sqrt(tasks / most)];
    const dot = svg("circle", { cx, cy, r }, svg("title", {}, `Rung ${rung}: won ${wins} of ${tasks}`));
    const figures = `${wins}/${tasks}`;
    const fits = figures.length * LETTER_WIDTH < x(2) - x(1);
    return svg("g", { class: "tally" }, dot, fits && label(figures, cx, cy + (wins ? r + 12 : -r - 4)));
  });
  const crossing = svg("path", { class: "crossing", d: `M${x(fit.horizon)} ${y(0)}V${y(1)}` });

  const counts = played.map(({ rung, wins, losses }) => `rung ${rung}: ${wins} of ${wins + losses}`);
  const description = `Horizon ${horizonText(fit)}. Wins at ${counts.join("; ")}`;
  const chart = svg(
    "svg",
    { class: "chart", viewBox, role: "img", "aria-label": description },
    interval,
    marks,
    // The highest first, so that no stem strikes through a name.
    rulers.toReversed(),
    crossing,
    svg("polyline", { class: "trace", points: points.join(" ") }),
    tallies,
    label("Rung", (plot.left + plot.right) / 2, plot.bottom + 36),
  );
  const key = legend([
    ["fitted", "Fitted chance of a win"],
    ["tally", "Share won (larger for more tasks)"],
    ["interval", `95% interval, ${intervalText(fit)}`],
    ["ruler", "Baseline"],
  ]);
  return h("figure", {}, chart, key);
}

/** Gives each name the lowest line on which it touches no other, and lists the lowest line first.
 * @param {(Horizon & {agent: string})[]} baselines @param {(rung: number) => number} x @param {number} width */
function stagger(baselines, x, width) {
  /** Where each line's last name ends. @type {number[]} */
  const ends = [];
  const names = baselines
    .toSorted((a, b) => a.horizon - b.horizon)
    .map(({ agent, horizon }) => {
      const half = (agent.length * LETTER_WIDTH) / 2;
      const centre = Math.max(half, Math.min(x(horizon), width - half));
      const free = ends.findIndex((end) => end < centre - half);
      const line = free < 0 ? ends.length : free;
      ends[line] = centre + half;
      return { agent, at: x(horizon), centre, line };
    });
  return names.sort((a, b) => a.line - b.line);
}
