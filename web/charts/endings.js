/** How each player's tasks were lost, as shares of one bar. */

import { h } from "../lib/dom.js";
import { capitalized } from "../lib/words.js";
import { legend } from "./axes.js";

/** @param {Record<string, string>} causes The words for each, in order.
 * @param {{label: string, played: number, lost: string[]}[]} players With the cause of each loss. */
export function endingsChart(causes, players) {
  const met = Object.keys(causes).filter((cause) => players.some(({ lost }) => lost.includes(cause)));
  const lines = players.map(({ label, played, lost }) => {
    const counts = met
      .map((cause) => ({ cause, count: lost.filter((own) => own === cause).length }))
      .filter(({ count }) => count > 0);
    const words = counts.map(({ cause, count }) => `${causes[cause]}: ${count}`);
    const parts = counts.map(({ cause, count }, index) =>
      h("i", { class: `ended-${cause}`, title: capitalized(words[index]), style: { flex: count } }, count),
    );
    const who = h("div", { class: "who" }, label, h("small", {}, `lost ${lost.length} of ${played}`));
    const bar = h("div", { class: "shares", role: "img", "aria-label": words.join(", ") || "none" }, parts);
    return h("div", { class: "line" }, who, bar);
  });
  const key = legend(met.map((cause) => [`ended-${cause}`, capitalized(causes[cause])]));
  return h("figure", { class: "endings" }, key, lines);
}
