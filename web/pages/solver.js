/** Solves a pasted board or a level, and steps through the solution. */

/** @import { Child } from "../lib/dom.js" */
/** @import { Game, Replay, State } from "../lib/types.js" */
/** @import { Entries } from "./solver-form.js" */

import { ask, listGames, url } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { recall, remember } from "../lib/memory.js";
import { button, emptyState, messageOf, onKeys } from "../lib/widgets.js";
import { counted } from "../lib/words.js";
import { viewOf } from "../views/index.js";
import { GOALS, requestOf, solverForm } from "./solver-form.js";
import { Viewer } from "./viewer.js";

/**
 * @typedef {object} Solution
 * @property {string[] | null} path
 * @property {boolean} unknown
 * @property {State} start
 * @property {Replay["steps"]} steps
 * @property {keyof typeof GOALS} goal This and what follows are there only in a sort game.
 * @property {string[]} assumed
 * @property {string[]} warnings
 */

/** The board on show. It has a step once its solution is shown too. @typedef {{entries: Entries, step?: number}} Shown */

/** @param {string} game @param {object} request @returns {Promise<Solution>} */
function solve(game, request) {
  return ask(url`${game}/solve`, { ...request, steps: true });
}

/** No session is behind it, and it has no review: every grade would be "best". @param {Solution} solution */
function viewerOf({ path, start, steps }) {
  const state = steps.at(-1)?.state ?? start;
  const replay = { game: start.game, start, steps, state, moves: path, review: null };
  return new Viewer(/** @type {Replay} */ (replay));
}

/** @param {Solution} solution */
function verdictOf({ path, unknown }) {
  if (unknown) return "The search gave up, which proves nothing.";
  if (!path) return "This board cannot be won.";
  return path.length
    ? `A win in ${counted(path.length, "move")}. None is shorter.`
    : "This board is sorted already.";
}

/** @param {URLSearchParams} query @returns {Promise<[string, Node[]]>} */
export async function solverPage(query) {
  const games = await listGames();
  const game = games.find(({ id }) => id === query.get("game"));
  return game ? levelSolution(game, query.get("level") ?? "1") : pastedBoard(games);
}

/** @param {Game} game @param {string} level @returns {Promise<[string, Node[]]>} */
async function levelSolution({ id, name }, level) {
  const solution = await solve(id, { level });
  if (!solution.steps.length) throw new Error(verdictOf(solution));
  const viewer = viewerOf(solution);
  onKeys((key) => viewer.press(key));
  viewer.play();
  const heading = `${name}, level ${solution.start.level}`;
  const title = h("header", { class: "title" }, h("h1", {}, heading), h("p", {}, verdictOf(solution)));
  const back = h("a", { class: "button", href: url`play/${id}` }, `Play ${name}`);
  const next = h(
    "a",
    { class: "button", href: url`solver?game=${id}&level=${Number(level) + 1}` },
    "Watch the next level",
  );
  return [
    heading,
    [h("div", { class: "game" }, title, viewer.stage, h("div", { class: "side" }, viewer.side, next, back))],
  ];
}

/** @param {State} state */
function boardAsRead(state) {
  const board = viewOf(state.game).board();
  board.show(state);
  const caption = h("header", {}, h("b", {}, "The board as it was read"));
  return h("div", { class: "stage", "data-game": state.game }, caption, board.element);
}

/** @param {string} headline @param {Solution} solution @param {Child} [question] */
function verdictCard(headline, { goal, assumed, warnings }, question) {
  return h(
    "div",
    { class: "card verdict" },
    h("h2", {}, headline),
    warnings.map((warning) => h("p", { class: "warning" }, warning)),
    h("p", {}, h("b", {}, "Goal: "), `${GOALS[goal]}.`),
    assumed.map((sentence) => h("p", {}, h("b", {}, "Assumed: "), sentence)),
    question,
  );
}

/** @param {Game[]} games @returns {[string, Node[]]} */
function pastedBoard(games) {
  /** @type {Viewer | undefined} */
  let viewer;
  const waiting = emptyState(
    "The solution appears here",
    "Step through it with the arrow keys, or press play.",
  );
  const [verdict, stage, moves] = [h("div", { role: "status" }), h("div", {}, waiting), h("div")];
  const result = h("div", { class: "solution", tabindex: -1 }, verdict, stage, moves);
  const form = solverForm(games, (entries) => search({ entries }));

  /** @param {Solution} solution @param {Entries} entries @param {number} step */
  const answer = (solution, entries, step) => {
    const advice =
      !solution.path &&
      h("p", {}, "Compare the picture with your game: its colours, its empty tubes, and which end is up.");
    fill(verdict, verdictCard(verdictOf(solution), solution, advice));
    const keep = () => remember("solver.shown", { entries, step: viewer?.step ?? 0 });
    viewer = solution.steps.length ? viewerOf(solution) : undefined;
    fill(stage, viewer?.stage ?? boardAsRead(solution.start));
    fill(moves, viewer?.side);
    viewer?.seek(step);
    if (viewer) viewer.onStep = keep;
    keep();
  };

  /** The moves of another board would be illegal in the player's game, so they wait for a yes.
   * @param {Solution} solution @param {Entries} entries */
  const askFirst = (solution, entries) => {
    const goOn = () => {
      answer(solution, entries, 0);
      result.focus();
    };
    const ways = h(
      "div",
      { class: "tools" },
      button("Correct it", () => form.board.focus(), { kind: "primary" }),
      button("It is right", goOn),
    );
    fill(verdict, verdictCard("Is this your board?", solution, ways));
    fill(stage, boardAsRead(solution.start));
    remember("solver.shown", { entries });
  };

  /** @param {Shown} shown */
  const search = async ({ entries, step }) => {
    form.submit.disabled = true;
    viewer?.setPlaying(false);
    viewer = undefined;
    for (const part of [form.refusal, stage, moves]) fill(part);
    fill(verdict, h("p", {}, "Searching…"));
    try {
      const solution = await solve(entries.game, requestOf(entries));
      if (solution.warnings.length && step === undefined) askFirst(solution, entries);
      else answer(solution, entries, step ?? 0);
      result.focus({ preventScroll: true });
      if (result.offsetTop > form.element.offsetTop + form.element.offsetHeight) result.scrollIntoView();
    } catch (error) {
      fill(verdict);
      fill(stage, waiting);
      fill(form.refusal, messageOf(error)).scrollIntoView({ block: "nearest" });
      // A reload that finds the server away should not lose the step.
      if (step === undefined) remember("solver.shown", null);
    }
    form.submit.disabled = false;
  };

  const shown = recall("solver.shown", /** @type {Shown | null} */ (null));
  if (shown) search(shown);
  onKeys((key) => viewer?.press(key));

  const pitch = "Stuck in a sort puzzle? Paste it as words, letters or emoji, and get a shortest solution.";
  const title = h("header", { class: "title" }, h("h1", {}, "Solver"), h("p", {}, pitch));
  return ["Solver", [h("div", { class: "game solver" }, title, form.element, result)]];
}
