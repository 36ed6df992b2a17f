/** The page of `parlor report`. It arrives with its tables, and this adds the charts and the boards. */

/** @import { Reported } from "./types.js" */

import { resultBar, rungAxis } from "../charts/bars.js";
import { fill } from "../lib/dom.js";
import { endingsCard, spendingCards } from "./overview.js";
import { runCard } from "./run.js";

/** @type {Reported[]} */
const runs = JSON.parse(document.getElementById("runs")?.textContent ?? "[]");

for (const cell of document.querySelectorAll("[data-result]")) {
  fill(cell, resultBar(JSON.parse(cell.getAttribute("data-result") ?? "")));
}
for (const head of document.querySelectorAll("[data-kind=horizons] th:nth-child(2)")) head.append(rungAxis());

document.querySelector("main")?.append(...spendingCards(runs), endingsCard(runs), ...runs.map(runCard));
