/** The page on which a person plays. */

/** @import { Game, Setup, View } from "../lib/types.js" */

import { ask, isFailure, url } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { inline, prose } from "../lib/prose.js";
import { card, messageOf, notify, onKeys } from "../lib/widgets.js";
import { askedBoard, badLink } from "../play/asked-board.js";
import { ignoreDoubleTaps } from "../play/double-taps.js";
import { deal, isExpiry, load, resume } from "../play/sittings.js";
import { agreesToLose } from "../play/stakes.js";
import { Table } from "../play/table.js";
import { dealingSign, waitingSign } from "../play/waiting-signs.js";
import { isSavedBoard, progressOf, trackOf } from "./progress.js";

/** An undo with a count is rationed, so it is none of them. */
const QUICK_CONTROLS =
  ".board svg, svg.board, .pad :not(.primary, .primary *), [data-tool=undo]:not([data-count]), .side";

/** @param {string} id @param {URLSearchParams} query @param {(sign: Node) => void} showMeanwhile
 * @returns {Promise<[string, Node[]]>} */
export async function playPage(id, query, showMeanwhile) {
  ignoreDoubleTaps(QUICK_CONTROLS);
  /** The id of a game that someone else plays too. @type {string | undefined} */
  const shared = history.state?.session;
  showMeanwhile(waitingSign("Setting up…"));
  /** @type {Game & {rules: string}} */
  const game = await ask(url`${id}`);
  const board = shared ? undefined : askedBoard(game, query);
  if (board) showMeanwhile(dealingSign(board));
  const sitting = await (shared
    ? openShared(id, shared)
    : board
      ? openBoard(game, board)
      : resume(id, "levels"));
  const table = new Table(game, sitting, sitting.session === shared);
  onKeys((key) => table.press(key.length === 1 ? key.toLowerCase() : key), { repeating: [] });
  const title = h("header", { class: "title" }, h("h1", {}, game.name), h("p", {}, game.summary));
  const side = h(
    "div",
    { class: "side" },
    table.aside,
    helpCard(table.view, game.rules),
    card("Share", table.links),
  );
  return [game.name, [h("div", { class: "game play" }, title, table.stage, side)]];
}

/** @param {string} game @param {string} session */
function openShared(game, session) {
  return load(game, session).catch((error) => {
    if (!isExpiry(error)) throw error;
    notify(`That game has expired. Here is ${progressOf(game).session ? "your own" : "a fresh board"}.`);
    return resume(game, "levels");
  });
}

/** @param {Game} game @param {Setup} board */
async function openBoard(game, board) {
  const track = trackOf(board);
  const { stake } = progressOf(game.id, track);
  if (isSavedBoard(game.id, board) || !(await agreesToLose(stake, "Open another board"))) {
    return resume(game.id, track);
  }
  return deal(game.id, board).catch((error) => {
    throw isFailure(error, "bad_request") ? badLink(game, messageOf(error)) : error;
  });
}

/** @param {View} view @param {string} rules */
function helpCard({ help, tools, modes }, rules) {
  const keys = [
    tools.includes("undo") && "`U` undoes",
    "`R` restarts",
    "`H` hints",
    !modes && "`N` goes on after a win",
  ];
  const lines = [...help, `${keys.filter(Boolean).join(", ")}.`].map((line) => h("li", {}, inline(line)));
  return card(
    "How to play",
    h("ul", { class: "help" }, lines),
    h("details", {}, h("summary", {}, "The rules that agents read"), prose(rules)),
  );
}
