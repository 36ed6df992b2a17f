/** A player's progress in one game, kept in the browser. */

/** @import { Setup, State } from "../lib/types.js" */
/** @import { Journal, Sitting } from "../play/journal.js" */
/** @import { Purse } from "../play/purse.js" */

import { recall, remember } from "../lib/memory.js";
import { book, purseIn, withPlayersPurse } from "../play/purse.js";
import { stakeOf } from "../play/stakes.js";

/** @typedef {{best: number, isPerfect?: boolean}} Best */
/** Rungs are kept apart, so that opening a link to one does not end a game of levels. @typedef {"levels" | "rungs"} Track */
/**
 * @typedef {object} Progress
 * @property {string} [session]
 * @property {number} [turn]
 * @property {Journal} [journal]
 * @property {string} [stake] What leaving the attempt would lose.
 * @property {Purse} [booked] The session's purse at that turn.
 * @property {Setup} setup What starts the same level, rung or mode again.
 * @property {Record<string, Best | undefined>} records By level, rung or mode.
 */

/** @param {string} game @param {Track} track */
const keyOf = (game, track) => (track === "rungs" ? `${game}.rungs` : game);

/** @param {string} game @param {Track} track @returns {Progress} */
export function progressOf(game, track = "levels") {
  /** An earlier release saved the stake under `stakes`. @type {Progress & {stakes?: {attempt?: string}}} */
  const saved = recall(keyOf(game, track), { setup: {}, records: {} });
  return { stake: saved.stakes?.attempt, ...saved };
}

/** @param {State} state @returns {Setup} */
export function setupOf({ level, rung, seed, mode }) {
  return mode ? { mode } : { level: level ?? undefined, rung, seed };
}

/** @param {State | Setup} board @returns {Track} */
export function trackOf({ rung }) {
  return rung ? "rungs" : "levels";
}

/** Without a seed, any board of that level or mode will do. @param {string} game @param {Setup} board */
export function isSavedBoard(game, board) {
  const { setup } = progressOf(game, trackOf(board));
  const fields = ["level", "rung", "mode", ...(board.seed === undefined ? [] : ["seed"])];
  return fields.every((field) => String(setup[field]) === String(board[field]));
}

/** The level under way, or else the first from there on that is not won yet. @param {string} game */
export function levelToContinue(game) {
  const { setup, stake, records } = progressOf(game);
  let level = Number(setup.level);
  while (!stake && records[level]) level++;
  return level || undefined;
}

/** Only the first win of a level pays. @param {State} state */
export function winPays({ game, level }) {
  return !!level && !progressOf(game).records[level];
}

/** Whether another tab has saved a later turn, or another game. @param {Sitting} sitting */
export function isOvertaken({ session, state }) {
  const saved = progressOf(state.game, trackOf(state));
  return !!saved.session && (saved.session !== session || (saved.turn ?? 0) > state.turn);
}

/** @param {Sitting} sitting */
export function saveProgress(sitting) {
  if (!isOvertaken(sitting)) saveNewGame(sitting);
}

/** Replaces the saved game, and keeps the records. @param {Sitting} sitting */
export function saveNewGame(sitting) {
  const { session, state, journal } = sitting;
  const { game, level, rung, mode, status, turn, moves, solver_moves, score = 0 } = state;
  const [track, number] = [trackOf(state), rung ?? level];
  const { records, booked, session: savedSession } = progressOf(game, track);
  book(state, session === savedSession ? booked : undefined, winPays(state));
  if (mode) records[mode] = { best: Math.max(score, records[mode]?.best ?? 0) };
  if (number && status === "won") {
    const isPerfect = moves === solver_moves;
    const old = records[number];
    // A rung's boards differ in par, so a longer win may be the perfect one.
    records[number] = { best: Math.min(moves, old?.best ?? moves), isPerfect: isPerfect || old?.isPerfect };
  }
  remember(keyOf(game, track), {
    session,
    turn,
    journal,
    stake: stakeOf(withPlayersPurse(state)),
    booked: purseIn(state),
    setup: setupOf(state),
    records,
  });
  return sitting;
}
