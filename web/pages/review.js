/** The card beside a replay: its moves and, once the attempt has ended, their grades. */

/** @import { Graded, Replay, Review } from "../lib/types.js" */

import { distanceChart } from "../charts/distance.js";
import { fill, h } from "../lib/dom.js";
import { button, card, factList } from "../lib/widgets.js";
import { counted, percent } from "../lib/words.js";

/** The grade of each step. An undo has none. @param {Replay} replay */
export function gradesOf({ steps, review }) {
  const byTurn = new Map(review?.moves.map((graded) => [graded.turn, graded]));
  return steps.map(({ state }) => byTurn.get(state.turn));
}

/** An estimate proves nothing about a move, and only compares it with the reference player's.
 * @param {Graded | undefined} graded @param {Review | null} review */
export function gradeName(graded, review) {
  if (!graded || !review?.estimate || graded.grade === "unknown") return graded?.grade;
  return graded.grade === "best" ? "agrees" : "differs";
}

/** @param {Replay} replay @param {(step: number) => void} seek */
export function reviewCard(replay, seek) {
  const { review, steps, start } = replay;
  const grades = gradesOf(replay);
  const names = grades.map((graded) => gradeName(graded, review));
  const fatal = names.indexOf("fatal") + 1;
  // A horizon task hides its par until it ends.
  const par = start.solver_moves ?? steps.at(-1)?.state.solver_moves ?? null;
  const chart = review?.moves.length && !review.estimate ? distanceChart(par, grades, seek) : undefined;
  const chips = steps.map(({ event }, index) => {
    const grade = names[index];
    const label = `Move ${index + 1}: ${event.move}${grade ? `, ${grade}` : ""}`;
    return h(
      "button",
      { type: "button", class: grade, "aria-label": label, onclick: () => seek(index + 1) },
      event.move,
    );
  });
  const list = h("div", { class: "moves" }, chips);
  const line = h("div", { class: "winning-line" });
  const notes = [
    !review && replay.state.status === "playing" && "Moves are graded when the attempt ends.",
    review?.estimate &&
      "The reference player agrees with the moves that are not underlined. It is strong, but not perfect.",
    review?.assisted && "A hint or a fork was used.",
  ];
  const element = card(
    review ? "Review" : "Moves",
    review && summary(review, names),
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
    fill(line, winningLine(grades[from]?.better_line, from === step));
    list.querySelector("[aria-current]")?.removeAttribute("aria-current");
    chips[step - 1]?.setAttribute("aria-current", "step");
    const top = chips[step - 1]?.offsetTop ?? 0;
    if (top < list.scrollTop || top > list.scrollTop + list.clientHeight - 30) list.scrollTop = top - 60;
  };
  return { element, point };
}

/** @param {Review} review @param {ReturnType<typeof gradeName>[]} names One for each step. */
function summary({ accuracy, estimate }, names) {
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
    ["Fatal move", names.indexOf("fatal") + 1 || "none"],
  ]);
}

/** @param {string[] | undefined} moves @param {boolean} isFromHere */
function winningLine(moves, isFromHere) {
  if (!moves) return [];
  const items = moves.map((move) => h("li", {}, move));
  const win = `win in ${counted(moves.length, "move")}`;
  return [h("h3", {}, isFromHere ? `A ${win} from here` : `The missed ${win}`), h("ol", {}, items)];
}
