/** One entry: where it won, and what each of its runs used and lost. */

/** @import { ParBand } from "../lib/types.js" */
/** @import { Entry, Reported, Scorecard } from "./types.js" */

import { curveChart } from "../charts/curve.js";
import { winRateChart } from "../charts/win-rate.js";
import { h } from "../lib/dom.js";
import { hasHorizon } from "../lib/rungs.js";
import { card, factList, fitted } from "../lib/widgets.js";
import { dateOf, duration } from "../lib/words.js";
import { settingsName } from "../pages/run-words.js";
import { lossList } from "./losses.js";

const PARS_PER_BAND = 5;
/** With more runs than this, each entry is folded away. */
const MOST_ON_SHOW = 3;

/** @param {Entry[]} entries */
export function entryCards(entries) {
  if (entries.flatMap(({ runs }) => runs).length <= MOST_ON_SHOW)
    return entries.map((entry) => card(entry.label, details(entry)));
  const folds = entries.map((entry) =>
    h("details", { class: "entry" }, h("summary", {}, entry.label), h("div", {}, details(entry))),
  );
  return [card("Each agent’s wins and losses", h("div", {}, folds))];
}

/** @param {Entry} entry */
function details(entry) {
  const about = h("p", {}, `${settingsName(entry.settings)} · ${entry.suite}`);
  return [about, ...wins(entry), ...entry.runs.flatMap(runDetails)];
}

/** @param {Reported} run */
function runDetails(run) {
  const { id, seed, created, finished, ranked, model, harness_version, parlor } = run.card;
  const notes = [
    dateOf(created),
    seed !== null && `seed ${seed}`,
    !finished && "unfinished",
    ranked ? "ranked" : "not ranked",
    model && `answered by ${model}`,
    harness_version && `harness ${harness_version}`,
    parlor && `Parlor ${parlor}`,
  ];
  const about = h("p", {}, notes.filter(Boolean).join(" · "));
  return [h("h3", {}, `Run ${id}`), about, usage(run.card), lossList(run)];
}

/** @param {Scorecard} run */
function usage(run) {
  /** @type {[string, string | undefined][]} */
  const facts = [
    ["Prompt tokens", run.prompt_tokens?.toLocaleString("en")],
    ["Completion tokens", run.completion_tokens?.toLocaleString("en")],
    ["Reasoning tokens", run.reasoning_tokens?.toLocaleString("en")],
    ["Unreadable replies", run.unreadable?.toLocaleString("en")],
    ["Time", typeof run.seconds === "number" ? duration(run.seconds) : undefined],
  ];
  const known = /** @type {[string, string][]} */ (facts.filter(([, value]) => value));
  return known.length > 0 && factList(known);
}

/** @param {Entry} entry */
function wins(entry) {
  if (hasHorizon(entry)) {
    const baselines = entry.runs[0].card.baselines.filter(hasHorizon);
    return [h("h3", {}, "Wins by rung"), fitted((width) => curveChart(entry, baselines, width))];
  }
  const by_par = parBands(entry.runs.flatMap(({ card }) => card.tasks));
  if (!by_par.length) return [h("p", {}, "No puzzle has ended, so there are no wins to chart.")];
  return [
    h("h3", {}, "Wins by length of puzzle"),
    h("p", {}, "This suite has no rungs. A puzzle’s length is the number of moves in its shortest win."),
    fitted((width) => winRateChart([{ agent: entry.label, by_par }], width)),
  ];
}

/** @param {Scorecard["tasks"]} tasks */
function parBands(tasks) {
  /** @type {Map<number, ParBand>} */
  const bands = new Map();
  for (const { solver_moves, outcome } of tasks) {
    if (solver_moves === null || outcome === "pending") continue;
    const least = solver_moves - (solver_moves % PARS_PER_BAND);
    const band = bands.get(least) ?? { par: [least, least + PARS_PER_BAND - 1], tasks: 0, wins: 0 };
    bands.set(least, { ...band, tasks: band.tasks + 1, wins: band.wins + Number(outcome === "won") });
  }
  return [...bands.values()].sort((a, b) => a.par[0] - b.par[0]);
}
