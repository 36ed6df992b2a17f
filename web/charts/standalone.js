/** A chart as a file of its own. It is light whatever the page is, since it is meant for paper. */

import { svg } from "../lib/dom.js";

const STYLE = `
text { fill: #3d3a52; font: 12px Inter, Helvetica, Arial, sans-serif }
.rule { stroke: #e4e3e9 }
.ruler path { fill: none; stroke: #8a879c; stroke-dasharray: 2 4 }
.mark circle { stroke: #fff }
.mark text { fill: #fff; font-size: 10px; font-weight: 700 }
`;

/** @param {Element} chart Its parts are taken from it. */
export function standalone(chart) {
  const [, , width, height] = (chart.getAttribute("viewBox") ?? "").split(" ").map(Number);
  const margin = 12;
  const size = { width: width + 2 * margin, height: height + 2 * margin };
  const file = svg(
    "svg",
    { ...size, viewBox: `0 0 ${size.width} ${size.height}` },
    svg("title", {}, chart.getAttribute("aria-label")),
    svg("style", {}, STYLE),
    svg("rect", { ...size, fill: "#fff" }),
    svg("g", { transform: `translate(${margin} ${margin})` }, [...chart.children]),
  );
  return new XMLSerializer().serializeToString(file);
}
