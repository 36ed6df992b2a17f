/** A session's setup and all its moves. Play is deterministic, so they make the same game again after the
 * server has forgotten it. */

/** @import { MoveAnswer, Replay, SessionAnswer, Setup, State } from "../lib/types.js" */

import { ask, url } from "../lib/api.js";

/** @typedef {{setup: Setup, moves: string[]}} Journal */
/** @typedef {SessionAnswer & {journal: Journal}} Sitting */

/** The most that the server takes in one request. */
const MOVES_PER_LIST = 1000;

/** @param {string} move */
const beginsAttempt = (move) => move === "retry" || move === "next";

/** The number that a replay gives the latest attempt. @param {Journal} journal */
export function attemptOf({ moves }) {
  return 1 + moves.filter(beginsAttempt).length;
}

/** @param {Journal} journal */
export function movesOfLastAttempt({ moves }) {
  return moves.slice(moves.findLastIndex(beginsAttempt) + 1);
}

/** What deals this very board. @param {State} state @returns {Setup} */
export function exactSetupOf({ level, rung, mode, seed }) {
  return { level: level ?? undefined, rung, mode, seed };
}

/** Adds the moves that this browser did not see made, from the session's replay.
 * @param {SessionAnswer} answer @param {Journal} journal @returns {Promise<Journal>} */
export async function completed({ replay, state }, journal) {
  let { setup, moves } = journal;
  /** @type {State | undefined} */
  let earlier;
  for (let attempt = attemptOf(journal); moves.length < state.turn; attempt++) {
    /** @type {Replay} */
    const { start, moves: played, attempts } = await ask(url`replays/${replay}?attempt=${attempt}`);
    if (attempt === 1) setup = exactSetupOf(start);
    const opening = start.level === earlier?.level && start.rung === earlier?.rung ? "retry" : "next";
    moves = [...(earlier ? [...moves, opening] : moves.slice(0, start.turn)), ...played];
    earlier = start;
    if (attempt === attempts.length) break;
  }
  return { setup, moves: moves.slice(0, state.turn) };
}

/** A new session at the journal's end, or nothing if the server's boards have changed.
 * @param {string} game @param {Journal} journal @returns {Promise<Sitting | undefined>} */
export async function playedAgain(game, journal) {
  /** @type {SessionAnswer} */
  let { session, replay, state } = await ask(url`${game}/new`, journal.setup);
  for (let made = 0; made < journal.moves.length; made += MOVES_PER_LIST) {
    const moves = journal.moves.slice(made, made + MOVES_PER_LIST);
    /** @type {MoveAnswer} */
    const answer = await ask(url`${game}/s/${session}/move`, { moves });
    if (!answer.ok) return undefined;
    state = answer.state;
  }
  return { session, replay, state, journal };
}
