/** One result and its 95% interval, as wide as a table's cell. */

/** @import { Horizon, Score } from "../lib/types.js" */

import { h } from "../lib/dom.js";
import { hasHorizon, horizonText, intervalText, namedRungs, topOf } from "../lib/rungs.js";
import { percent } from "../lib/words.js";

/** @param {number} share */
const place = (share) => `${100 * Math.max(0, Math.min(1, share))}%`;

/** @param {Horizon} fit @returns {(rung: number) => string} */
const placerFor = (fit) => (rung) => place((rung - 1) / (topOf(fit) - 1));

/** A horizon on the rung axis, and any other score as a share. @param {Score} entry */
export function resultBar(entry) {
  return hasHorizon(entry) ? horizonBar(entry) : shareBar(entry);
}

/** @param {Score} score */
function shareBar({ score, ci95: [low, high] }) {
  const style = { "--score": place(score), "--low": place(low), "--high": place(high) };
  const interval = `${Math.round(100 * low)}–${Math.round(100 * high)}`;
  const figures = h("span", {}, h("b", {}, percent(score)), h("small", {}, interval));
  return h("div", { class: "score" }, h("div", { class: "bar", style }, h("i")), figures);
}

/** @param {Horizon} fit */
function horizonBar(fit) {
  const [low, high] = fit.horizon_ci95;
  const placeRung = placerFor(fit);
  const style = { "--score": placeRung(fit.horizon), "--low": placeRung(low), "--high": placeRung(high) };
  const notches = namedRungs(fit).map((rung) => h("div", { style: { left: placeRung(rung) } }));
  const figures = h("span", {}, h("b", {}, horizonText(fit)), h("small", {}, intervalText(fit)));
  return h("div", { class: "score on-rungs" }, h("div", { class: "track", style }, notches, h("i")), figures);
}

/** The numbers that stand above a column of horizons like this one. @param {Horizon} fit */
export function rungAxis(fit) {
  const placeRung = placerFor(fit);
  const numbers = namedRungs(fit).map((rung) => h("div", { style: { left: placeRung(rung) } }, rung));
  const axis = h("div", { class: "rung-axis" }, numbers);
  return h("div", { class: "score on-rungs", "aria-hidden": "true" }, axis, h("span", {}, "rung"));
}
