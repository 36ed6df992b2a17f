/** A player's progress in one game, kept in the browser. */

/** @import { Setup, State } from "../lib/types.js" */

import { recall, remember } from "../lib/memory.js";

/** @typedef {{best: number, isPerfect?: boolean}} Best */
/** Rungs are kept apart, so that opening a link to one does not end a game of levels. @typedef {"levels" | "rungs"} Track */
/**
 * @typedef {object} Progress
 * @property {string} [session]
 * @property {Setup} setup What starts the same level, rung or mode again.
 * @property {Record<string, Best | undefined>} records By level, rung or mode.
 */

/** @param {string} game @param {Track} track */
const keyOf = (game, track) => (track === "rungs" ? `${game}.rungs` : game);

/** @param {string} game @param {Track} track @returns {Progress} */
export function progressOf(game, track = "levels") {
  return recall(keyOf(game, track), { setup: {}, records: {} });
}

/** @param {State} state @returns {Setup} */
export function setupOf({ level, rung, seed, mode }) {
  return rung ? { rung, seed } : { level: level ?? undefined, mode };
}

/** @param {string} session @param {State} state */
export function saveProgress(session, state) {
  const { game, level, rung, mode, status, moves, solver_moves, score = 0 } = state;
  const [track, number] = /** @type {const} */ ([rung ? "rungs" : "levels", rung ?? level]);
  const { records } = progressOf(game, track);
  if (mode) records[mode] = { best: Math.max(score, records[mode]?.best ?? 0) };
  if (number && status === "won") {
    const isPerfect = moves === solver_moves;
    const old = records[number];
    // A rung's boards differ in par, so a longer win may be the perfect one.
    records[number] = { best: Math.min(moves, old?.best ?? moves), isPerfect: isPerfect || old?.isPerfect };
  }
  remember(keyOf(game, track), { session, setup: setupOf(state), records });
}
