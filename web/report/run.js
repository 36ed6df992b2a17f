/** One run: what it used, where it won, and how it lost. */

/** @import { ParBand } from "../lib/types.js" */
/** @import { Reported, Scorecard } from "./types.js" */

import { curveChart } from "../charts/curve.js";
import { winRateChart } from "../charts/win-rate.js";
import { h } from "../lib/dom.js";
import { hasHorizon } from "../lib/rungs.js";
import { card, factList, fitted } from "../lib/widgets.js";
import { dateOf, duration } from "../lib/words.js";
import { settingsName } from "../pages/run-words.js";
import { lossList } from "./losses.js";

const PARS_PER_BAND = 5;

/** @param {Reported} run */
export function runCard(run) {
  const { id, suite, seed, created, settings, finished, ranked } = run.card;
  const notes = [
    settingsName(settings),
    suite,
    seed !== null && `seed ${seed}`,
    !finished && "unfinished",
    ranked ? "ranked" : "not ranked",
    dateOf(created),
    `run ${id}`,
  ];
  const about = h("p", {}, notes.filter(Boolean).join(" · "));
  return card(run.name, about, usage(run.card), wins(run.card), lossList(run));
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

/** @param {Scorecard} run */
function wins(run) {
  if (hasHorizon(run)) {
    const chart = fitted((width) => curveChart(run, run.baselines.filter(hasHorizon), width));
    return [h("h3", {}, "Wins by rung"), chart];
  }
  const by_par = parBands(run);
  if (!by_par.length)
    return h("p", {}, "No task that ended has a rung or a par, so there are no wins to chart.");
  return [
    h("h3", {}, "Wins by par"),
    h("p", {}, "This suite has no rungs. A higher par is a longer puzzle."),
    fitted((width) => winRateChart([{ agent: run.agent, by_par }], width)),
  ];
}

/** @param {Scorecard} run */
function parBands({ tasks }) {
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
