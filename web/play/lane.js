/** Runs one task at a time. Input may run a little ahead of the server, but never piles up behind a slow answer. */

import { waitingSign } from "./waiting-signs.js";

const PATIENCE_MS = 800;

/** @typedef {() => unknown} Task */
/**
 * @typedef {object} LaneListener
 * @property {(isBusy: boolean) => void} busy
 * @property {(sign?: Node) => void} wait Hears a sign when input stops being taken, and nothing when it is again.
 * @property {(error: unknown, task: Task) => void} failure
 */

export class Lane {
  last = Promise.resolve();
  length = 0;
  /** The offered tasks whose turn has not come. @type {Set<Task>} */
  offered = new Set();
  isStalled = false;

  /** @param {LaneListener} on */
  constructor(on) {
    this.on = on;
  }

  /** For input, which is dropped if the player would otherwise not see the board that it lands on. @param {Task} task */
  offer(task) {
    if (this.isStalled) return;
    this.offered.add(task);
    this.add(task, () => this.offered.delete(task));
  }

  /** @param {Task} task @param {() => boolean} isWanted */
  add(task, isWanted = () => true) {
    this.on.busy(++this.length > 0);
    this.last = this.last.then(async () => {
      if (isWanted()) await this.run(task);
      this.on.busy(--this.length > 0);
    });
  }

  /** @param {Task} task */
  async run(task) {
    const timer = setTimeout(() => this.stall(waitingSign("Waiting for the server…")), PATIENCE_MS);
    try {
      await task();
    } catch (error) {
      this.dropInput();
      this.on.failure(error, task);
    }
    clearTimeout(timer);
    if (this.isStalled) this.on.wait();
    this.isStalled = false;
  }

  /** Takes no input until the running task ends. @param {Node} sign */
  stall(sign) {
    if (!this.isStalled) this.on.wait(sign);
    this.isStalled = true;
    this.dropInput();
  }

  dropInput() {
    this.offered.clear();
  }
}
