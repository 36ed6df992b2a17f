/** Why a task was lost. */

/** @import { Loss, Scorecard } from "./types.js" */

export const CAUSES = {
  fatal: "a fatal move",
  illegal: "illegal moves",
  gave_up: "gave up",
  out_of_moves: "the limit on moves",
  token_limit: "the limit on tokens",
  time_limit: "the limit on time",
  expired: "the run expired",
};

/** A fatal move comes first, since no later ending could have been a win.
 * @param {Loss} loss @param {Scorecard} card @returns {keyof typeof CAUSES} */
export function causeOf({ task, fatal }, { tasks, settings }) {
  const { outcome, refused, actions } = tasks[task - 1];
  if (fatal || outcome === "lost") return "fatal";
  if (outcome === "out_of_moves" && 2 * refused >= actions) return "illegal";
  // A plan stops at its first illegal move.
  if (outcome === "gave_up" && settings.protocol === "plan" && refused > 0) return "illegal";
  return /** @type {keyof typeof CAUSES} */ (outcome);
}
