/** The scale of the horizon suite. */

/** @import { Horizon } from "./types.js" */

export const TASKS_PER_WAVE = 4;

/** @param {number} top */
export function rungsUpTo(top) {
  return Array.from({ length: top }, (_, index) => index + 1);
}

/** A retired suite has a lower one. @param {Horizon} fit */
export function topOf(fit) {
  return fit.curve.length;
}

/** The few rungs that an axis names. @param {Horizon} fit */
export function namedRungs(fit) {
  return rungsUpTo(topOf(fit)).filter((rung) => rung === 1 || rung % 5 === 0);
}

/** @template {Partial<Horizon>} T @param {T} entry @returns {entry is T & Horizon} */
export function hasHorizon(entry) {
  return typeof entry.horizon === "number";
}

/** @param {Horizon} fit */
export function horizonText({ horizon, horizon_bound }) {
  if (!horizon_bound) return horizon.toFixed(1);
  return `${horizon_bound === "below" ? "below" : "at least"} ${Math.round(horizon)}`;
}

/** @param {Horizon} fit */
export function intervalText(fit) {
  const [low, high] = fit.horizon_ci95;
  // An interval that lies wholly off the scale arrives clamped to one point.
  return fit.horizon_bound && low === high ? "off the scale" : `${low.toFixed(1)}–${high.toFixed(1)}`;
}
