/** The board that a play page's address asks for. */

/** @import { Game, Setup } from "../lib/types.js" */

import { Failure, url } from "../lib/api.js";
import { anySeed } from "../pages/rung-links.js";
import { viewOf } from "../views/index.js";

const FIELDS = ["level", "rung", "mode", "seed"];
const SEED_LIMIT = 2n ** 64n;

/** @param {Game} game @param {string} fault */
export function badLink({ id, name }, fault) {
  return new Failure(fault, "bad_link", { label: `Play ${name}`, href: url`play/${id}` });
}

/** @param {Game} game @param {string} field @param {string} value */
function faultOf({ id, name, options }, field, value) {
  if (!options?.includes(field)) return `${name} has no ${field}s.`;
  if (field === "mode") {
    const modes = viewOf(id).modes?.map(([mode]) => mode) ?? [value];
    return modes.includes(value)
      ? undefined
      : `There is no mode “${value}”. The modes are ${modes.join(", ")}.`;
  }
  if (!/^\d+$/.test(value)) return `Its ${field} is “${value}”, which is not a whole number.`;
  return BigInt(value) < (field === "seed" ? SEED_LIMIT : 2n ** 32n)
    ? undefined
    : `Its ${field} is too large.`;
}

/** Nothing, if the address names no board. @param {Game} game @param {URLSearchParams} query
 * @returns {Setup | undefined} */
export function askedBoard(game, query) {
  /** @type {Setup} */
  const board = {};
  for (const field of FIELDS) {
    const value = query.get(field)?.trim().toLowerCase();
    if (!value) continue;
    const fault = faultOf(game, field, value);
    if (fault) throw badLink(game, fault);
    board[field] = value;
  }
  if (board.rung && board.level) throw badLink(game, "It names both a level and a rung.");
  if (board.rung) board.seed ??= anySeed();
  return Object.keys(board).length ? board : undefined;
}
