/** Solves a player's own board or a level, and steps through the solution. */

/** @import { Game, Replay, State } from "../lib/types.js" */
/** @import { Draft } from "./solver-draft.js" */

import { ask, listGames, url } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { recall, remember } from "../lib/memory.js";
import { button, emptyState, messageOf, onKeys } from "../lib/widgets.js";
import { counted } from "../lib/words.js";
import { GOALS } from "./solver-draft.js";
import { SolverForm } from "./solver-form.js";
import { Viewer } from "./viewer.js";

/**
 * @typedef {object} Solution
 * @property {string[] | null} path
 * @property {boolean} unknown
 * @property {State} start
 * @property {Replay["steps"]} steps
 */

/** @param {string} game @param {object} request @param {AbortSignal} [signal] @returns {Promise<Solution>} */
function solve(game, request, signal) {
  return ask(url`${game}/solve`, { ...request, steps: true }, signal);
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
  return game ? levelSolution(game, query.get("level") ?? "1") : ownBoard(games);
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

/** @param {Solution} solution @param {Draft} draft */
function verdictCard(solution, { game, goal }) {
  const advice = "Compare the tubes with your game: their colours, the empty ones, and which end is up.";
  return h(
    "div",
    { class: "card verdict" },
    h("h2", {}, verdictOf(solution)),
    game === "ball-sort" && h("p", {}, h("b", {}, "Goal: "), `${GOALS[goal]}.`),
    !solution.path && h("p", {}, advice),
  );
}

/** @param {Game[]} games @returns {[string, Node[]]} */
function ownBoard(games) {
  /** @type {Viewer | undefined} */
  let viewer;
  let asking = new AbortController();
  const waiting = emptyState(
    "The solution appears here",
    "Step through it with the arrow keys, or press play.",
  );
  const [verdict, stage, moves] = [h("div", { role: "status" }), h("div", {}, waiting), h("div")];
  const result = h("div", { class: "solution", tabindex: -1 }, verdict, stage, moves);

  /** A solution belongs to one board, so it goes with any edit, and so does a search for one. */
  const withdraw = () => {
    asking.abort();
    viewer?.setPlaying(false);
    viewer = undefined;
    fill(verdict);
    fill(stage, waiting);
    fill(moves);
  };
  const forget = () => {
    withdraw();
    remember("solver.step", null);
  };

  /** @param {Draft} draft */
  const search = async (draft, step = 0) => {
    withdraw();
    asking = new AbortController();
    const { signal } = asking;
    fill(verdict, h("div", { class: "card searching" }, h("p", {}, "Searching…"), button("Cancel", forget)));
    fill(stage);
    verdict.scrollIntoView({ block: "nearest" });
    try {
      const solution = await solve(draft.game, draft.request, signal);
      if (signal.aborted) return;
      const keep = () => remember("solver.step", { link: draft.link, step: viewer?.step ?? 0 });
      viewer = solution.steps.length ? viewerOf(solution) : undefined;
      fill(verdict, verdictCard(solution, draft));
      fill(stage, viewer?.stage);
      fill(moves, viewer?.side);
      viewer?.seek(step);
      if (viewer) viewer.onStep = keep;
      keep();
      result.focus({ preventScroll: true });
      if (result.offsetTop > form.element.offsetTop) result.scrollIntoView();
    } catch (error) {
      if (signal.aborted) return;
      withdraw();
      form.refuse(messageOf(error));
    }
  };

  const form = new SolverForm(games, { edit: forget, solve: search });
  const shown = recall("solver.step", /** @type {{link: string, step: number} | null} */ (null));
  if (shown?.link === form.draft.link) search(form.draft, shown.step);
  onKeys((key) => viewer?.press(key));

  const pitch = "Tap in your board, get a shortest win.";
  const title = h("header", { class: "title" }, h("h1", {}, "Solver"), h("p", {}, pitch));
  return ["Solver", [h("div", { class: "game solver" }, title, form.element, result)]];
}
