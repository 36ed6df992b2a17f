/** The page of `parlor report`. It arrives with its tables, and this adds the charts and the boards. */

/** @import { Entry } from "./types.js" */

import { resultBar, rungAxis } from "../charts/bars.js";
import { fill } from "../lib/dom.js";
import { entryCards } from "./entry.js";
import { headlineCards } from "./headline.js";
import { endingsCard } from "./overview.js";

/** @type {Entry[]} */
const entries = JSON.parse(document.getElementById("entries")?.textContent ?? "[]");
// The best first, as in the tables.
entries.sort((a, b) => a.suite.localeCompare(b.suite) || (b.horizon ?? b.score) - (a.horizon ?? a.score));

for (const cell of document.querySelectorAll("[data-result]")) {
  fill(cell, resultBar(JSON.parse(cell.getAttribute("data-result") ?? "")));
}
for (const table of document.querySelectorAll("[data-kind=horizons]")) {
  const first = table.querySelector("[data-result]")?.getAttribute("data-result");
  if (first) table.querySelector("th:nth-child(2)")?.append(rungAxis(JSON.parse(first)));
}

document.querySelector(".title")?.after(...headlineCards(entries));
document.querySelector("main")?.append(endingsCard(entries), ...entryCards(entries));
