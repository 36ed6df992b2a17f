/** How each player's tasks ended, as shares of one bar. */

/** @import { Task } from "../lib/types.js" */

import { h } from "../lib/dom.js";
import { capitalized, outcomeName } from "../lib/words.js";
import { legend } from "./axes.js";

/** Any other outcome comes last. */
const ORDER = ["won", "finished", "lost", "out_of_moves", "gave_up", "token_limit", "expired"];

/** @param {{agent: string, tasks: Task[]}[]} players */
export function outcomesChart(players) {
  const met = players.flatMap(({ tasks }) => tasks.map(({ outcome }) => outcome));
  const outcomes = [...new Set([...ORDER, ...met])].filter((outcome) => met.includes(outcome));
  const lines = players.map(({ agent, tasks }) => {
    const counts = outcomes
      .map((outcome) => ({ outcome, count: tasks.filter((task) => task.outcome === outcome).length }))
      .filter(({ count }) => count > 0);
    const words = counts.map(({ outcome, count }) => `${count} ${outcomeName(outcome)}`);
    const parts = counts.map(({ outcome, count }, index) =>
      h("i", { class: `ended-${outcome}`, title: words[index], style: { flex: count } }),
    );
    const who = h("div", { class: "who" }, agent, h("small", {}, words.join(", ")));
    return h("div", { class: "line" }, who, h("div", { class: "shares" }, parts));
  });
  const key = legend(outcomes.map((outcome) => [`ended-${outcome}`, capitalized(outcomeName(outcome))]));
  return h("figure", { class: "outcomes" }, lines, key);
}
