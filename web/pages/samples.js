/** Positions made up for the games' pictures on the home page. */

/** @import { Cell, MoveEvent, State } from "../lib/types.js" */

/** @param {string[]} stacks */
const sorting = (...stacks) => ({
  capacity: 4,
  tubes: stacks.map((stack) => stack.split(" ").filter(Boolean)),
});

/** @param {string} cells @returns {Cell[]} */
const at = (cells) => cells.split(" ").map((cell) => /** @type {Cell} */ (cell.split(",").map(Number)));

/** @type {Record<string, object>} */
const FIELDS = {
  "fix-bolto": sorting("blue yellow red blue", "red red red", "yellow blue", "yellow yellow blue"),
  "color-sort": sorting("purple cyan pink cyan", "pink pink pink", "cyan purple purple", "purple cyan"),
  "ball-sort": sorting("green orange blue", "orange orange green blue", "blue blue", "green green orange"),
  boole: {
    mode: "nibble",
    bits: 4,
    best_tiles: at("3,0"),
    grid: [
      [0, 1, 0, "NOT"],
      [5, "XOR", 3, 0],
      [0, 2, "OR", 0],
      [12, "AND", 7, 1],
    ],
  },
  sp80: {
    size: 9,
    actions_left: 2,
    action_budget: 3,
    walls: at("0,8 1,8 2,8 3,8 4,8 5,8 6,8 7,8 8,8"),
    spouts: [{ cell: [4, 0], water: [4, 1] }],
    cups: [{ cells: at("1,6 1,7 2,7 3,7 3,6") }, { cells: at("5,6 5,7 6,7 7,7 7,6") }],
    pieces: [{ kind: "bar", cells: at("3,3 4,3 5,3"), selected: true }],
  },
};

const LAUNCH = {
  path: ["4,1", "4,2", "3,2 5,2", "2,2 6,2", "2,3 6,3", "2,4 6,4", "2,5 6,5", "2,6 6,6"].map(at),
  fed: at("2,6 6,6"),
};

/** @param {string} game @returns {{state: State, event: MoveEvent} | undefined} */
export function sampleOf(game) {
  if (!Object.hasOwn(FIELDS, game)) return undefined;
  const state = /** @type {State} */ ({ game, text: "", ...FIELDS[game] });
  return { state, event: { move: "launch", message: "", ...LAUNCH } };
}
