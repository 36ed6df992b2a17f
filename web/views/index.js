/** Which view shows which game. */

/** @import { View } from "../lib/types.js" */

import { fill, h } from "../lib/dom.js";
import { moveText } from "../lib/words.js";
import { boole } from "./boole.js";
import { ballSort, colorSort, fixBolto } from "./sort.js";
import { sp80 } from "./sp80.js";

/** @type {Record<string, View>} */
const VIEWS = { "fix-bolto": fixBolto, "color-sort": colorSort, "ball-sort": ballSort, boole, sp80 };

/** Any game can be played from its text and its legal moves. @type {View} */
const PLAIN = {
  board(act) {
    const element = h("div", { class: "board plain" });
    return {
      element,
      show({ text, legal_moves }) {
        const buttons = (legal_moves ?? []).map((move) =>
          h("button", { type: "button", class: "button", onclick: () => act?.(() => move) }, moveText(move)),
        );
        fill(element, h("pre", {}, text), act && h("div", { class: "pad" }, buttons));
        return 0;
      },
    };
  },
  facts: (state) => [
    ["Moves", state.moves],
    ["Par", state.solver_moves ?? "–"],
  ],
  tools: ["retry"],
  help: ["Choose one of the moves under the board."],
};

/** @param {string} game */
export function viewOf(game) {
  return Object.hasOwn(VIEWS, game) ? VIEWS[game] : PLAIN;
}
