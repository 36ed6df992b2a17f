/** An ARC-AGI-3 scorecard, at the address that ARC's launcher prints. */

import { Failure, url } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { card, emptyState, row, table } from "../lib/widgets.js";

/** @typedef {{score: number, counts: boolean, levels_completed: number, actions: number, message?: string}} ArcRun */
/** @typedef {{id: string, score: number, level_count: number, runs: ArcRun[]}} ArcGame */

/** ARC's routes word their failures in their own way. @param {string} id
 * @returns {Promise<{agent: string, closed: boolean, score: number, environments: ArcGame[]}>} */
async function loadCard(id) {
  const response = await fetch(url`api/public/scorecard/${id}`).catch(() => undefined);
  if (response?.ok) return response.json();
  if (response?.status === 404)
    throw new Failure("There is no such scorecard. Check the link.", "unknown_route");
  const isHidden = response?.status === 403;
  throw new Failure(
    isHidden ? "A competition’s scorecard is hidden until it closes." : "The server did not answer.",
    "offline",
  );
}

/** @param {string} id @returns {Promise<[string, Node[]]>} */
export async function arcCardPage(id) {
  const { agent, closed, score, environments } = await loadCard(id);
  const about = `ARC-AGI-3 scorecard · ${closed ? "closed" : "still open"} · score ${score.toFixed(1)} of 100`;
  const title = h("header", { class: "title" }, h("h1", {}, agent), h("p", {}, about));
  const games = environments.length
    ? environments.map(gameCard)
    : emptyState("No plays", "No game was started on this card.");
  return [`Scorecard of ${agent}`, [h("div", { class: "column" }, title, games)]];
}

/** @param {ArcGame} game */
function gameCard({ id, score, level_count, runs }) {
  const lines = runs.map((run, index) =>
    row(
      run.message ? h("a", { href: run.message }, `Replay ${index + 1}`) : "Not played",
      `${run.levels_completed} of ${level_count}`,
      run.actions,
      run.score.toFixed(1) + (run.counts ? "" : "*"),
    ),
  );
  return card(
    `${id}: ${score.toFixed(1)}`,
    table(`Runs of ${id}`, ["Run", "Levels won", "Actions", "Score"], lines),
    runs.some(({ counts }) => !counts) &&
      h("p", {}, "* Not counted, since its player had seen these levels."),
  );
}
