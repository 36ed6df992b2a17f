/** A rung and a seed always deal the same board, so an address with both is a link to that board. */

/** @import { Setup, State } from "../lib/types.js" */

import { url } from "../lib/api.js";

/** Few enough to read aloud. */
const SEEDS = 1_000_000;

export function anySeed() {
  return Math.floor(Math.random() * SEEDS);
}

/** @param {number | string} rung @returns {Setup} */
export function anyBoardOf(rung) {
  return { rung, seed: anySeed() };
}

/** @param {Pick<State, "game" | "rung" | "seed">} state */
export function playLink({ game, rung, seed }) {
  if (!rung) return url`play/${game}`;
  return url`play/${game}?rung=${rung}` + (seed == null ? "" : url`&seed=${seed}`);
}
