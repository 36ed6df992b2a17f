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

export const STANDARD_COLORS = STANDARD.map(([name]) => name);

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

/** What a word before a colour mixes into it, from black to white. @type {Record<string, number>} */
const SHADES = { dark: 0, deep: 0, light: 255, pale: 255 };
/** Two colours nearer than this, in RGB, look alike. */
const ALIKE = 40;

/** @param {string} color */
const channelsOf = (color) => [1, 3, 5].map((at) => Number.parseInt(color.slice(at, at + 2), 16));

/** @param {string} one @param {string} other */
const lookAlike = (one, other) =>
  Math.hypot(...channelsOf(one).map((channel, at) => channel - channelsOf(other)[at])) < ALIKE;

/** A standard colour, or one that CSS knows, such as `violet` and `#c00`. @param {string} word */
function namedColor(word) {
  const standard = STANDARD.find(([name]) => name === word)?.[1];
  if (standard || !/^(#[\da-f]{3}|#[\da-f]{6}|[a-z]{3,})$/.test(word) || !CSS.supports("color", word))
    return standard;
  const pen = document.createElement("canvas").getContext("2d");
  if (pen) pen.fillStyle = word;
  return String(pen?.fillStyle).match(/^#.{6}$/)?.[0];
}

/** The colour that a name such as `dark-blue`, `grey` or `army-green` describes. @param {string} name */
function describedColor(name) {
  const words = name.toLowerCase().split(/[-_]/);
  const [, shade, rest] = words.join("").match(`^(${Object.keys(SHADES).join("|")})?(.*)`) ?? [];
  const color = namedColor(rest) ?? namedColor(words[words.length - 1]);
  if (!color || !shade) return color;
  const mixed = channelsOf(color).map((channel) => Math.round(0.55 * channel + 0.45 * SHADES[shade]));
  return `#${mixed.map((channel) => channel.toString(16).padStart(2, "0")).join("")}`;
}

/** Up to three characters that no other name gets. @param {string[]} names */
function labelsFor(names) {
  /** @param {string} text */
  const letters = (text) => [...new Intl.Segmenter().segment(text)].map(({ segment }) => segment);
  const choices = names.map((name, index) => {
    const [all, words] = [letters(name), name.split(/[-_]/).filter(Boolean)];
    const initials = words.map((word) => letters(word)[0].toUpperCase());
    const start = words.length > 1 ? initials : all;
    return [start.slice(0, 3), [...start.slice(0, 2), all.at(-1)], [all[0], index + 1]].map((label) =>
      label.join(""),
    );
  });
  const isOwn = (/** @type {string} */ label) =>
    choices.filter((labels) => labels.includes(label)).length === 1;
  return new Map(names.map((name, index) => [name, choices[index].find(isOwn) ?? name]));
}

/** @param {string[]} items @returns {Map<string, Paint>} */
export function paintsFor(items) {
  const names = [...new Set(items)].sort();
  /** @type {Map<string, string>} */
  const colors = new Map();
  /** @param {(standard: string, name: string) => boolean} fits @returns {(name: string) => string[]} */
  const standards = (fits) => (name) =>
    STANDARD.filter(([standard]) => fits(standard, name.toLowerCase())).map(([, color]) => color);
  /** @type {[candidates: (name: string) => (string | undefined)[], clash: typeof lookAlike][]} */
  const rounds = [
    [standards((standard, name) => standard === name), Object.is],
    [(name) => [describedColor(name)], lookAlike],
    [
      standards((standard, name) => standard.startsWith(name) || !!EMOJI[standard]?.includes(name)),
      Object.is,
    ],
    [standards(() => true), lookAlike],
    [standards(() => true), Object.is],
  ];
  // A typed board may say "R" or "Rot"; each name gets the likeliest colour that is still free.
  for (const [candidates, clash] of rounds) {
    for (const name of names.filter((name) => !colors.has(name))) {
      const taken = [...colors.values()];
      const color = candidates(name).find((color) => color && !taken.some((other) => clash(color, other)));
      if (color) colors.set(name, color);
    }
  }
  const labels = labelsFor(names.filter((name) => !STANDARD.some(([standard]) => standard === name)));
  return new Map([...colors].map(([name, color]) => [name, paint(color, labels.get(name))]));
}

/** A standard colour has a symbol in place of a label. @param {string} color @param {string} [label] @returns {Paint} */
function paint(color, label) {
  const [red, green, blue] = channelsOf(color);
  const ink = 0.3 * red + 0.59 * green + 0.11 * blue > 150 ? "#1d1b2ec4" : "#ffffffee";
  const symbol = () => {
    if (label) return svg("text", { class: "initials", fill: ink }, label);
    const index = STANDARD.findIndex(([, standard]) => standard === color);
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
