/** What a player stands to lose, and the question that comes before it is lost. */

/** @import { SortState, State } from "../lib/types.js" */

import { fill, h } from "../lib/dom.js";
import { endingOf } from "../lib/endings.js";
import { button } from "../lib/widgets.js";
import { counted, levelName } from "../lib/words.js";
import { allows } from "./ending.js";

/** What leaving the attempt would lose, in words. @param {State & Partial<SortState>} state */
export function stakeOf(state) {
  const { moves, mode, score, extra_bolt_used } = state;
  const ending = endingOf(state);
  const canGoOn = !ending || (ending === "stuck" && (allows(state, "undo") || allows(state, "extra_bolt")));
  const made = [moves && `your ${counted(moves, "move")}`, extra_bolt_used && "the extra bolt"].filter(
    Boolean,
  );
  if (!canGoOn || !made.length) return undefined;
  if (mode) return `your game of ${levelName(state)}${score ? `, with its ${counted(score, "point")}` : ""}`;
  return `${made.join(" and ")} on ${levelName(state).toLowerCase()}`;
}

/** Asks only if something is at stake. @param {string | undefined} stake @param {string} deed What the button says.
 * @returns {Promise<boolean>} */
export async function agreesToLose(stake, deed) {
  if (!stake) return true;
  const dialog = h("dialog", { role: "alertdialog", "aria-labelledby": "deed", "aria-describedby": "loss" });
  // The first button gets the focus, so a stray Enter or Space keeps the game.
  const keep = button("Keep playing", () => dialog.close(), { kind: "primary" });
  const lose = button(deed, () => dialog.close("agreed"));
  fill(
    dialog,
    h("h2", { id: "deed" }, `${deed}?`),
    h("p", { id: "loss" }, `You would lose ${stake}.`),
    h("div", { class: "tools" }, keep, lose),
  );
  document.body.append(dialog);
  dialog.showModal();
  await new Promise((resolve) => dialog.addEventListener("close", resolve));
  dialog.remove();
  return dialog.returnValue === "agreed";
}
