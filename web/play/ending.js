/** The card that says that play cannot go on as it is, and offers the way on. */

/** @import { MoveEvent, Sp80State, State } from "../lib/types.js" */

import { h } from "../lib/dom.js";
import { endingOf, stuckWords } from "../lib/endings.js";
import { button } from "../lib/widgets.js";
import { counted, moveText } from "../lib/words.js";

/** A benchmark task may hide its legal moves, and then any is worth a try. @param {State} state @param {string} move */
export function allows({ legal_moves }, move) {
  return legal_moves?.map(moveText).includes(move) ?? true;
}

/** @param {State & Partial<Sp80State>} state @param {MoveEvent} [event] @returns {[title: string, detail?: string]} */
function verdictOn(state, event) {
  const { moves, solver_moves: par } = state;
  const ending = endingOf(state);
  if (ending === "won") {
    const reward = event?.reward ? ` +${event.reward.coins} coins and a new part.` : "";
    const tally = `${counted(moves, "move")}${par ? `, par ${par}` : ""}.`;
    return [moves === par ? "Perfect!" : "Solved!", tally + reward];
  }
  if (ending === "stuck") {
    return [
      "Stuck",
      `${stuckWords(state)}${allows(state, "extra_bolt") ? " An extra bolt could help." : ""}`,
    ];
  }
  if (state.mode) return ["Game over", `You scored ${state.score}.`];
  if (state.launches_left === 0) return ["Game over", "No launches are left."];
  return ["Game over", state.actions_left === 0 ? "No actions are left." : undefined];
}

/** @param {State} state @returns {[move: string, label: string]} */
function wayOn(state) {
  const ending = endingOf(state);
  if (ending === "won" && allows(state, "next")) return ["next", state.rung ? "Next rung" : "Next level"];
  if (ending === "stuck" && allows(state, "undo")) return ["undo", "Take it back"];
  if (ending === "stuck" && allows(state, "extra_bolt")) return ["extra_bolt", "Buy the bolt"];
  return ["retry", "Play again"];
}

/** @param {State} state @param {MoveEvent | undefined} event @param {string} replayLink
 * @param {(move: string) => void} send */
export function endingCard(state, event, replayLink, send) {
  const ending = endingOf(state);
  const [title, detail] = verdictOn(state, event);
  const [move, label] = wayOn(state);
  const onward = button(label, () => send(move), { icon: move, kind: "primary" });
  const element = h(
    "div",
    { class: `outcome ${ending}` },
    h("div", {}, h("strong", {}, title), " ", h("a", { href: replayLink }, "Review"), h("p", {}, detail)),
    onward,
  );
  return { element, onward };
}
