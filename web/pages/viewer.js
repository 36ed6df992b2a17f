/** Steps through one attempt. Step 0 is the start, and step n the position after move n. */

/** @import { Graded, Replay, State } from "../lib/types.js" */

import { fill, h } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { button, factList, iconButton } from "../lib/widgets.js";
import { capitalized, levelName, statusName } from "../lib/words.js";
import { viewOf } from "../views/index.js";
import { gradeName, gradesOf, reviewCard } from "./review.js";

/** Between two moves, on top of their animation. */
const PAUSE_MS = 320;

export class Viewer {
  step = 0;
  isPlaying = false;
  timer = 0;
  /** @type {(Graded | undefined)[]} */
  grades = [];
  /** @type {ReturnType<typeof reviewCard> | undefined} */
  review;
  /** Called when playing reaches the last step. */
  onEnd = () => {};
  onStep = () => {};

  head = h("header");
  message = h("div", { class: "message", role: "status" });
  counter = h("span", { class: "counter" });
  scrubber = h("input", { type: "range", min: 0, "aria-label": "Move" });
  toggle = iconButton("play", "Play", () => this.playOrPause());
  side = h("div", { class: "aside" });

  /** @param {Replay} replay */
  constructor(replay) {
    this.replay = replay;
    this.view = viewOf(replay.game);
    this.board = this.view.board();
    this.scrubber.oninput = () => this.seek(this.scrubber.valueAsNumber);
    this.toggle.classList.add("primary");
    const back = iconButton("left", "Previous move", () => this.seek(this.step - 1));
    const forth = iconButton("right", "Next move", () => this.seek(this.step + 1));
    const transport = h("div", { class: "transport" }, back, this.toggle, forth, this.scrubber, this.counter);
    this.stage = h(
      "div",
      { class: "stage", "data-game": replay.game },
      this.head,
      this.board.element,
      this.message,
      transport,
    );
    this.load(replay, 0);
  }

  get length() {
    return this.replay.steps.length;
  }

  /** @param {number} step @returns {State} */
  stateAt(step) {
    return this.replay.steps[step - 1]?.state ?? this.replay.start;
  }

  /** Takes another attempt at the given step, or without one, more of the same attempt.
   * @param {Replay} replay @param {number} [step] */
  load(replay, step) {
    this.replay = replay;
    this.grades = gradesOf(replay);
    this.review = reviewCard(replay, (step) => this.seek(step));
    this.scrubber.max = String(this.length);
    fill(this.side, this.review.element);
    if (step === undefined) this.describe();
    else this.seek(step);
  }

  /** @param {number} step */
  seek(step) {
    this.setPlaying(false);
    this.draw(Math.max(0, Math.min(step, this.length)));
  }

  /** @param {number} step */
  draw(step) {
    const { event } = this.replay.steps[step - 1] ?? {};
    const animate = step === this.step + 1;
    const duration = this.board.show(this.stateAt(step), {
      before: this.stateAt(step - 1),
      event,
      animate,
      outline: true,
    });
    this.step = step;
    const better = this.grades[step]?.better;
    if (better && !this.isPlaying) this.board.suggest?.(better);
    this.describe();
    return duration;
  }

  describe() {
    const { step, view } = this;
    const state = this.stateAt(step);
    const label = h(
      "div",
      { class: "picker" },
      h("b", {}, levelName(state)),
      h("small", {}, state.task && state.rung && `Rung ${state.rung} · `, view.label?.(state)),
    );
    fill(this.head, label, factList(view.facts(state)));
    fill(this.counter, `${step} / ${this.length}`);
    this.scrubber.value = String(step);
    this.review?.point(step);

    const [graded, next] = [this.grades[step - 1], this.grades[step]];
    const { review } = this.replay;
    const grade = gradeName(graded, review);
    const verdict = state.status === "playing" || grade === "fatal" ? grade : statusName(state);
    const [best, better] = review?.estimate
      ? ["The reference player’s move", "The reference player chose"]
      : ["Best here", "Better was"];
    const badge = verdict && h("span", { class: `badge ${verdict}` }, capitalized(verdict));
    const told = this.replay.steps[step - 1]?.event.message ?? "The starting position.";
    const advice =
      !this.isPlaying &&
      next?.better &&
      h("p", {}, `${best}: `, h("b", {}, next.better), `. Played: ${next.move}.`);
    const back =
      graded?.better && button(`${better} ${graded.better}`, () => this.seek(step - 1), { icon: "hint" });
    fill(this.message, h("p", {}, badge, told), advice || back);
    this.onStep();
  }

  /** @param {boolean} isPlaying */
  setPlaying(isPlaying) {
    clearTimeout(this.timer);
    this.isPlaying = isPlaying;
    this.toggle.title = isPlaying ? "Pause" : "Play";
    fill(this.toggle, icon(isPlaying ? "pause" : "play")).ariaLabel = this.toggle.title;
  }

  play() {
    if (this.isPlaying) return;
    this.setPlaying(true);
    const advance = () => {
      if (this.step >= this.length) {
        this.setPlaying(false);
        this.onEnd();
        return;
      }
      this.timer = window.setTimeout(advance, this.draw(this.step + 1) + PAUSE_MS);
    };
    advance();
  }

  playOrPause() {
    if (this.isPlaying) return this.seek(this.step);
    if (this.step === this.length) this.seek(0);
    this.play();
  }

  /** @param {string} key */
  press(key) {
    const step = { ArrowLeft: this.step - 1, ArrowRight: this.step + 1, Home: 0, End: this.length }[key];
    if (step !== undefined) this.seek(step);
    else if (key === " ") this.playOrPause();
    else return false;
    return true;
  }
}
