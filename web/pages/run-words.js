/** The words for how a run was set up. */

/** @import { Settings } from "../lib/types.js" */

import { url } from "../lib/api.js";
import { capitalized } from "../lib/words.js";

/** In the order of the leaderboard's tables. */
export const TOOLS = { undeclared: "tools undeclared", none: "no tools", code: "with code" };
const PROTOCOLS = { api: "own requests", turns: "turn by turn", plan: "one plan per task" };

/** @param {Pick<Settings, "tools" | "tools_enforced">} settings */
export function toolsName({ tools, tools_enforced }) {
  return tools === "none" ? `${TOOLS.none} (${tools_enforced ? "enforced" : "declared"})` : TOOLS[tools];
}

/** @param {Settings} settings */
export function settingsName({ tools, tools_enforced, protocol, legal_moves, solver_moves, prompt_version }) {
  const shown = (/** @type {boolean} */ isShown) => (isShown ? "shown" : "hidden");
  const how = `${toolsName({ tools, tools_enforced })} · ${PROTOCOLS[protocol]}${prompt_version ? ` · prompt ${prompt_version}` : ""}`;
  return `${capitalized(how)} · legal moves ${shown(legal_moves)} · par ${shown(solver_moves)}`;
}

/** A leaderboard's row is a name with its settings. @param {string} agent @param {string} suite @param {Settings} settings */
export function rowLink(agent, suite, settings) {
  return url`compare?agent=${agent}&suite=${suite}&settings=${JSON.stringify(settings)}`;
}

/** How much a model was allowed to think. @param {Settings} settings */
export function limitNotes({ harness, task_timeout, max_tokens, extra_body }) {
  const fields = Object.entries(extra_body ?? {}).map(([name, value]) => `${name} ${JSON.stringify(value)}`);
  const limits = [
    harness && `in ${harness}`,
    task_timeout && `${task_timeout} s for each task`,
    max_tokens && `at most ${max_tokens} tokens`,
  ];
  return [...limits.filter(Boolean), ...fields];
}
