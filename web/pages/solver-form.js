/** The solver's form. It outlasts a reload, since a board takes minutes to type. */

/** @import { Game } from "../lib/types.js" */

import { h } from "../lib/dom.js";
import { recall, remember } from "../lib/memory.js";

const SORT_GAMES = ["color-sort", "ball-sort", "fix-bolto"];
/** Most games have two, and people leave them out when they type a level's start. */
const USUAL_EMPTY_TUBES = 2;

/** By the API's names, the likeliest first. */
export const GOALS = { one_tube: "Each colour in one tube", unmixed: "No tube holds two colours" };

const EXAMPLE = {
  game: "color-sort",
  goal: "one_tube",
  board: "red blue green red\ngreen red blue blue\nblue green red green",
  empty: "",
  capacity: "",
  topFirst: false,
};

/** @typedef {typeof EXAMPLE} Entries */

/** The body for the `solve` route. @param {Entries} entries */
export function requestOf({ game, goal, board, empty, capacity, topFirst }) {
  return {
    board,
    goal: game === "ball-sort" ? goal : undefined,
    top_first: topFirst,
    capacity: capacity || undefined,
    ...(empty ? { empty } : { empty_if_full: USUAL_EMPTY_TUBES }),
  };
}

/** @param {Game[]} games @param {(entries: Entries) => void} onSolve */
export function solverForm(games, onSolve) {
  const saved = { ...EXAMPLE, ...recall("solver.form", EXAMPLE) };
  /** @param {string[][]} options @param {string} chosen */
  const choice = (options, chosen) =>
    h(
      "select",
      {},
      options.map(([value, label]) => h("option", { value, selected: value === chosen }, label)),
    );
  const names = SORT_GAMES.map((id) => [id, games.find((game) => game.id === id)?.name ?? id]);
  const [game, goal] = [choice(names, saved.game), choice(Object.entries(GOALS), saved.goal)];
  const board = h(
    "textarea",
    { rows: 7, wrap: "off", required: true, spellcheck: "false", autocapitalize: "off" },
    saved.board,
  );
  const empty = h("input", { type: "number", min: 0, max: 23, placeholder: "auto", value: saved.empty });
  const capacity = h("input", {
    type: "number",
    min: 1,
    max: 16,
    placeholder: "auto",
    value: saved.capacity,
  });
  const topFirst = h("input", { type: "checkbox", checked: saved.topFirst });
  const goalField = h("label", { hidden: game.value !== "ball-sort" }, "Goal", goal);
  const submit = h("button", { class: "button primary" }, "Solve");
  const refusal = h("p", { role: "status", class: "refusal" });

  const entries = () => ({
    game: game.value,
    goal: goal.value,
    board: board.value,
    empty: empty.value,
    capacity: capacity.value,
    topFirst: topFirst.checked,
  });
  const oninput = () => {
    goalField.hidden = game.value !== "ball-sort";
    remember("solver.form", entries());
  };
  /** @param {Event} event */
  const onsubmit = (event) => {
    event.preventDefault();
    onSolve(entries());
  };
  const element = h(
    "form",
    { class: "card", oninput, onsubmit },
    h("label", {}, "Rules", game),
    goalField,
    h(
      "label",
      {},
      "One tube per line, bottom first; - for an empty one. Put commas between names of two words",
      board,
    ),
    h(
      "div",
      { class: "pair" },
      h("label", {}, "Empty tubes to add", empty),
      h("label", {}, "Tube size (capacity)", capacity),
    ),
    h("label", { class: "check" }, topFirst, "Top first: my lines start at the top"),
    submit,
    refusal,
  );
  return { element, board, submit, refusal };
}
