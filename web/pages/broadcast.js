/** Keeps a viewer supplied. The stream only says that something happened: it skips states and has no moves. */

/** @import { Replay, State } from "../lib/types.js" */

import { follow, isFailure, loadReplay } from "../lib/api.js";
import { messageOf, notify } from "../lib/widgets.js";
import { lifetimeWords } from "./replay-share.js";
import { Viewer } from "./viewer.js";

/** How long the end of an attempt stays on show, if the next one has no move yet. */
const LINGER_MS = 1500;
/** New moves are all shown within this time, however many they are. */
const CATCH_UP_MS = 1500;
const RETRY_MS = 2000;
/** Between two requests, so that a fast player does not make its watchers flood the server. */
const REST_MS = 300;

export class Broadcast {
  /** One request at a time, and one more if news came meanwhile. */
  queue = Promise.resolve();
  isQueued = false;
  lingering = 0;
  /** Called when the viewer has been given news, or another attempt. */
  onLoad = () => {};

  /** @param {Replay} replay @param {boolean} isPinned The attempt was asked for, so later ones do not replace it. */
  constructor(replay, isPinned) {
    this.isPinned = isPinned;
    this.viewer = new Viewer(replay);
    this.viewer.onEnd = () => {
      clearTimeout(this.lingering);
      const hasNewerMoves = this.lastPlayed > this.viewer.replay.attempt;
      this.lingering = window.setTimeout(() => this.moveOn(), hasNewerMoves ? REST_MS : LINGER_MS);
    };
    if (!replay.live) return;
    follow(replay.replay, {
      state: (state) => this.hear(state),
      lost: () => notify("The connection is lost. Trying again…"),
      end: () => this.expire(),
    });
  }

  /** The number of the last attempt with a move. */
  get lastPlayed() {
    return this.viewer.replay.attempts.findLastIndex(({ moves }) => moves > 0) + 1;
  }

  /** Someone who has stepped back is left in peace. */
  get isKeepingUp() {
    const { step, length, dueAt } = this.viewer;
    return step === length || dueAt < Infinity;
  }

  /** @param {State} state */
  hear({ turn, status }) {
    notify();
    const { state } = this.viewer.replay;
    if (turn !== state.turn || status !== state.status) this.refresh();
  }

  expire() {
    const { replay } = this.viewer;
    replay.live = false;
    notify(
      `${replay.arc_game ? "Its scorecard has closed" : "This game has expired"}. ${lifetimeWords(replay)}`,
    );
    this.onLoad();
    // One that stays gets its review now.
    if (replay.lifetime?.kept_seconds !== 0) this.refresh();
  }

  /** @param {() => Promise<void>} task @param {() => void} again */
  enqueue(task, again) {
    this.queue = this.queue.then(task).catch((error) => {
      if (isFailure(error, "unknown_replay")) return notify("This replay has been deleted.");
      setTimeout(again, RETRY_MS);
      notify(`${messageOf(error)} Trying again…`);
    });
  }

  refresh() {
    if (this.isQueued) return;
    this.isQueued = true;
    const task = async () => {
      this.isQueued = false;
      const { viewer } = this;
      const { replay, attempt, steps } = viewer.replay;
      const latest = await loadReplay(replay, attempt, steps);
      if (latest.live) notify();
      const [wasKeepingUp, hasNewSteps] = [this.isKeepingUp, latest.steps.length > steps.length];
      viewer.load(latest, wasKeepingUp && !viewer.isPlaying && !hasNewSteps ? viewer.step : undefined);
      this.onLoad();
      if (wasKeepingUp && !this.isPinned && this.lastPlayed > attempt + 1) await this.show(this.lastPlayed);
      else if (wasKeepingUp) viewer.play(hasNewSteps ? CATCH_UP_MS : undefined);
      await new Promise((resolve) => setTimeout(resolve, REST_MS));
    };
    this.enqueue(task, () => this.refresh());
  }

  moveOn() {
    const task = async () => {
      const { replay, step, length } = this.viewer;
      if (this.isPinned || step < length || replay.attempt === replay.attempts.length) return;
      await this.show(Math.max(replay.attempt + 1, this.lastPlayed));
    };
    this.enqueue(task, () => this.moveOn());
  }

  /** Choosing the latest attempt goes back to following the player. @param {number} attempt */
  choose(attempt) {
    const task = () => {
      this.isPinned = attempt < this.viewer.replay.attempts.length;
      return this.show(attempt);
    };
    this.enqueue(task, () => this.choose(attempt));
  }

  /** @param {number} attempt */
  async show(attempt) {
    const replay = await loadReplay(this.viewer.replay.replay, attempt);
    this.viewer.load(replay, 0);
    this.onLoad();
    if (!this.isPinned) this.viewer.play(replay.live ? CATCH_UP_MS : undefined);
  }
}
