/** The four directions, as keys and as buttons. */

/** @import { Act } from "../lib/types.js" */

import { h } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { capitalized } from "../lib/words.js";

/** @type {Record<string, string | undefined>} */
export const DIRECTION_KEYS = {
  ArrowLeft: "left",
  ArrowUp: "up",
  ArrowDown: "down",
  ArrowRight: "right",
  a: "left",
  w: "up",
  s: "down",
  d: "right",
};

/** @param {Act} act @param {string[]} others Further moves, which get a labelled button. */
export function pad(act, ...others) {
  const buttons = ["left", "up", "down", "right", ...others].map((move) => {
    const isLabelled = others.includes(move);
    const attributes = {
      type: "button",
      class: isLabelled ? "button primary" : "button round",
      "data-move": move,
      "aria-label": capitalized(move),
      onclick: () => act(() => move),
    };
    return h("button", attributes, icon(move), isLabelled && capitalized(move));
  });
  return h("div", { class: "pad" }, buttons);
}

/** @param {Element} board @param {string} move */
export function suggestOnPad(board, move) {
  for (const button of board.querySelectorAll("[data-move]")) {
    button.classList.toggle("suggested", button.getAttribute("data-move") === move);
  }
}
