/** A horizon run: the rung of each task in turn, and whether it was won. */

/** @import { Horizon, Task } from "../lib/types.js" */

import { h, svg } from "../lib/dom.js";
import { intervalText, namedRungs, TASKS_PER_WAVE, topOf } from "../lib/rungs.js";
import { outcomeName } from "../lib/words.js";
import { axes, label, legend, levelRulers, tick } from "./axes.js";

const HEIGHT = 310;
/** A run too long for this scrolls sideways. A finger needs more than a mouse. */
const LEAST_TASK_WIDTH = matchMedia("(any-pointer: coarse)").matches ? 24 : 6;

/** @param {Horizon & {tasks: Task[]}} run @param {(Horizon & {agent: string})[]} baselines
 * @param {number} room The width to fill. @param {(replay: string) => string} linkTo */
export function staircaseChart(run, baselines, room, linkTo) {
  const { tasks } = run;
  const margin = { left: 22, right: baselines.length ? 78 : 4, top: 22, bottom: 40 };
  const width = Math.max(room, margin.left + margin.right + LEAST_TASK_WIDTH * tasks.length);
  const waveEnds = tasks.map((_, index) => index + 1).filter((number) => number % TASKS_PER_WAVE === 0);
  const { x, y, plot, marks, viewBox } = axes(
    [width, HEIGHT],
    { ticks: waveEnds.map(tick), span: [0.5, tasks.length + 0.5] },
    { ticks: namedRungs(run).map(tick), span: [0.4, topOf(run) + 0.6] },
    margin,
  );
  const pitch = x(2) - x(1);
  /** @param {number} first @param {number} last @param {string} kind */
  const strip = (first, last, kind) =>
    svg("path", {
      class: kind,
      d: `M${x(first - 0.5)} ${plot.top}H${x(last + 0.5)}V${plot.bottom}H${x(first - 0.5)}z`,
    });
  const waves = waveEnds.map((last) => strip(last - TASKS_PER_WAVE + 1, last, "wave"));

  const [low, high] = run.horizon_ci95.map(y);
  const estimate = [
    svg("path", { class: "interval", d: `M${plot.left} ${low}H${plot.right}V${high}H${plot.left}z` }),
    svg("path", { class: "crossing", d: `M${plot.left} ${y(run.horizon)}H${plot.right}` }),
  ];
  const rulers = levelRulers(baselines, y, plot);

  const size = Math.max(3.2, Math.min(6, pitch / 2.4));
  const stairs = tasks.map(
    ({ rung = 1 }, index) => `${index ? "V" : `M${x(0.5)} `}${y(rung)}H${x(index + 1.5)}`,
  );
  const steps = tasks.map(({ rung = 1, outcome, replay }, index) => {
    const name = `Task ${index + 1}, rung ${rung}: ${replay ? outcomeName(outcome) : "never dealt"}`;
    const parts = [
      svg("title", {}, name),
      // The whole column is the link, since a mark is too small for a finger.
      strip(index + 1, index + 1, "reach"),
      mark(outcome === "won" ? "win" : replay ? "loss" : "undealt", x(index + 1), y(rung), size),
    ];
    return replay ? svg("a", { href: linkTo(replay), "aria-label": name }, parts) : svg("g", {}, parts);
  });

  const caption = `Task, in waves of ${TASKS_PER_WAVE}${width > room ? ". Scroll for more →" : ""}`;
  const chart = svg(
    "svg",
    {
      class: "chart staircase",
      viewBox,
      role: "group",
      "aria-label": "The rung of each task",
      style: { width: `${width}px` },
    },
    svg("g", {}, waves),
    marks,
    estimate,
    rulers,
    svg("path", { class: "stairs", d: stairs.join("") }),
    steps,
    label("Rung", 0, 11, "start"),
    label(caption, Math.min(room, plot.left + plot.right) / 2, plot.bottom + 36),
  );
  /** @type {[string, string][]} */
  const key = [
    ["win", "Won"],
    ["loss", "Not won"],
    ["interval", `Horizon, 95% interval ${intervalText(run)}`],
  ];
  if (tasks.some(({ replay }) => !replay)) key.splice(2, 0, ["undealt", "Never dealt, so a loss"]);
  return h("figure", {}, h("div", { class: "scrolls" }, chart), legend(key));
}

/** @param {"win" | "loss" | "undealt"} kind @param {number} cx @param {number} cy @param {number} r */
function mark(kind, cx, cy, r) {
  if (kind !== "loss") return svg("circle", { class: kind, cx, cy, r });
  const arm = 0.8 * r;
  const d = `M${cx - arm} ${cy - arm}L${cx + arm} ${cy + arm}M${cx + arm} ${cy - arm}L${cx - arm} ${cy + arm}`;
  return svg("path", { class: kind, d });
}
