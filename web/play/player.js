/** A player's side of a session: sends the moves, saves the game, and keeps up with other tabs. */

/** @import { Hint, Move, MoveAnswer, MoveEvent, Setup, State } from "../lib/types.js" */
/** @import { Sitting } from "./journal.js" */
/** @import { LaneListener, Task } from "./lane.js" */

import { ask, follow, isFailure, url } from "../lib/api.js";
import { button, messageOf, notify } from "../lib/widgets.js";
import { moveText } from "../lib/words.js";
import { isOvertaken, progressOf, saveProgress, setupOf, trackOf, winPays } from "../pages/progress.js";
import { Lane } from "./lane.js";
import { withPlayersPurse } from "./purse.js";
import { deal, isExpiry, load, resume } from "./sittings.js";
import { agreesToLose } from "./stakes.js";
import { dealingSign } from "./waiting-signs.js";

/** How the present position came about.
 * @typedef {{before?: State, event?: MoveEvent, refused?: string, remark?: string}} News */

export class Player {
  /** Set while the game is one that was opened by its id. That is someone else's too, and is not saved.
   * @type {(() => void) | undefined} */
  stopFollowing;

  /** @param {Sitting} current @param {Omit<LaneListener, "failure"> & {news: (news: News) => void}} on */
  constructor(current, on) {
    this.current = current;
    /** The position as its player sees it. */
    this.state = current.state;
    this.tell = on.news;
    this.lane = new Lane({ ...on, failure: (error, task) => this.complain(error, task) });
    const check = () => document.hidden || this.lane.add(() => this.catchUp());
    document.addEventListener("visibilitychange", check);
    addEventListener("storage", () => this.isBehind && check());
  }

  get path() {
    return url`${this.state.game}/s/${this.current.session}`;
  }

  get isShared() {
    return !!this.stopFollowing;
  }

  /** Whether another tab has moved on. */
  get isBehind() {
    return !this.isShared && isOvertaken(this.current);
  }

  followSharedGame() {
    this.stopFollowing = follow(this.current.replay, {
      state: ({ turn }) => {
        notify();
        this.lane.add(() => this.isShared && turn > this.state.turn && this.catchUp());
      },
      lost: () => notify("The connection is lost. Trying again…"),
      end: () => this.sayExpired(),
    });
  }

  sayExpired() {
    const restart = button("Start again", () => location.reload());
    notify("This game has expired.", restart);
  }

  /** @param {unknown} error @param {Task} task */
  complain(error, task) {
    if (isExpiry(error)) return this.isShared ? this.sayExpired() : this.lane.add(() => this.catchUp());
    const isFull = isFailure(error, "session_full");
    const goOn = () => {
      notify();
      if (isFull) this.start(setupOf(this.state), "Start again");
      else this.lane.offer(task);
    };
    const isFinal = isFailure(error, "solver_off") || isFailure(error, "in_task");
    notify(messageOf(error), !isFinal && button(isFull ? "Start again" : "Try again", goOn));
  }

  /** @param {Sitting} sitting @param {News} news */
  adopt(sitting, news = {}) {
    const before = sitting.session === this.current.session ? this.state : undefined;
    if (!before) {
      this.stopFollowing?.();
      this.stopFollowing = undefined;
    }
    this.current = sitting;
    if (!this.isShared) saveProgress(sitting);
    this.state = withPlayersPurse(sitting.state);
    this.tell({ before, ...news });
  }

  /** Shows the game as it stands, if it has changed elsewhere or had to be played again. */
  async catchUp() {
    const { session, state, journal } = this.current;
    // The browser's storage may have been cleared.
    if (!this.isShared) saveProgress(this.current);
    const latest = await (this.isShared
      ? load(state.game, session, journal)
      : resume(state.game, trackOf(state)));
    if (latest.session === session && latest.state.turn === state.turn) return;
    this.lane.dropInput();
    this.adopt(latest, { remark: "Here is your game as it stands." });
  }

  /** Chooses once the moves on their way are answered. @param {() => Move | Move[] | undefined} choose */
  act(choose) {
    /** With its turn, a request whose answer was lost is safe to send again. @type {{moves: string[], turn: number} | undefined} */
    let request;
    const { session } = this.current;
    this.lane.offer(async () => {
      if (this.isBehind || session !== this.current.session) return this.catchUp();
      const move = request ? undefined : choose();
      if (move) request = { moves: [move].flat().map(moveText), turn: this.state.turn };
      if (request) await this.send(request);
    });
  }

  /** @param {{moves: string[], turn: number}} request */
  async send({ moves, turn }) {
    const { rung, status } = this.state;
    if (rung && status === "won" && moves.includes("next")) this.lane.stall(dealingSign({ rung: rung + 1 }));
    /** @type {MoveAnswer & {code?: string}} */
    const { ok, code, event, state } = await ask(`${this.path}/move`, { moves, turn });
    notify();
    if (code === "stale_turn" || turn !== this.state.turn) return this.catchUp();
    const { setup, moves: made } = this.current.journal;
    const journal = { setup, moves: ok && made.length === turn ? [...made, ...moves] : made };
    if (event && !winPays(state)) event.reward = undefined;
    this.adopt({ ...this.current, state, journal }, ok ? { event } : { refused: moves[0] });
  }

  /** Deals a board in place of the saved game, if the player agrees. @param {Setup} setup @param {string} deed */
  async start(setup, deed) {
    if (await agreesToLose(progressOf(this.state.game, trackOf(setup)).stake, deed)) this.deal(setup);
  }

  /** @param {Setup} setup */
  deal(setup) {
    this.enter(setup, () => deal(this.state.game, setup));
  }

  /** Goes to the saved game of that setup's track. @param {Setup} setup */
  resume(setup) {
    this.enter(setup, () => resume(this.state.game, trackOf(setup)));
  }

  /** @param {Setup} setup @param {() => Promise<Sitting>} open */
  enter(setup, open) {
    this.lane.offer(async () => {
      this.lane.stall(dealingSign(setup));
      this.adopt(await open());
    });
  }

  /** @param {(hint: Hint) => void} show */
  hint(show) {
    this.lane.offer(async () => {
      // A hint does not say which turn it is for.
      await this.catchUp();
      show(await ask(`${this.path}/hint`, {}));
    });
  }
}
