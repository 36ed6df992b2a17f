/** The moves to win along a replay. */

/** @import { Graded } from "../lib/types.js" */

import { h, svg } from "../lib/dom.js";
import { axes, legend, ticks } from "./axes.js";

/** @param {number | null} par @param {(Graded | undefined)[]} grades One for each step.
 * @param {(step: number) => void} seek */
export function distanceChart(par, grades, seek) {
  const points = grades.flatMap((graded, index) => (graded ? [{ ...graded, step: index + 1 }] : []));
  const farthest = Math.max(par ?? 1, ...points.map(({ moves_to_win }) => moves_to_win ?? 0));
  // A position with no win left is drawn above all the others.
  const noWin = farthest * 1.3;
  const ys = [...ticks(farthest, 3), { at: noWin, text: "lost" }];
  const { x, y, marks, viewBox } = axes(
    [320, 170],
    { ticks: ticks(grades.length, 6), span: [0, grades.length] },
    { ticks: ys, span: [0, noWin] },
  );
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
