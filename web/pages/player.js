/** A player's session: sends one request at a time, in the order of the player's taps. */

/** @import { Hint, Move, MoveAnswer, SessionAnswer, Setup } from "../lib/types.js" */

import { ask, isFailure, url } from "../lib/api.js";
import { button, messageOf, notify } from "../lib/widgets.js";
import { progressOf, setupOf } from "./progress.js";

const EXPIRED = "That game has expired.";

/** The given session, or a new one where the player left off. @param {string} game @param {string} [session]
 * @returns {Promise<SessionAnswer>} */
export async function resume(game, session) {
  try {
    if (session) return await ask(url`${game}/s/${session}`);
  } catch (error) {
    if (!isFailure(error, "unknown_session") && !isFailure(error, "wrong_game")) throw error;
    const own = progressOf(game).session;
    notify(`${EXPIRED} Here is ${own && own !== session ? "your own" : "a fresh board"}.`);
    if (own !== session) return resume(game, own);
  }
  return ask(url`${game}/new`, progressOf(game).setup);
}

/** The session in which this board of a rung was last played, or a new one. @param {string} game @param {Setup} board
 * @returns {Promise<SessionAnswer>} */
export async function resumeRung(game, board) {
  const { session, setup } = progressOf(game, "rungs");
  const isSame = ["rung", "seed"].every((field) => String(setup[field]) === String(board[field]));
  try {
    if (session && isSame) return await ask(url`${game}/s/${session}`);
  } catch (error) {
    if (!isFailure(error, "unknown_session")) throw error;
    notify(`${EXPIRED} Here is the same board afresh.`);
  }
  return ask(url`${game}/new`, board);
}

export class Player {
  queue = Promise.resolve();
  /** Hears what is being dealt, and then nothing once the wait is over. @type {(setup?: Setup) => void} */
  onDealing = () => {};

  /** @param {SessionAnswer} current @param {(answer: MoveAnswer) => void} onAnswer Runs before `current` has the new state. */
  constructor(current, onAnswer) {
    this.current = current;
    this.onAnswer = onAnswer;
  }

  get path() {
    return url`${this.current.state.game}/s/${this.current.session}`;
  }

  /** @param {() => unknown} task */
  enqueue(task) {
    const run = async () => void (await task());
    this.queue = this.queue.then(run).catch((error) => {
      const isOver = isFailure(error, "unknown_session") || isFailure(error, "session_full");
      const goOn = () => {
        notify();
        if (isOver) this.start(setupOf(this.current.state));
        else this.enqueue(task);
      };
      const message = isFailure(error, "unknown_session") ? EXPIRED : messageOf(error);
      notify(message, !isFailure(error, "solver_off") && button(isOver ? "Start again" : "Try again", goOn));
    });
  }

  /** @param {MoveAnswer} answer */
  adopt(answer) {
    this.onAnswer(answer);
    this.current.state = answer.state;
  }

  /** @param {() => Move | Move[] | undefined} choose */
  act(choose) {
    /** With its turn, a request whose answer was lost is safe to send again. @type {{moves: Move[], turn: number} | undefined} */
    let request;
    this.enqueue(async () => {
      const move = request ? undefined : choose();
      if (move) request = { moves: [move].flat(), turn: this.current.state.turn };
      if (!request) return;
      const { rung, status } = this.current.state;
      const climbs = rung && status === "won" && request.moves.includes("next");
      /** @type {Promise<MoveAnswer>} */
      const asked = ask(`${this.path}/move`, request);
      const answer = await (climbs ? this.dealing({ rung: rung + 1 }, asked) : asked);
      notify();
      if (answer.state.turn >= this.current.state.turn) this.adopt(answer);
    });
  }

  /** @param {Setup} setup */
  start(setup) {
    this.enqueue(async () => {
      this.current = await this.dealing(setup, ask(url`${this.current.state.game}/new`, setup));
      this.adopt({ ok: true, state: this.current.state });
    });
  }

  /** @template T @param {Setup} setup @param {Promise<T>} answer */
  dealing(setup, answer) {
    this.onDealing(setup);
    return answer.finally(() => this.onDealing());
  }

  /** @param {(hint: Hint) => void} show */
  hint(show) {
    this.enqueue(async () => show(await ask(`${this.path}/hint`, {})));
  }
}
