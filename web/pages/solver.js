/** Solves a pasted board or a level, and steps through the solution. */

/** @import { Game, SessionAnswer, Setup } from "../lib/types.js" */

import { ask, listGames, loadReplay, url } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { emptyState, messageOf, onKeys } from "../lib/widgets.js";
import { counted } from "../lib/words.js";
import { Viewer } from "./viewer.js";

const SORT_GAMES = ["color-sort", "ball-sort", "fix-bolto"];
const EXAMPLE = "red blue green red\ngreen red blue blue\nblue green red green";

/** The rules live in the server, so the positions along a solution come from playing it there.
 * @param {string} game @param {Setup} setup */
async function solve(game, setup) {
  /** @type {{path: string[] | null, unknown: boolean}} */
  const { path, unknown } = await ask(url`${game}/solve`, setup);
  if (unknown) throw new Error("The search gave up, which proves nothing. Try a smaller board.");
  if (!path)
    throw new Error("This board cannot be won. Check the colours and their order, or add an empty tube.");
  if (!path.length) throw new Error("This board is sorted already.");
  /** @type {SessionAnswer} */
  const dealt = await ask(url`${game}/new`, setup);
  // A fork's win counts in nobody's stats.
  const { session, replay } = setup.level ? await ask(url`${game}/s/${dealt.session}/fork`, {}) : dealt;
  await ask(url`${game}/s/${session}/move`, { moves: path });
  // Every grade would be "best".
  return new Viewer({ ...(await loadReplay(replay)), review: null });
}

/** @param {URLSearchParams} query @returns {Promise<[string, Node[]]>} */
export async function solverPage(query) {
  const games = await listGames();
  const game = games.find(({ id }) => id === query.get("game"));
  return game ? levelSolution(game, query.get("level") ?? "1") : pastedBoard(games);
}

/** @param {Game} game @param {string} level @returns {Promise<[string, Node[]]>} */
async function levelSolution({ id, name }, level) {
  const viewer = await solve(id, { level });
  onKeys((key) => viewer.press(key));
  viewer.play();
  const heading = `${name}, level ${viewer.replay.start.level}`;
  const title = h("header", { class: "title" }, h("h1", {}, heading), h("p", {}, proof(viewer)));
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

/** @param {Viewer} viewer */
function proof({ replay }) {
  return `A win in ${counted(replay.state.moves, "move")}. None is shorter.`;
}

/** @param {Game[]} games @returns {[string, Node[]]} */
function pastedBoard(games) {
  /** @type {Viewer | undefined} */
  let viewer;
  const options = SORT_GAMES.map((id) =>
    h("option", { value: id }, games.find((game) => game.id === id)?.name),
  );
  const game = h("select", {}, options);
  const board = h(
    "textarea",
    { rows: 7, required: true, spellcheck: "false", autocapitalize: "off" },
    EXAMPLE,
  );
  const empty = h("input", { type: "number", min: 0, value: 2 });
  const capacity = h("input", { type: "number", min: 1, placeholder: "auto" });
  const topFirst = h("input", { type: "checkbox" });
  const submit = h("button", { class: "button primary" }, "Solve");
  const verdict = h("p", { role: "status" });
  const waiting = emptyState(
    "The solution appears here",
    "Step through it with the arrow keys, or press play.",
  );
  const [stage, moves] = [h("div", { class: "solution" }, waiting), h("div", { class: "aside" })];

  /** @param {Event} event */
  const onsubmit = async (event) => {
    event.preventDefault();
    submit.disabled = true;
    fill(verdict, "Searching…").className = "";
    const setup = {
      board: board.value,
      top_first: topFirst.checked,
      empty: empty.value || undefined,
      capacity: capacity.value || undefined,
    };
    viewer?.seek(0);
    viewer = undefined;
    try {
      viewer = await solve(game.value, setup);
      fill(verdict, proof(viewer));
    } catch (error) {
      fill(verdict, messageOf(error)).className = "refusal";
    }
    fill(stage, viewer?.stage ?? waiting);
    fill(moves, viewer?.side);
    submit.disabled = false;
    viewer?.toggle.focus();
  };
  onKeys((key) => viewer?.press(key));

  const form = h(
    "form",
    { class: "card", onsubmit },
    h("label", {}, "Rules", game),
    h("label", {}, "One tube per line, bottom first", board),
    h(
      "div",
      { class: "pair" },
      h("label", {}, "Empty tubes to add", empty),
      h("label", {}, "Tube size", capacity),
    ),
    h("label", { class: "check" }, topFirst, "My lines start at the top"),
    submit,
    verdict,
  );
  const pitch = "Stuck in a sort puzzle? Paste it as words, letters or emoji, and get a shortest solution.";
  const title = h("header", { class: "title" }, h("h1", {}, "Solver"), h("p", {}, pitch));
  return [
    "Solver",
    [h("div", { class: "game solver" }, title, h("div", { class: "side" }, form, moves), stage)],
  ];
}
