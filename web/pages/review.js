/** The card beside a replay: its moves and, once the attempt has ended, their grades. */

/** @import { Replay } from "../lib/types.js" */

import { h } from "../lib/dom.js";
import { button, card, factList } from "../lib/widgets.js";
import { percent } from "../lib/words.js";
import { distanceChart } from "./charts.js";

/** The grade of each step. An undo has none. @param {Replay} replay */
export function gradesOf({ steps, review }) {
  const byTurn = new Map(review?.moves.map((graded) => [graded.turn, graded]));
  return steps.map(({ state }) => byTurn.get(state.turn));
}

/** @param {Replay} replay @param {(step: number) => void} seek */
export function reviewCard(replay, seek) {
  const { review, steps, start } = replay;
  const grades = gradesOf(replay);
  const fatal = grades.findIndex((graded) => graded?.grade === "fatal") + 1;
  const chart =
    review?.moves.length && !review.estimate ? distanceChart(start.solver_moves, grades, seek) : undefined;
  const chips = steps.map(({ event }, index) => {
    const grade = grades[index]?.grade;
    const label = `Move ${index + 1}: ${event.move}${grade ? `, ${grade}` : ""}`;
    return h(
      "button",
      { type: "button", class: grade, "aria-label": label, onclick: () => seek(index + 1) },
      event.move,
    );
  });
  const list = h("div", { class: "moves" }, chips);
  const summary =
    review &&
    factList([
      ["Accuracy", review.accuracy === null ? "–" : percent(review.accuracy)],
      ["Slow", grades.filter((graded) => graded?.grade === "slow").length],
      ["Fatal move", fatal || "none"],
    ]);
  const notes = [
    !review && replay.state.status === "playing" && "Moves are graded when the attempt ends.",
    review?.estimate && "These grades compare with a strong player, not with a proof.",
    review?.assisted && "A hint or a fork was used.",
  ];
  const element = card(
    review ? "Review" : "Moves",
    summary,
    chart?.element,
    fatal > 0 && button("Go to the fatal move", () => seek(fatal), { icon: "next" }),
    list,
    notes.map((note) => note && h("p", {}, note)),
  );
  /** @param {number} step */
  const point = (step) => {
    chart?.point(step);
    list.querySelector("[aria-current]")?.removeAttribute("aria-current");
    chips[step - 1]?.setAttribute("aria-current", "step");
    const top = chips[step - 1]?.offsetTop ?? 0;
    if (top < list.scrollTop || top > list.scrollTop + list.clientHeight - 30) list.scrollTop = top - 60;
  };
  return { element, point };
}
