/** @import { Move, State } from "./types.js" */

import { endingOf } from "./endings.js";

/** The short text of a move that the server listed. @param {Move} move */
export function moveText(move) {
  if (typeof move === "string") return move;
  const { type, ...rest } = move;
  if (move.from !== undefined)
    return `${move.from}-${move.to}${(move.count ?? 1) > 1 ? `x${move.count}` : ""}`;
  return move.direction ?? [type, ...Object.values(rest)].join(" ");
}

/** The letter on a piece of sp80. @param {number} index */
export function pieceLetter(index) {
  return String.fromCharCode(65 + index);
}

/** @param {number} count @param {string} noun */
export function counted(count, noun) {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {string} text */
export function capitalized(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** The server's errors are clauses. @param {string} clause */
export function sentence(clause) {
  return capitalized(clause).replace(/\.?$/, ".");
}

/** @param {number} share */
export function percent(share) {
  return `${Math.round(share * 100)}%`;
}

/** @param {number} millis */
export function dateOf(millis) {
  return new Date(millis).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
}

/** @param {number} seconds */
export function duration(seconds) {
  if (seconds < 10) return `${seconds.toFixed(1)} s`;
  return seconds < 120 ? `${Math.round(seconds)} s` : `${Math.round(seconds / 60)} min`;
}

/** @param {string} outcome */
export function outcomeName(outcome) {
  return outcome === "out_of_moves" ? "out of actions" : outcome.replaceAll("_", " ");
}

/** A game with modes is played for points, so it is neither won nor lost. @param {string} status @param {string} [mode] */
export function statusWord(status, mode) {
  return mode && status !== "playing" ? "over" : status;
}

/** How a game stands. A task that has ended is `lost` to the rules, whatever ended it. @param {State} state */
export function statusName(state) {
  const { task, mode } = state;
  if (task && task.outcome !== "pending") return outcomeName(task.outcome);
  return statusWord(endingOf(state) ?? "playing", mode);
}

/** @param {Pick<State, "level" | "rung" | "mode" | "task">} state */
export function levelName({ level, rung, mode, task }) {
  if (task) return `Task ${task.number} of ${task.of}`;
  if (rung) return `Rung ${rung}`;
  return mode ? capitalized(mode) : level ? `Level ${level}` : "Custom board";
}
