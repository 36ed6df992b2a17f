/** The words for how a run was set up, and for its par50. */

/** @import { Score, Settings } from "../lib/types.js" */

import { capitalized } from "../lib/words.js";

/** In the order of the leaderboard's tables. */
export const TOOLS = { undeclared: "tools undeclared", none: "no tools", code: "with code" };
const PROTOCOLS = { api: "own requests", turns: "turn by turn", plan: "one plan per task" };

/** @param {Settings} settings */
export function settingsName({ tools, protocol, legal_moves, solver_moves }) {
  const shown = (/** @type {boolean} */ isShown) => (isShown ? "shown" : "hidden");
  const how = `${TOOLS[tools ?? "undeclared"]} · ${PROTOCOLS[protocol]}`;
  return `${capitalized(how)} · legal moves ${shown(legal_moves)} · par ${shown(solver_moves)}`;
}

/** @param {Score} score */
export function par50Text({ par50, par50_bound }) {
  if (typeof par50 === "number") return `wins half at par ${par50.toFixed(1)}`;
  // Runs stored without a bound say only "outside".
  return par50 && `wins half at a par ${par50_bound ?? "outside"} the range tested`;
}
