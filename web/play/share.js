/** The links that lead others to a person's game. */

/** @import { Sitting } from "../play/journal.js" */

import { absolute, url } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { copyable } from "../lib/widgets.js";
import { playLink } from "../pages/rung-links.js";
import { attemptOf } from "../play/journal.js";

const WATCHING = `Anyone with this link can watch this attempt, but not play. A game without an agent’s name \
is deleted once it has lain idle, by default for six hours, and then the link stops working.`;

/** @param {Sitting} sitting */
export function replayLink({ replay, journal }) {
  return url`watch/${replay}?attempt=${attemptOf(journal)}`;
}

/** @param {Sitting} sitting */
export function shareLinks(sitting) {
  const { game, level, rung, seed, task } = sitting.state;
  const watch = [h("p", {}, WATCHING), copyable(absolute(replayLink(sitting)), "the link")];
  if (level) {
    const solution = url`solver?game=${game}&level=${level}`;
    // A seed deals another board than the one that the link solves.
    return seed == null ? [...watch, h("a", { href: solution }, "Watch this level’s shortest win")] : watch;
  }
  if (!rung || task) return watch;
  const sameBoard = copyable(absolute(playLink(sitting.state)), "the link to this board");
  return [h("p", {}, "Anyone with this link gets the same board to play."), sameBoard, ...watch];
}
