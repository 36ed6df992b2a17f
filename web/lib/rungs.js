/** The scale of the horizon suite. */

/** @import { Horizon } from "./types.js" */

export const TOP_RUNG = 17;
export const RUNGS = Array.from({ length: TOP_RUNG }, (_, index) => index + 1);
export const TASKS_PER_WAVE = 4;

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
