/** A colour and a symbol for each colour's name, so that nobody needs to tell hues apart. */

import { svg } from "../lib/dom.js";

const STANDARD = Object.entries({
  red: "#ee4238",
  blue: "#2f7df6",
  yellow: "#ffcf24",
  green: "#22a455",
  purple: "#9552e8",
  orange: "#ff8a1e",
  pink: "#ff9ccb",
  cyan: "#3fd6ec",
  brown: "#96603a",
  gray: "#828c99",
  lime: "#b2e336",
  navy: "#2b3f9e",
  teal: "#0f8f8a",
  maroon: "#8f2140",
  olive: "#80822a",
  white: "#fbfaf5",
  black: "#2a2b33",
  gold: "#d3a017",
  mint: "#a3f0cb",
  coral: "#ff8473",
  indigo: "#5646d6",
  beige: "#e6d2ac",
  magenta: "#dc2fb8",
  silver: "#c6ccd5",
});

/** The first twelve colours get these filled, and the others hollow. */
const SYMBOLS = [
  "M0 7C-12-1-5-10 0-4 5-10 12-1 0 7z",
  "M-6.5 0a6.5 6.5 0 1 0 13 0 6.5 6.5 0 1 0-13 0z",
  "M0-8 2.3-2.8 8-2.3 3.7 1.5 5 7 0 4.1-5 7-3.7 1.5-8-2.3-2.3-2.8z",
  "M0-7 7.5 6h-15z",
  "M0-8 7 0 0 8-7 0z",
  "M-6-6H6V6H-6z",
  "M-2-7h4v5h5v4H2v5h-4V2h-5v-4h5z",
  "M2-7A7.2 7.2 0 1 0 7 4 7 7 0 0 1 2-7z",
  "M-7-6H7v4H-7zM-7 2H7v4H-7z",
  "M-6-7H6L1 0l5 7H-6l5-7z",
  "M3-8-6 1.5h5L-3 8l9-9.5H1z",
  "M-7-6 0-1 7-6V1L0 7-7 1z",
];

/** @type {Record<string, string>} */
const EMOJI = {
  red: "🔴🟥❤️",
  blue: "🔵🟦💙",
  yellow: "🟡🟨💛",
  green: "🟢🟩💚",
  purple: "🟣🟪💜",
  orange: "🟠🟧🧡",
  brown: "🟤🟫🤎",
  black: "⚫⬛🖤",
  white: "⚪⬜🤍",
};

/** @typedef {{color: string, symbol: () => SVGElement}} Paint */

/** @param {string[]} names @returns {Map<string, Paint>} */
export function paintsFor(names) {
  const paints = new Map();
  const free = new Set(STANDARD.keys());
  /** @type {((name: string, standard: string) => boolean)[]} */
  const matches = [
    (name, standard) => standard === name,
    (name, standard) => standard.startsWith(name) || !!EMOJI[standard]?.includes(name),
    () => true,
  ];
  // A typed board may say "R" or "Rot"; each name gets the likeliest colour that is still free.
  for (const fits of matches) {
    for (const name of [...new Set(names)].sort().filter((name) => !paints.has(name))) {
      const index = [...free].find((index) => fits(name.toLowerCase(), STANDARD[index][0]));
      if (index === undefined) continue;
      free.delete(index);
      paints.set(name, paint(name, index));
    }
  }
  return paints;
}

/** @param {string} name @param {number} index @returns {Paint} */
function paint(name, index) {
  const [standard, color] = STANDARD[index];
  const [red, green, blue] = [1, 3, 5].map((at) => Number.parseInt(color.slice(at, at + 2), 16));
  const ink = 0.3 * red + 0.59 * green + 0.11 * blue > 150 ? "#1d1b2ec4" : "#ffffffee";
  const symbol = () => {
    if (name.toLowerCase() !== standard) {
      const letters = [...new Intl.Segmenter().segment(name)].slice(0, 3).map(({ segment }) => segment);
      return svg("text", { class: "initials", fill: ink }, letters.join(""));
    }
    const fill = index < SYMBOLS.length ? ink : "none";
    return svg("path", {
      class: "symbol",
      d: SYMBOLS[index % SYMBOLS.length],
      fill,
      stroke: fill === ink ? null : ink,
      "stroke-width": 2,
    });
  };
  return { color, symbol };
}
