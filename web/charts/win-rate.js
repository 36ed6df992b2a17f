/** Wins against par. */

/** @import { ParBand } from "../lib/types.js" */

import { h, svg } from "../lib/dom.js";
import { percent } from "../lib/words.js";
import { axes, legend } from "./axes.js";

/** @param {{agent: string, by_par?: ParBand[]}[]} players The first is the one in question.
 * @param {number} width */
export function winRateChart(players, width) {
  const pars = players.flatMap(({ by_par = [] }) => by_par.map(({ par }) => par));
  const bands = [
    ...new Map(pars.map(([least, most]) => [least, { at: least, text: `${least}–${most}` }])).values(),
  ];
  const starts = bands.map(({ at }) => at);
  const ys = [0, 0.25, 0.5, 0.75, 1].map((at) => ({ at, text: percent(at) }));
  const labelled = bands.filter((_, index) => width > 50 * bands.length || index % 2 === 0);
  const { x, y, marks, viewBox } = axes(
    [width, 260],
    { ticks: labelled, span: [Math.min(...starts), Math.max(...starts)] },
    { ticks: ys, span: [0, 1] },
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
