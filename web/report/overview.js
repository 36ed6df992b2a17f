/** How the entries lost, side by side. */

/** @import { Entry } from "./types.js" */

import { endingsChart } from "../charts/endings.js";
import { h } from "../lib/dom.js";
import { card } from "../lib/widgets.js";
import { CAUSES, causeOf } from "./causes.js";

const NOTE =
  "After a fatal move no win is left. “Illegal moves” means that they, or replies without a move, used up the task.";

/** @param {Entry[]} entries */
export function endingsCard(entries) {
  const hasOneSuite = entries.every(({ suite }) => suite === entries[0].suite);
  const players = entries.map(({ label, suite, runs }) => ({
    label: hasOneSuite ? label : `${label}, in ${suite}`,
    played: runs.flatMap(({ card }) => card.tasks).filter(({ outcome }) => outcome !== "pending").length,
    lost: runs.flatMap(({ card, losses }) => losses.map((loss) => causeOf(loss, card))),
  }));
  const hasLosses = players.some(({ lost }) => lost.length);
  const content = hasLosses ? [endingsChart(CAUSES, players), h("p", {}, NOTE)] : h("p", {}, "None was.");
  return card("How tasks were lost", content);
}
