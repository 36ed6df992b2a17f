/** Each lost task, drawn at the move that threw the win away. */

/** @import { Loss, Reported, Scorecard } from "./types.js" */

import { h } from "../lib/dom.js";
import { fitted } from "../lib/widgets.js";
import { capitalized, counted } from "../lib/words.js";
import { viewOf } from "../views/index.js";
import { CAUSES, causeOf } from "./causes.js";

/** A longer list is drawn only once it is opened. */
const MOST_ON_SHOW = 40;
/** A move between two stacks, which a board can point out with an arrow. */
const TRANSFER = /^\d+-\d+/;

/** @param {Reported} run */
export function lossList({ card, losses }) {
  if (!losses.length) return h("p", {}, "No task was lost.");
  const isUndrawn = losses.every(({ task, scene }) => !scene && card.tasks[task - 1].replay);
  const figures = () => losses.map((loss) => lossFigure(loss, card));
  return h(
    "details",
    { class: "losses", open: losses.length <= MOST_ON_SHOW },
    h("summary", {}, `${counted(losses.length, "task")} lost`),
    isUndrawn &&
      h(
        "p",
        {},
        "The replays were not found. Make the report from the finished run’s journal to see the boards.",
      ),
    fitted(() => h("div", { class: "boards" }, figures())),
  );
}

/** @param {Loss} loss @param {Scorecard} card */
function lossFigure(loss, card) {
  const { game, rung, solver_moves, outcome, replay, tokens } = card.tasks[loss.task - 1];
  const facts = [
    rung ? `rung ${rung}` : game,
    solver_moves && `can be won in ${counted(solver_moves, "move")}`,
    tokens && counted(tokens, "token"),
  ];
  const head = h(
    "header",
    {},
    h("div", { class: "who" }, `Task ${loss.task}`, h("small", {}, facts.filter(Boolean).join(" · "))),
    h(
      "span",
      { class: `badge ${outcome}` },
      replay ? capitalized(CAUSES[causeOf(loss, card)]) : "Never dealt",
    ),
  );
  const words = verdict(loss);
  const caption = words && h("figcaption", {}, words);
  return h("figure", { class: "stage", "data-game": game }, head, picture(game, loss), caption);
}

/** @param {string} game @param {Loss} loss */
function picture(game, { scene, fatal }) {
  if (!scene) return undefined;
  const [{ state, before, event }, board] = [scene, viewOf(game).board()];
  if (fatal && before && TRANSFER.test(fatal.move)) {
    board.show(before);
    board.suggest?.(fatal.move);
    board.element.querySelector(".arrow")?.classList.add("fatal");
    if (fatal.better) board.suggest?.(fatal.better);
  } else board.show(state, fatal && before && event ? { before, event, outline: true } : {});
  return board.element;
}

/** @param {Loss} loss */
function verdict({ fatal, ungraded, scene }) {
  if (fatal) {
    const { move, turn, better, better_line } = fatal;
    const wins = better_line ? ` starts a win in ${counted(better_line.length, "move")}.` : " was better.";
    const advice = better ? [h("b", { class: "better" }, better), wins] : [];
    return [`Move ${turn}, `, h("b", { class: "fatal" }, move), ", was fatal. ", ...advice];
  }
  if (!scene) return undefined;
  if (!scene.state.moves) return "No move was made, so this is the starting board.";
  const last = `The board after ${counted(scene.state.moves, "move")}.`;
  if (ungraded === null) return `${last} The moves were not checked for mistakes.`;
  if (ungraded) return `${last} No move is known to be fatal, but ${ungraded} could not be checked.`;
  return `${last} A win was still possible.`;
}
