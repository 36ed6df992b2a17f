/** @import { Move } from "./types.js" */

/** The short text of a move that the server listed. @param {Move} move */
export function moveText(move) {
  if (typeof move === "string") return move;
  const { type, ...rest } = move;
  if (move.from !== undefined)
    return `${move.from}-${move.to}${(move.count ?? 1) > 1 ? `x${move.count}` : ""}`;
  return move.direction ?? [type, ...Object.values(rest)].join(" ");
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

/** @param {{level: number | null, mode?: string, task?: {number: number, of: number}}} state */
export function levelName({ level, mode, task }) {
  if (task) return `Task ${task.number} of ${task.of}`;
  return mode ? capitalized(mode) : level ? `Level ${level}` : "Custom board";
}
