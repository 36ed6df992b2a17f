/** The dialog that offers a game's levels, rungs or modes, with the player's records. */

/** @import { Game, Setup, State, View } from "../lib/types.js" */
/** @import { Best } from "../pages/progress.js" */

import { fill, h } from "../lib/dom.js";
import { rungsUpTo } from "../lib/rungs.js";
import { button, iconButton } from "../lib/widgets.js";
import { capitalized, counted } from "../lib/words.js";
import { levelToContinue, progressOf } from "../pages/progress.js";
import { anyBoardOf } from "../pages/rung-links.js";

const LEVELS_PER_PAGE = 30;
const LAST_LEVEL = 1_000_000_000;

/** @param {Game} game @param {State} state @param {View} view @param {(setup: Setup) => void} start */
export function openPicker(game, state, view, start) {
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
  const choices = view.modes ? modeList(state, view.modes, choose) : levelList(state, choose);
  fill(dialog, head, choices, game.top_rung ? rungList(state, game.top_rung, choose) : null);
  document.body.append(dialog);
  dialog.showModal();
  if (state.rung) dialog.querySelector("[aria-current]")?.scrollIntoView({ block: "center" });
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
  const onward = levelToContinue(state.game);
  const first = Math.floor(((state.level ?? onward ?? 1) - 1) / LEVELS_PER_PAGE) * LEVELS_PER_PAGE + 1;
  const buttons = Array.from({ length: Math.min(LEVELS_PER_PAGE, LAST_LEVEL - first + 1) }, (_, index) => {
    const level = first + index;
    return numberButton("Level", level, records[level], level === state.level, () => choose({ level }));
  });
  const number = h("input", { type: "number", min: 1, max: LAST_LEVEL, required: true });
  /** @param {Event} event */
  const onsubmit = (event) => {
    event.preventDefault();
    choose({ level: number.valueAsNumber });
  };
  const go = h("button", { class: "button" }, "Go");
  return [
    h("div", { class: "choices" }, buttons),
    h("form", { onsubmit }, h("label", {}, "Any other level", number), go),
    h("p", { class: "muted" }, "✓ won, ★ won at par."),
    onward &&
      onward !== state.level &&
      button(`Continue at level ${onward}`, () => choose({ level: onward }), { kind: "primary" }),
  ];
}

/** @param {State} state @param {number} top @param {(setup: Setup) => void} choose */
function rungList(state, top, choose) {
  const { records } = progressOf(state.game, "rungs");
  const buttons = rungsUpTo(top).map((rung) =>
    numberButton("Rung", rung, records[rung], rung === state.rung, () => choose(anyBoardOf(rung))),
  );
  return [
    h("h3", {}, "Or a rung"),
    h("div", { class: "choices" }, buttons),
    h("p", { class: "muted" }, "Agents are measured on these. Each takes twice the search of the one below."),
  ];
}

/** @param {string} kind @param {number} number @param {Best | undefined} record @param {boolean} isCurrent
 * @param {() => void} onclick */
function numberButton(kind, number, record, isCurrent, onclick) {
  const attributes = {
    type: "button",
    class: record && (record.isPerfect ? "perfect" : "won"),
    "aria-label": `${kind} ${number}${record ? `, won in ${counted(record.best, "move")}` : ""}`,
    "aria-current": isCurrent && "true",
    onclick,
  };
  return h("button", attributes, h("b", {}, number), record && h("small", {}, record.isPerfect ? "★" : "✓"));
}
