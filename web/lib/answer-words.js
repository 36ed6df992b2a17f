/** The server's answers in people's words. Its own sentences name cells and moves as agents need them. */

/** @import { Hint, MoveEvent, SortState, State } from "./types.js" */

import { moveWords, stackName } from "./move-words.js";
import { capitalized, counted, moveText, sentence } from "./words.js";

/** A runner ends a task at a limit by giving up for its model. @type {Record<string, string | undefined>} */
const LIMITS = {
  token_limit: "The model’s reply was cut off at its token limit.",
  time_limit: "The task’s time ran out.",
};

/** What a move did, for its player and for a watcher alike. @param {State} state After it. @param {MoveEvent} event */
export function eventWords({ game, task }, { move, message, fed, dry = [], spills = [] }) {
  if (move === "give_up") return LIMITS[task?.outcome ?? ""] ?? "The player gave up.";
  if (fed) {
    const cups = counted(fed.length + dry.length, "cup");
    return `The water fed ${fed.length} of ${cups} and struck ${spills.length ? "a" : "no"} wall.`;
  }
  // The board shows where Boole's new tile is, and a card what a win pays.
  return message
    .replace(/ New \w+ at [^.]*\./, "")
    .replace(/ You win [^.]*\./, "")
    .replace(/\d+-\d+(x\d+)?/, (move) => moveWords(game, move));
}

/** Why a move was refused. @param {string} move @param {State & Partial<SortState>} state */
export function refusalWords(move, state) {
  const { game, bolts, tubes, capacity, undos_left } = state;
  if (move === "next") return "Win this board first.";
  if (move === "undo") return undos_left === 0 ? "No undos are left." : "There is no move to take back.";
  if (state.mode) return `Nothing can ${moveWords(game, move)}.`;
  const numbers = move.split("-").map(Number);
  const [source, target] = numbers.map((number) => bolts?.[number] ?? tubes?.[number - 1]);
  const [colour, stack] = [source?.at(-1), stackName(game)];
  if (!colour || !target) return "That move is not possible here.";
  if (target.length === capacity) return capitalized(`${stack} ${numbers[1]} is full.`);
  return capitalized(`${colour} needs an empty ${stack}, or one with ${colour} on top.`);
}

/** Why a task refused a move. @param {string} move @param {string} reason The server's. */
export function taskRefusalWords(move, reason) {
  if (["undo", "retry", "next", "extra_bolt"].includes(move)) return "A task is one attempt, with no aids.";
  return move.startsWith("click") ? "That is outside the board." : sentence(reason);
}

/** @param {Hint & {moves_to_win?: number | null, unknown?: boolean}} hint @param {State} state */
export function hintWords({ move, moves_to_win, unknown, aid }, state) {
  if (unknown) return "The solver gave up before it found a best move.";
  if (aid) return "From here a win needs the extra bolt.";
  if (!move) return "No win is left from here.";
  const outlook = moves_to_win
    ? `The win is ${counted(moves_to_win, "move")} away.`
    : "It looks best for points.";
  return `Hint: ${moveWords(state.game, moveText(move), state)}. ${outlook}`;
}
