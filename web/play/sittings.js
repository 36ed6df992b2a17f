/** The ways to a session: dealing one, loading one, and resuming the one that this browser has saved. */

/** @import { SessionAnswer, Setup } from "../lib/types.js" */
/** @import { Journal, Sitting } from "../play/journal.js" */
/** @import { Progress, Track } from "../pages/progress.js" */

import { ask, isFailure, url } from "../lib/api.js";
import { notify } from "../lib/widgets.js";
import { progressOf, saveNewGame } from "../pages/progress.js";
import { anySeed } from "../pages/rung-links.js";
import { completed, exactSetupOf, movesOfLastAttempt, playedAgain } from "../play/journal.js";
import { viewOf } from "../views/index.js";

/** @param {unknown} error */
export function isExpiry(error) {
  return isFailure(error, "unknown_session") || isFailure(error, "wrong_game");
}

/** Starts a game in place of the saved one. @param {string} game @param {Setup} setup */
export async function deal(game, setup) {
  // A seed that the server draws stays secret, and the journal needs it.
  const seeded = viewOf(game).modes ? { ...setup, seed: setup.seed ?? anySeed() } : setup;
  /** @type {SessionAnswer} */
  const { session, replay, state } = await ask(url`${game}/new`, seeded);
  return saveNewGame({ session, replay, state, journal: { setup: exactSetupOf(state), moves: [] } });
}

/** @param {string} game @param {string} session @param {Journal} [known] @returns {Promise<Sitting>} */
export async function load(game, session, known) {
  /** @type {SessionAnswer} */
  const answer = await ask(url`${game}/s/${session}`);
  const journal = known ?? { setup: exactSetupOf(answer.state), moves: [] };
  // Play can go on with a journal that lags, and the next load tries again.
  return { ...answer, journal: await completed(answer, journal).catch(() => journal) };
}

/** The saved game: in its session, or played again if that has expired, or else its board afresh.
 * @param {string} game @param {Track} track @returns {Promise<Sitting>} */
export async function resume(game, track) {
  const saved = progressOf(game, track);
  if (!saved.session) return deal(game, saved.setup);
  try {
    return await load(game, saved.session, saved.journal);
  } catch (error) {
    if (!isExpiry(error)) throw error;
  }
  const journal = journalToPlay(saved);
  const rebuilt = journal && (await playedAgain(game, journal));
  if (rebuilt) return saveNewGame(rebuilt);
  notify("That game has expired. Here is a fresh board.");
  return deal(game, saved.setup);
}

/** @param {Progress} saved @returns {Journal | undefined} */
function journalToPlay({ journal, setup }) {
  if (!journal || (setup.mode && journal.setup.seed === undefined)) return undefined;
  return { setup: { seed: journal.setup.seed, ...setup }, moves: movesOfLastAttempt(journal) };
}
