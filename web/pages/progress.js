/** A player's progress in one game, kept in the browser, and the picker of levels and modes that shows it. */

/** @import { Setup, State, View } from "../lib/types.js" */

import { fill, h } from "../lib/dom.js";
import { recall, remember } from "../lib/memory.js";
import { iconButton } from "../lib/widgets.js";
import { capitalized, counted } from "../lib/words.js";

const LEVELS_PER_PAGE = 30;
const LAST_LEVEL = 1_000_000_000;

/**
 * @typedef {object} Progress
 * @property {string} [session]
 * @property {Setup} setup What starts the same level or mode again.
 * @property {Record<string, {best: number, isPerfect?: boolean} | undefined>} records By level or mode.
 */

/** @param {string} game @returns {Progress} */
export function progressOf(game) {
  return recall(game, { setup: {}, records: {} });
}

/** @param {string} session @param {State} state */
export function saveProgress(session, { game, level, mode, status, moves, solver_moves, score = 0 }) {
  const { records } = progressOf(game);
  if (mode) records[mode] = { best: Math.max(score, records[mode]?.best ?? 0) };
  if (level && status === "won" && moves < (records[level]?.best ?? Infinity)) {
    records[level] = { best: moves, isPerfect: moves === solver_moves };
  }
  remember(game, { session, setup: { level: level ?? undefined, mode }, records });
}

/** @param {State} state @param {View} view @param {(setup: Setup) => void} start */
export function openPicker(state, view, start) {
  const dialog = h("dialog", { "aria-labelledby": "picker", onclose: () => dialog.remove() });
  /** @param {Setup} setup */
  const choose = (setup) => {
    dialog.close();
    start(setup);
  };
  const title = h("h2", { id: "picker" }, view.modes ? "Choose a mode" : "Choose a level");
  const head = h(
    "header",
    {},
    title,
    iconButton("close", "Close", () => dialog.close()),
  );
  fill(dialog, head, view.modes ? modeList(state, view.modes, choose) : levelList(state, choose));
  document.body.append(dialog);
  dialog.showModal();
}

/** @param {State} state @param {[string, string][]} modes @param {(setup: Setup) => void} choose */
function modeList(state, modes, choose) {
  const { records } = progressOf(state.game);
  const buttons = modes.map(([mode, description]) => {
    const attributes = { type: "button", "data-mode": mode, "aria-current": mode === state.mode && "true" };
    const best = records[mode]?.best;
    const about = h("small", {}, description, best ? ` · best ${best}` : "");
    return h(
      "button",
      { ...attributes, onclick: () => choose({ mode }) },
      h("b", {}, capitalized(mode)),
      about,
    );
  });
  return [h("div", { class: "choices modes" }, buttons)];
}

/** @param {State} state @param {(setup: Setup) => void} choose */
function levelList(state, choose) {
  const { records } = progressOf(state.game);
  const first = Math.floor(((state.level ?? 1) - 1) / LEVELS_PER_PAGE) * LEVELS_PER_PAGE + 1;
  const buttons = Array.from({ length: Math.min(LEVELS_PER_PAGE, LAST_LEVEL - first + 1) }, (_, index) => {
    const level = first + index;
    const record = records[level];
    const attributes = {
      type: "button",
      class: record && (record.isPerfect ? "perfect" : "won"),
      "aria-label": `Level ${level}${record ? `, won in ${counted(record.best, "move")}` : ""}`,
      "aria-current": level === state.level && "true",
      onclick: () => choose({ level }),
    };
    return h("button", attributes, h("b", {}, level), record && h("small", {}, record.isPerfect ? "★" : "✓"));
  });
  const number = h("input", { type: "number", min: 1, max: LAST_LEVEL, required: true });
  /** @param {Event} event */
  const onsubmit = (event) => {
    event.preventDefault();
    choose({ level: number.valueAsNumber });
  };
  const go = h("button", { class: "button" }, "Go");
  const note = `✓ won, ★ won at par.${"coins" in state ? " A jump starts afresh with coins and parts." : ""}`;
  return [
    h("div", { class: "choices" }, buttons),
    h("form", { onsubmit }, h("label", {}, "Any other level", number), go),
    h("p", { class: "muted" }, note),
  ];
}
