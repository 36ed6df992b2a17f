/** How an attempt ended, and why. */

/** @import { Refused, Replay, Sp80State } from "../lib/types.js" */
/** @import { Viewer } from "./viewer.js" */

import { taskRefusalWords } from "../lib/answer-words.js";
import { h } from "../lib/dom.js";
import { endingOf, stuckWords } from "../lib/endings.js";
import { moveWords } from "../lib/move-words.js";
import { card } from "../lib/widgets.js";
import { capitalized, counted, outcomeName } from "../lib/words.js";
import { losingStep } from "./review.js";

/** @typedef {{kind: string, title: string, reason: string}} Ending */

/** Nothing, while the attempt goes on. @param {Replay} replay @returns {Ending | undefined} */
export function endingOfReplay(replay) {
  const kind = kindOf(replay);
  if (!kind) return undefined;
  const losing = losingStep(replay);
  const move = losing > 0 && moveWords(replay.game, replay.moves[losing - 1], replay.steps[losing - 1].state);
  const cause = move ? ` Move ${losing}, ${move}, left no way to win.` : "";
  const title = kind === "expired" && replay.arc_game ? "Card closed" : capitalized(outcomeName(kind));
  return { kind, title, reason: reasonFor(kind, replay) + cause };
}

/** A task's outcome, or the like for any other attempt. @param {Replay} replay */
function kindOf({ state, attempts, attempt, start, moves, steps, live }) {
  if (state.task) return state.task.outcome !== "pending" ? state.task.outcome : live ? undefined : "expired";
  if (moves.at(-1) === "give_up") return "gave_up";
  const ending = endingOf(steps.at(-1)?.state ?? start);
  if (ending) return state.mode ? "finished" : ending;
  return attempt < attempts.length ? "restarted" : live ? undefined : "expired";
}

/** @param {string} kind @param {Replay} replay */
function reasonFor(kind, { state, start, steps, moves }) {
  // Refused moves can end a task without a step.
  const end = state.task ? state : (steps.at(-1)?.state ?? start);
  const made = counted(end.moves, "move");
  const refused = end.task ? end.task.actions - end.moves : 0;
  const undone = moves.filter((move) => move === "undo").length;
  const played = `${made}${refused ? ` and ${refused} refused` : ""}${undone ? `, besides ${undone} taken back` : ""}`;
  const fewest = `The fewest possible${moves.includes("extra_bolt") ? " without the extra bolt" : ""}`;
  switch (kind) {
    case "won":
      return `It took ${played}.${end.solver_moves ? ` ${fewest} is ${end.solver_moves}.` : ""}`;
    case "finished":
      return `The game ended after ${played}, with ${counted(end.score ?? 0, "point")}.`;
    case "out_of_moves":
      return `The task allowed ${counted(end.moves + refused, "action")}, and all were used: ${played}.`;
    case "gave_up":
      return moves.at(-1) === "give_up"
        ? `The player gave up after ${played}.`
        : `The player’s one plan ended without a win, after ${played}.`;
    case "time_limit":
      return `Its time ran out after ${played}.`;
    case "token_limit":
      return `The model’s reply was cut off at its token limit, after ${played}.`;
    case "expired":
      return `It was left unfinished after ${played}.`;
    case "restarted":
      return `The player started again after ${played}.`;
    case "stuck":
      return `It was stuck after ${played}. ${stuckWords(end)}`;
    default: {
      const { actions_left, launches_left } = /** @type {Sp80State} */ (end);
      const spent = actions_left === 0 ? "action" : launches_left === 0 && "launch";
      return spent ? `No ${spent} was left after ${played}.` : `The board was lost after ${played}.`;
    }
  }
}

/** @param {Ending} ending @param {Viewer} viewer */
export function endingCard({ title, reason }, viewer) {
  const element = card(title, h("p", {}, reason), refusedList(viewer));
  element.classList.add("ending");
  return element;
}

/** The same try at the same position is listed once, with its count. @param {Viewer} viewer */
function refusedList(viewer) {
  const { refused = [], game } = viewer.replay;
  if (!refused.length) return [];
  /** @param {Refused} tried */
  const key = ({ after, move }) => `${after} ${move}`;
  const tries = [...new Set(refused.map(key))].map((own) => refused.filter((tried) => key(tried) === own));
  /** @param {Refused[]} alike */
  const item = (alike) => {
    const [{ after, move, reason }] = alike;
    const place = after ? `After move ${after}` : "At the start";
    const tried = move ? moveWords(game, move, viewer.stateAt(after)) : "unreadable, or not recorded";
    return h(
      "li",
      {},
      h("button", { type: "button", onclick: () => viewer.seek(after) }, `${place}: ${tried}`),
      alike.length > 1 && ` ×${alike.length}`,
      move && reason && h("small", {}, taskRefusalWords(move, reason)),
    );
  };
  const list = h("ul", { class: "refused" }, tries.map(item));
  return [h("h3", {}, counted(refused.length, "refused move")), list];
}
