/** Moves in people's words. Their wire text is written for agents. */

/** @import { Sp80State, State } from "./types.js" */

import { pieceLetter } from "./words.js";

/** @type {Record<string, string | undefined>} */
const NAMED = {
  retry: "restart",
  next: "next level",
  extra_bolt: "extra bolt",
  give_up: "give up",
};

/** @param {string} game */
export function stackName(game) {
  return game === "fix-bolto" ? "bolt" : "tube";
}

/** A click hits the earliest piece on its pixel. @param {Sp80State} state @param {number[]} pixel */
function clickWords({ scale, margin, pieces }, pixel) {
  const cell = String(pixel.map((at) => Math.floor((at - margin) / scale)));
  const hit = pieces.findIndex(({ cells }) => cells.some((other) => String(other) === cell));
  return hit < 0 ? "click beside the pieces" : `select piece ${pieceLetter(hit)}`;
}

/** A phrase in lower case, such as "tube 2 to tube 9" or "slide left". Text that is no move stays as it is.
 * @param {string} game @param {string} move
 * @param {State} [state] The board before or after the move, by which a click's piece is named. */
export function moveWords(game, move, state) {
  const [, from, to, count] = /^(\d+)-(\d+)(?:x(\d+))?$/.exec(move) ?? [];
  if (from) {
    const stack = stackName(game);
    return `${Number(count) > 1 ? `${count} balls from ` : ""}${stack} ${from} to ${stack} ${to}`;
  }
  if (/^(left|up|down|right)$/.test(move)) return `slide ${move}`;
  if (/^select \w$/.test(move)) return move.replace(" ", " piece ");
  if (/^click \d+ \d+$/.test(move)) {
    const pixel = move.split(" ").slice(1).map(Number);
    return state && "pieces" in state
      ? clickWords(/** @type {Sp80State} */ (state), pixel)
      : "select a piece";
  }
  return (Object.hasOwn(NAMED, move) && NAMED[move]) || move;
}
