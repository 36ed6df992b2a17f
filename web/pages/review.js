/** The card beside a replay: its moves and, once the attempt has ended, their grades. */

/** @import { Graded, Replay, Review, Sp80State, State } from "../lib/types.js" */

import { distanceChart } from "../charts/distance.js";
import { fill, h } from "../lib/dom.js";
import { moveWords } from "../lib/move-words.js";
import { button, card, factList } from "../lib/widgets.js";
import { counted, percent } from "../lib/words.js";

/** The grade of each step. An undo has none. @param {Replay} replay */
export function gradesOf({ steps, review }) {
  const byTurn = new Map(review?.moves.map((graded) => [graded.turn, graded]));
  return steps.map(({ state }) => byTurn.get(state.turn));
}

/** The step whose move lost the attempt, or 0. A fatal move that was taken back did not. @param {Replay} replay */
export function losingStep({ steps, review }) {
  const losing = review?.losing_move && review.moves[review.losing_move - 1];
  return losing ? steps.findIndex(({ state }) => state.turn === losing.turn) + 1 : 0;
}

/** Two stacks' numbers are short, and plain enough in a list. @param {string} game @param {string} move
 * @param {State} [state] */
function shortWords(game, move, state) {
  return /^\d/.test(move) ? move : moveWords(game, move, state).replace(/^slide /, "");
}

/** An estimate proves nothing about a move, and only compares it with the reference player's.
 * @param {Graded | undefined} graded @param {Review | null} review */
export function gradeName(graded, review) {
  if (!graded || !review?.estimate || graded.grade === "unknown") return graded?.grade;
  return graded.grade === "best" ? "agrees" : "differs";
}

/** @param {Replay} replay @param {(step: number) => void} seek */
export function reviewCard(replay, seek) {
  const { game, review, steps, start } = replay;
  const grades = gradesOf(replay);
  const names = grades.map((graded) => gradeName(graded, review));
  const fatal = losingStep(replay);
  const mended = names.flatMap((name, index) => (name === "fatal" && index + 1 !== fatal ? [index + 1] : []));
  // A horizon task hides its par until it ends.
  const par = start.solver_moves ?? steps.at(-1)?.state.solver_moves ?? null;
  const chart = review?.moves.length && !review.estimate ? distanceChart(par, grades, seek) : undefined;
  const chips = steps.map(({ event, state, reasoning }, index) => {
    const [grade, words] = [names[index], shortWords(game, event.move, state)];
    const label = `Move ${index + 1}: ${words}${grade ? `, ${grade}` : ""}`;
    const marks = [grade, mended.includes(index + 1) && "mended", reasoning && "reasoned"].filter(Boolean);
    return h(
      "button",
      { type: "button", class: marks.join(" "), "aria-label": label, onclick: () => seek(index + 1) },
      words,
    );
  });
  const list = h("div", { class: "moves" }, chips);
  const line = h("div", { class: "winning-line" });
  const isSealed = replay.live && replay.arc_game === "sp80x";
  const notes = [
    isSealed && "These levels are secret, so moves are graded when the scorecard closes.",
    !review &&
      !isSealed &&
      replay.live &&
      replay.attempt === replay.attempts.length &&
      replay.state.status === "playing" &&
      "Moves are graded once the player wins, gives up or starts again.",
    mended.length > 0 &&
      `Fatal, but taken back or made good: ${mended.length > 1 ? "moves" : "move"} ${mended.join(", ")}.`,
    review?.estimate &&
      "The reference player agrees with the moves that are not underlined. It is strong, but not perfect.",
    review?.assisted && "A hint or a fork was used.",
  ];
  const element = card(
    review ? "Review" : "Moves",
    !steps.length && h("p", {}, "No move has been made."),
    review && steps.length > 0 && summary(review, names, fatal),
    chart?.element,
    fatal > 0 && button("Go to the fatal move", () => seek(fatal), { icon: "next" }),
    list,
    line,
    notes.map((note) => note && h("p", {}, note)),
  );
  /** @param {number} step */
  const point = (step) => {
    chart?.point(step);
    // The line from the position on show, or else the one that the last move missed.
    const from = grades[step]?.better_line ? step : step - 1;
    fill(line, winningLine(grades[from]?.better_line, steps[from - 1]?.state ?? start, from === step));
    list.querySelector("[aria-current]")?.removeAttribute("aria-current");
    chips[step - 1]?.setAttribute("aria-current", "step");
    const top = chips[step - 1]?.offsetTop ?? 0;
    if (top < list.scrollTop || top > list.scrollTop + list.clientHeight - 30) list.scrollTop = top - 60;
  };
  return { element, point };
}

/** @param {Review} review @param {ReturnType<typeof gradeName>[]} names One for each step.
 * @param {number} fatal */
function summary({ accuracy, estimate }, names, fatal) {
  const share = accuracy === null ? "–" : percent(accuracy);
  /** @param {string} wanted */
  const count = (wanted) => names.filter((name) => name === wanted).length;
  if (estimate) {
    return factList([
      ["Agreement", share],
      ["Agrees", count("agrees")],
      ["Differs", count("differs")],
    ]);
  }
  return factList([
    ["Accuracy", share],
    ["Slow", count("slow")],
    ["Fatal move", fatal || "none"],
  ]);
}

/** @param {string[] | undefined} moves @param {State} start @param {boolean} isFromHere */
function winningLine(moves, start, isFromHere) {
  if (!moves) return [];
  // Pieces move along the line, so its start can name only one that is clicked where it still stands.
  const { pieces = [] } = /** @type {Partial<Sp80State>} */ (start);
  const clicks = pieces.map(({ click }) => click && `click ${click.x} ${click.y}`);
  const items = moves.map((move) =>
    h("li", {}, shortWords(start.game, move, clicks.includes(move) ? start : undefined)),
  );
  const win = `win in ${counted(moves.length, "move")}`;
  return [h("h3", {}, isFromHere ? `A ${win} from here` : `The missed ${win}`), h("ol", {}, items)];
}
