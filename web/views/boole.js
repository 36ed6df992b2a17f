/** Boole's grid. */

/** @import { Act, Board, BooleState, Cell, MoveEvent, View } from "../lib/types.js" */

import { fill, h, tween } from "../lib/dom.js";
import { DIRECTION_KEYS, pad, suggestOnPad } from "./pad.js";

const SLIDE_MS = 120;
const POP_MS = 160;
const SWIPE_PIXELS = 24;
const SHADES = 4;

/** @param {Cell | null | undefined} a @param {Cell} b */
const isSameCell = (a, b) => a?.[0] === b[0] && a[1] === b[1];

/** @param {BooleState} state @param {Cell} cell */
function tile(state, cell) {
  const value = state.grid[cell[0]][cell[1]];
  if (typeof value === "string")
    return h("div", { class: `tile gate ${value.toLowerCase()}` }, h("b", {}, value));
  if (!value) return undefined;
  const isBest = state.best_tiles.some((best) => isSameCell(best, cell));
  const effect = isSameCell(state.promoted_tile, cell) ? "rainbow" : isBest ? "shimmer" : "";
  const shade = Math.floor((Math.log2(value) * SHADES) / state.bits);
  const binary = value.toString(2).padStart(state.bits, "0");
  return h("div", { class: `tile shade-${shade} ${effect}` }, h("b", {}, value), h("small", {}, binary));
}

/** For a screen reader, which would skip the dots of the state's `text`. @param {BooleState} state */
function gridWords({ grid }) {
  const rows = grid.map(
    (values, row) => `Row ${row + 1}: ${values.map((value) => value || "empty").join(", ")}.`,
  );
  return rows.join(" ");
}

/** Where the tile on `cell` slid from. Tiles that took no part in a merge keep their order in a line.
 * @param {Cell} cell @param {BooleState} before @param {BooleState} after @param {MoveEvent} event */
function origin(cell, before, after, { move, merges = [], spawned }) {
  const isRow = move === "left" || move === "right";
  const line = after.grid.map((_, at) => /** @type {Cell} */ (isRow ? [cell[0], at] : [at, cell[1]]));
  /** @param {BooleState} state @param {(Cell | null | undefined)[]} others */
  const kept = ({ grid }, others) =>
    line.filter((at) => grid[at[0]][at[1]] && !others.some((other) => isSameCell(other, at)));
  const were = kept(
    before,
    merges.flatMap(({ from }) => from),
  );
  const are = kept(after, [spawned?.at, ...merges.map(({ at }) => at)]);
  return were[are.findIndex((at) => isSameCell(at, cell))];
}

/** @param {HTMLElement} grid @param {Act} act */
function listenForSwipes(grid, act) {
  grid.classList.add("swipes");
  grid.onpointerdown = (start) => {
    grid.setPointerCapture(start.pointerId);
    grid.onpointerup = (end) => {
      const [dx, dy] = [end.clientX - start.clientX, end.clientY - start.clientY];
      if (Math.hypot(dx, dy) < SWIPE_PIXELS) return;
      act(() => (Math.abs(dx) > Math.abs(dy) ? (dx > 0 ? "right" : "left") : dy > 0 ? "down" : "up"));
    };
  };
}

/** @param {Act} [act] @returns {Board<BooleState>} */
function booleBoard(act) {
  const grid = h("div", { class: "grid", role: "img" });
  const element = h(
    "div",
    { class: "board square boole" },
    h("div", { class: "field" }, grid),
    act && pad(act),
  );
  if (act) listenForSwipes(grid, act);
  return {
    element,
    show(state, { before, event, animate, outline } = {}) {
      const slots = state.grid.flatMap((values, row) =>
        values.map((value, column) => {
          const face = tile(state, [row, column]);
          if (face && animate && before && event?.spawned) {
            const from = origin([row, column], before, state, event);
            const offset = from && `${(from[1] - column) * 110}% ${(from[0] - row) * 110}%`;
            if (offset) tween(face, { translate: [offset, "0 0"] }, SLIDE_MS);
            else tween(face, { scale: [0, 1.12, 1] }, POP_MS, { delay: SLIDE_MS / 2 });
          }
          const isChanged = outline && before && before.grid[row][column] !== value;
          return h("div", { class: isChanged ? "slot changed" : "slot" }, face);
        }),
      );
      fill(grid, slots).ariaLabel = gridWords(state);
      grid.dataset.mode = state.mode;
      suggestOnPad(element, "");
      return animate ? SLIDE_MS + POP_MS : 0;
    },
    suggest: (move) => suggestOnPad(element, move),
    press(key) {
      const direction = DIRECTION_KEYS[key];
      if (direction) act?.(() => direction);
      return !!direction;
    },
  };
}

function gateTable() {
  const gates = [
    ["XOR", "bits that differ", "0101 XOR 0011 = 0110"],
    ["OR", "bits set in either", "0101 OR 0011 = 0111"],
    ["AND", "bits set in both", "0101 AND 0011 = 0001"],
    ["NOT", "flips every bit", "NOT 0011 = 1100"],
  ];
  const rows = gates.map(([gate, meaning, example]) =>
    h(
      "div",
      {},
      h("dt", { class: `gate ${gate.toLowerCase()}` }, gate),
      h("dd", {}, meaning, h("code", {}, example)),
    ),
  );
  return h("section", { class: "card" }, h("h2", {}, "Gates"), h("dl", { class: "gates" }, rows));
}

/** @type {View<BooleState>} */
export const boole = {
  board: booleBoard,
  facts: (state) => [
    ["Score", state.score ?? 0],
    ["Record", `${state.record}/${state.ceiling}`],
  ],
  label: (state) => `${state.bits} bits`,
  aside: gateTable,
  tools: ["retry"],
  help: [
    "Swipe, or press the arrow keys, to slide every tile.",
    "A gate between two numbers combines them, and NOT flips its neighbour. Equal numbers join, and stay the same number.",
    "Each result scores its value. Play until the grid jams.",
    "Record shows the largest number that you have made in this game, and the largest that its bits can hold.",
    "A result that beats your record scores three times its value, unless it is small or the game has only 2 bits.",
    "NOT on the largest number, all ones, is an overflow: both vanish, and you score three times that number.",
    "Gauntlet starts with 2 bits. Making the largest number as a new record, or an overflow, adds a bit, up to 8.",
  ],
  modes: [
    ...["crumb", "trit", "nibble", "pentad", "hexad", "ascii", "byte"].map(
      (mode, index) => /** @type {[string, string]} */ ([mode, `${index + 2} bits`]),
    ),
    ["gauntlet", "2 to 8 bits"],
  ],
};
