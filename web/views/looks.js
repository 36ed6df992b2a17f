/** How each sort game draws a stack and its items. A stack's origin is the middle of its foot. */

/** @import { Paint } from "./paints.js" */

import { svg } from "../lib/dom.js";

/**
 * @typedef {object} Look
 * @property {string} stack What a stack is called.
 * @property {number} first The number of the first stack.
 * @property {number} step The height of an item.
 * @property {boolean} [pours]
 * @property {(height: number) => SVGElement[]} behind
 * @property {(height: number) => SVGElement[]} before
 * @property {(paint: Paint, isLowest: boolean) => SVGElement[]} item Centred on the origin.
 */

/** @param {number} height */
function tubeOutline(height) {
  return `M-28 ${-height - 14}V-24a28 28 0 0 0 56 0V${-height - 14}`;
}

const GLASS = {
  stack: "tube",
  first: 1,
  /** @param {number} height */
  behind: (height) => [svg("path", { class: "glass", d: tubeOutline(height) })],
  /** @param {number} height */
  before: (height) => [
    svg("path", { class: "glint", d: `M-18 ${-height + 2}V-30` }),
    svg("rect", { class: "rim", x: -33, y: -height - 19, width: 66, height: 8, rx: 4 }),
  ],
};

/** @type {Look} */
export const LIQUID = {
  ...GLASS,
  step: 46,
  pours: true,
  item: ({ color, symbol }, isLowest) => [
    svg("path", { fill: color, d: isLowest ? "M-24-23V-1a24 24 0 0 0 48 0V-23z" : "M-24-23v46.5h48V-23z" }),
    svg("path", { fill: "#fff", opacity: 0.16, d: "M-24-23h48v3h-48z" }),
    symbol(),
  ],
};

/** @type {Look} */
export const BALLS = {
  ...GLASS,
  step: 47,
  item: ({ color, symbol }) => [
    svg("circle", { r: 23, fill: color }),
    svg("path", { fill: "#000", opacity: 0.16, d: "M19-13A23 23 0 1 1-19 13 26 26 0 0 0 19-13z" }),
    svg("ellipse", {
      rx: 6.5,
      ry: 3.5,
      fill: "#fff",
      opacity: 0.55,
      transform: "rotate(-35) translate(0 -16)",
    }),
    symbol(),
  ],
};

/** @type {Look} */
export const NUTS = {
  stack: "bolt",
  first: 0,
  step: 38,
  behind: (height) => {
    const turns = Array.from({ length: (height + 12) / 8 }, (_, turn) => `M-10 ${-3 - 8 * turn}l20-4`);
    return [
      svg("rect", { class: "steel", x: -10, y: -height - 20, width: 20, height: height + 22, rx: 6 }),
      svg("path", { class: "thread", d: turns.join("") }),
      svg("rect", { class: "plate", x: -34, y: 0, width: 68, height: 11, rx: 4 }),
    ];
  },
  before: () => [],
  item: ({ color, symbol }) => [
    svg("path", { fill: color, d: "M-26-18h52l6 5v26l-6 5h-52l-6-5v-26z" }),
    svg("path", { fill: "#fff", opacity: 0.24, d: "M-26-18h10v36h-10l-6-5v-26z" }),
    svg("path", { fill: "#000", opacity: 0.22, d: "M26-18H16v36h10l6-5v-26z" }),
    svg("path", { fill: "#000", opacity: 0.13, d: "M-30 15h60l-4 3h-52z" }),
    symbol(),
  ],
};
