/** What a player stands to lose, and the question that comes before it is lost. */

/** @import { SortState, State } from "../lib/types.js" */

import { fill, h } from "../lib/dom.js";
import { button } from "../lib/widgets.js";
import { counted, levelName } from "../lib/words.js";
import { allows, endingOf } from "./ending.js";

/** In words. A restart loses the `attempt`, and a new session the `winnings` too.
 * @typedef {{attempt?: string, winnings?: string}} Stakes */

/** @param {State & Partial<SortState> & {extra_bolt_used?: boolean}} state @returns {Stakes} */
export function stakesOf(state) {
  const { moves, mode, score = 0, coins = 0, robot_parts, extra_bolt_used } = state;
  const ending = endingOf(state);
  const canGoOn = !ending || (ending === "stuck" && (allows(state, "undo") || allows(state, "extra_bolt")));
  const made = mode
    ? `your game of ${levelName(state)}, with its ${counted(score, "point")}`
    : `your ${counted(moves, "move")}${extra_bolt_used ? " and the extra bolt" : ""} on ${levelName(state).toLowerCase()}`;
  return {
    attempt: canGoOn && (moves || extra_bolt_used) ? made : undefined,
    winnings: robot_parts
      ? `your ${counted(coins, "coin")}, ${counted(score, "point")} and ${counted(robot_parts, "part")} of Bolto`
      : undefined,
  };
}

/** Asks only if something is at stake. @param {Stakes | undefined} stakes @param {string} deed What the button says.
 * @returns {Promise<boolean>} */
export async function agreesToLose(stakes, deed) {
  const losses = [stakes?.attempt, stakes?.winnings].filter(Boolean);
  if (!losses.length) return true;
  const dialog = h("dialog", { role: "alertdialog", "aria-labelledby": "deed", "aria-describedby": "loss" });
  // The first button gets the focus, so a stray Enter or Space keeps the game.
  const keep = button("Keep playing", () => dialog.close(), { kind: "primary" });
  const lose = button(deed, () => dialog.close("agreed"));
  fill(
    dialog,
    h("h2", { id: "deed" }, `${deed}?`),
    h("p", { id: "loss" }, `You would lose ${losses.join(", and ")}.`),
    h("div", { class: "tools" }, keep, lose),
  );
  document.body.append(dialog);
  dialog.showModal();
  await new Promise((resolve) => dialog.addEventListener("close", resolve));
  dialog.remove();
  return dialog.returnValue === "agreed";
}
