/** Fix Bolto's coins, points and parts. The server counts them for one session, but they are the player's, so the
 * browser adds up what each session wins and spends. */

/** @import { SortState, State } from "../lib/types.js" */

import { recall, remember } from "../lib/memory.js";
import { moveText } from "../lib/words.js";

/** @typedef {{coins: number, score: number, robot_parts: number}} Purse */

export const BOLT_PRICE = 20;

/** The session's own, in a game that has one. @param {State & Partial<SortState>} state @returns {Purse | undefined} */
export function purseIn({ coins, score = 0, robot_parts = 0 }) {
  return coins === undefined ? undefined : { coins, score, robot_parts };
}

/** @param {string} game @returns {Purse | undefined} */
function playersPurse(game) {
  return recall(`${game}.purse`, undefined) ?? purseOfEarlierRelease(game);
}

/** It was saved only in words, as in "your 40 coins, 300 points and 1 part of Bolto". @param {string} game */
function purseOfEarlierRelease(game) {
  /** @type {{stakes?: {winnings?: string}}} */
  const { stakes } = recall(game, {});
  const [coins, score, robot_parts] = stakes?.winnings?.match(/\d+/g)?.map(Number) ?? [];
  return stakes?.winnings ? { coins, score, robot_parts } : undefined;
}

/** Adds what has changed in a session to the player's purse.
 * @param {State} state @param {Purse | undefined} before The session's purse, when it was last booked.
 * @param {boolean} pays A win counts, and not only what is spent. */
export function book(state, before, pays) {
  const now = purseIn(state);
  if (!now) return;
  const was = before ?? now;
  const { coins, score, robot_parts } = playersPurse(state.game) ?? was;
  const purse = pays
    ? {
        coins: coins + now.coins - was.coins,
        score: score + now.score - was.score,
        robot_parts: robot_parts + now.robot_parts - was.robot_parts,
      }
    : { coins: coins - Math.max(0, was.coins - now.coins), score, robot_parts };
  remember(`${state.game}.purse`, purse);
}

/** The state with the player's purse in place of the session's. @param {State} state @returns {State} */
export function withPlayersPurse(state) {
  const purse = playersPurse(state.game);
  if (!purse) return state;
  const affordable = state.legal_moves?.filter(
    (move) => purse.coins >= BOLT_PRICE || moveText(move) !== "extra_bolt",
  );
  return { ...state, ...purse, legal_moves: affordable ?? null };
}

/** Whether the session would refuse a bolt that its player might afford. A new session can pay for one.
 * @param {State} state The session's own. */
export function isShortOfCoins(state) {
  return (purseIn(state)?.coins ?? BOLT_PRICE) < BOLT_PRICE;
}
