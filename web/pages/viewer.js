/** Steps through one attempt. Step 0 is the start, and step n the position after move n. */

/** @import { Graded, Replay, State } from "../lib/types.js" */

import { eventWords } from "../lib/answer-words.js";
import { fill, h } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { moveWords } from "../lib/move-words.js";
import { button, factList, iconButton } from "../lib/widgets.js";
import { capitalized, levelName, statusName } from "../lib/words.js";
import { viewOf } from "../views/index.js";
import { reasoningCard } from "./reasoning.js";
import { gradeName, gradesOf, reviewCard } from "./review.js";

/** Between two moves, on top of their animation. */
const PAUSE_MS = 320;
/** In a hurry, a move with less time than this is not animated, and one with less than a frame is skipped. */
const ANIMATION_MS = 400;
const FRAME_MS = 60;

export class Viewer {
  step = 0;
  isPlaying = false;
  timer = 0;
  /** When playing is to reach the last step, by `performance.now()`. */
  dueAt = Infinity;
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
  reasoning = reasoningCard();
  side = h("div", { class: "aside side" });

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
    fill(this.side, this.reasoning.element, this.review.element);
    if (step === undefined) this.describe();
    else this.seek(step);
  }

  /** @param {number} step */
  seek(step) {
    this.setPlaying(false);
    this.draw(Math.max(0, Math.min(step, this.length)));
  }

  /** @param {number} step */
  draw(step, animate = step === this.step + 1) {
    const { event } = this.replay.steps[step - 1] ?? {};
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
    this.reasoning.show(step, this.replay.steps[step - 1]?.reasoning);

    const [graded, next] = [this.grades[step - 1], this.grades[step]];
    const { review, game, steps } = this.replay;
    const grade = gradeName(graded, review);
    const standing = statusName(state);
    const verdict = standing === "playing" || grade === "fatal" ? grade : standing;
    const [best, better] = review?.estimate
      ? ["The reference player’s move", "The reference player chose"]
      : ["Best here", "Better was"];
    const badge = verdict && h("span", { class: `badge ${verdict}` }, capitalized(verdict));
    const told = step ? eventWords(state, steps[step - 1].event) : "The starting position.";
    /** @param {string} move @param {number} at */
    const words = (move, at) => moveWords(game, move, this.stateAt(at));
    const advice =
      !this.isPlaying &&
      next?.better &&
      h("p", {}, `${best}: `, h("b", {}, words(next.better, step)), `. Played: ${words(next.move, step)}.`);
    const back =
      graded?.better &&
      button(`${better} ${words(graded.better, step - 1)}`, () => this.seek(step - 1), { icon: "hint" });
    fill(this.message, h("p", {}, badge, told), advice || back);
    this.onStep();
  }

  /** @param {boolean} isPlaying */
  setPlaying(isPlaying) {
    clearTimeout(this.timer);
    this.isPlaying = isPlaying;
    if (!isPlaying) this.dueAt = Infinity;
    this.toggle.title = isPlaying ? "Pause" : "Play";
    fill(this.toggle, icon(isPlaying ? "pause" : "play")).ariaLabel = this.toggle.title;
  }

  /** @param {number} [within] Hurries, if need be, to show the rest in so many milliseconds. */
  play(within) {
    if (within) this.dueAt = performance.now() + within;
    if (this.isPlaying) return;
    this.setPlaying(true);
    const advance = () => {
      if (this.step >= this.length) {
        this.setPlaying(false);
        this.onEnd();
        return;
      }
      const left = this.length - this.step;
      const share = Math.max(FRAME_MS, this.dueAt - performance.now()) / left;
      const stride = Math.min(left, Math.ceil(FRAME_MS / share) || 1);
      const duration = this.draw(this.step + stride, share >= ANIMATION_MS);
      this.timer = window.setTimeout(advance, Math.min(duration + PAUSE_MS, share * stride));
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
