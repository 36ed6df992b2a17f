/** The two charts: moves to win along a replay, and wins against par. */

/** @import { Graded, ParBand } from "../lib/types.js" */

import { h, svg } from "../lib/dom.js";
import { percent } from "../lib/words.js";

const MARGIN = { left: 36, right: 14, top: 14, bottom: 24 };

/** Axes with a few ticks, and the functions that place values on them.
 * @param {[number, number]} size
 * @param {{at: number, text: string | number}[]} xs @param {{at: number, text: string | number}[]} ys
 * @param {[number, number]} span The least and the greatest x. @param {number} top The greatest y. */
function axes([width, height], xs, ys, [least, most], top) {
  const [right, floor] = [width - MARGIN.right, height - MARGIN.bottom];
  /** @param {number} value */
  const x = (value) => MARGIN.left + 8 + ((value - least) / (most - least || 1)) * (right - MARGIN.left - 16);
  /** @param {number} value */
  const y = (value) => floor - (value / top) * (floor - MARGIN.top);
  const marks = [
    ...ys.map(({ at }) => svg("path", { class: "rule", d: `M${MARGIN.left} ${y(at)}H${right}` })),
    ...ys.map(({ at, text }) =>
      svg("text", { x: MARGIN.left - 5, y: y(at) + 4, "text-anchor": "end" }, text),
    ),
    ...xs.map(({ at, text }) => svg("text", { x: x(at), y: height - 5, "text-anchor": "middle" }, text)),
  ];
  return { x, y, marks, viewBox: `0 0 ${width} ${height}` };
}

/** @param {number} most @param {number} count */
function ticks(most, count) {
  const step = Math.max(1, Math.ceil(most / count));
  return Array.from({ length: Math.floor(most / step) + 1 }, (_, index) => ({
    at: index * step,
    text: index * step,
  }));
}

/** @param {[kind: string, label: string][]} entries */
function legend(entries) {
  return h(
    "ul",
    { class: "legend" },
    entries.map(([kind, label]) => h("li", { class: kind }, label)),
  );
}

/** @param {number | null} par @param {(Graded | undefined)[]} grades One for each step.
 * @param {(step: number) => void} seek */
export function distanceChart(par, grades, seek) {
  const points = grades.flatMap((graded, index) => (graded ? [{ ...graded, step: index + 1 }] : []));
  const farthest = Math.max(par ?? 1, ...points.map(({ moves_to_win }) => moves_to_win ?? 0));
  // A position with no win left is drawn above all the others.
  const noWin = farthest * 1.3;
  const ys = [...ticks(farthest, 3), { at: noWin, text: "lost" }];
  const { x, y, marks, viewBox } = axes([320, 170], ticks(grades.length, 6), ys, [0, grades.length], noWin);
  const known = points.filter(({ grade, moves_to_win }) => grade !== "unknown" || moves_to_win !== null);
  const line = [...(par === null ? [] : [{ step: 0, moves_to_win: par }]), ...known];
  /** @param {{step: number, moves_to_win: number | null}} point */
  const place = ({ step, moves_to_win }) => [x(step), y(moves_to_win ?? noWin)];
  const dots = known
    .filter(({ grade }) => grade === "slow" || grade === "fatal")
    .map((point) => {
      const shape = point.grade === "fatal" ? "m-5-5 10 10m0-10-10 10" : "m0-5 5 5-5 5-5-5z";
      return svg("path", { class: `dot ${point.grade}`, d: `M${place(point)}${shape}` });
    });
  const cursor = svg("path", { class: "cursor", d: `M0 ${y(noWin) - 8}V${y(0)}` });
  /** @param {MouseEvent} event */
  const onclick = ({ clientX }) => {
    const { left, width } = chart.getBoundingClientRect();
    seek(Math.round(((((clientX - left) / width) * 320 - x(0)) / (x(grades.length) - x(0))) * grades.length));
  };
  const trace = svg("polyline", { class: "trace", points: line.map(place).join(" ") });
  const label = "Moves to win after each move";
  const chart = svg(
    "svg",
    { class: "chart seeks", viewBox, role: "img", "aria-label": label, onclick },
    marks,
    cursor,
    trace,
    dots,
  );
  return {
    element: h(
      "figure",
      {},
      chart,
      legend([
        ["own", "Moves to win"],
        ["slow", "Slow"],
        ["fatal", "Fatal"],
      ]),
    ),
    /** @param {number} step */
    point: (step) => cursor.setAttribute("transform", `translate(${x(step)})`),
  };
}

/** @param {{agent: string, by_par?: ParBand[]}[]} players The first is the one in question. */
export function winRateChart(players) {
  const pars = players.flatMap(({ by_par = [] }) => by_par.map(({ par }) => par));
  const bands = [
    ...new Map(pars.map(([least, most]) => [least, { at: least, text: `${least}–${most}` }])).values(),
  ];
  const starts = bands.map(({ at }) => at);
  const ys = [0, 0.25, 0.5, 0.75, 1].map((at) => ({ at, text: percent(at) }));
  const width = Math.min(1040, document.body.clientWidth - 72);
  const labelled = bands.filter((_, index) => width > 50 * bands.length || index % 2 === 0);
  const { x, y, marks, viewBox } = axes(
    [width, 260],
    labelled,
    ys,
    [Math.min(...starts), Math.max(...starts)],
    1,
  );
  /** @param {number} index */
  const kind = (index) => (index ? `rival-${index}` : "own");
  const series = players.map(({ agent, by_par = [] }, index) => {
    const places = by_par.map(({ par, wins, tasks }) => [x(par[0]), y(wins / tasks)]);
    const dots = by_par.map(({ par, wins, tasks }, at) => {
      const title = svg("title", {}, `${agent}, par ${par.join("–")}: won ${wins} of ${tasks}`);
      return svg("circle", { cx: places[at][0], cy: places[at][1], r: index ? 3 : 5 }, title);
    });
    return svg(
      "g",
      { class: kind(index) },
      svg("polyline", { class: "trace", points: places.join(" ") }),
      dots,
    );
  });
  const rates = (players[0].by_par ?? []).map(
    ({ par, wins, tasks }) => `par ${par.join(" to ")}: ${wins} of ${tasks}`,
  );
  const chart = svg(
    "svg",
    { class: "chart", viewBox, role: "img", "aria-label": `Wins at ${rates.join("; ")}` },
    marks,
    series.toReversed(),
  );
  return h("figure", {}, chart, legend(players.map(({ agent }, index) => [kind(index), agent])));
}
