/** The robot, who gets a part for each level won. */

/** @import { SortState } from "../lib/types.js" */

import { h, svg, tween } from "../lib/dom.js";
import { counted } from "../lib/words.js";

/** In the order of assembly: a name, then each shape's class and path. */
const PARTS = [
  ["left leg", "joint M62 136h12v22H62z", "shell M50 170v-6a10 10 0 0 1 10-10h18v16z"],
  ["right leg", "joint M86 136h12v22H86z", "shell M110 170v-6a10 10 0 0 0-10-10H82v16z"],
  [
    "body",
    "shell M60 80h40a12 12 0 0 1 12 12v36a12 12 0 0 1-12 12H60a12 12 0 0 1-12-12V92a12 12 0 0 1 12-12z",
  ],
  [
    "left arm",
    "joint M48 90C30 92 24 104 24 118h10c0-10 4-16 14-17z",
    "shell M18 132a12 12 0 1 1 22 0l-7-7h-8z",
  ],
  [
    "right arm",
    "joint M112 101c18-2 24-14 24-28h-10c0 10-4 16-14 17z",
    "shell M120 59a12 12 0 1 0 22 0l-7 7h-8z",
  ],
  [
    "head",
    "joint M72 72h16v8H72z",
    "shell M60 26h40a14 14 0 0 1 14 14v20a14 14 0 0 1-14 14H60a14 14 0 0 1-14-14V40a14 14 0 0 1 14-14z",
  ],
  [
    "face",
    "visor M63 35h34a9 9 0 0 1 9 9v12a9 9 0 0 1-9 9H63a9 9 0 0 1-9-9V44a9 9 0 0 1 9-9z",
    "glow M63 47a5 5 0 1 0 10 0 5 5 0 1 0-10 0zM87 47a5 5 0 1 0 10 0 5 5 0 1 0-10 0zM73 55h14c-2 7-12 7-14 0z",
  ],
  ["antenna", "joint M78 14h4v12h-4z", "heart M73 9a7 7 0 1 0 14 0 7 7 0 1 0-14 0z"],
  ["chest plate", "visor M71 93h18l9 16-9 16H71l-9-16z"],
  ["heart", "heart M80 119c-18-11-8-24 0-15 8-9 18 4 0 15z"],
];

/** @param {SortState} state @param {SortState} [before] */
export function bolto({ robot_parts: won, score = 0, rung }, before) {
  if (won === undefined || rung) return undefined;
  // A finished robot stays on show until the next part begins another.
  const finished = Math.max(0, Math.ceil(won / PARTS.length) - 1);
  const fitted = won - finished * PARTS.length;
  const parts = PARTS.map(([, ...shapes], index) => {
    const paths = shapes.map((shape) =>
      svg("path", { class: shape.split(" ")[0], d: shape.replace(/^\w+/, "") }),
    );
    return svg("g", { class: index < fitted ? "fitted" : "missing" }, paths);
  });
  if ((before?.robot_parts ?? won) < won) {
    tween(parts[fitted - 1], { translate: ["0 -40px", "0 4px", "0 0"], opacity: [0, 1, 1] }, 700, {
      delay: 400,
    });
  }
  const robot = svg(
    "svg",
    { viewBox: "10 0 140 174", "aria-hidden": "true", style: { "--hue": 28 + 70 * finished } },
    parts,
  );
  const next = PARTS[fitted] ? `Next: his ${PARTS[fitted][0]}.` : "Bolto is whole again!";
  const words = h(
    "div",
    {},
    h("h2", {}, finished ? `Bolto no. ${finished + 1}` : "Rebuild Bolto"),
    h("p", {}, `${fitted} of ${PARTS.length} parts. ${next}`),
    h(
      "div",
      { class: "pips" },
      PARTS.map((_, index) => h("i", { class: index < fitted && "on" })),
    ),
    h("p", {}, counted(score, "point")),
  );
  return h("section", { class: "card bolto" }, robot, words);
}
