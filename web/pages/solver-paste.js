/** Has the server read a typed board, for the editor to show. The text outlasts a reload. */

import { ask } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { recall, remember } from "../lib/memory.js";
import { messageOf } from "../lib/widgets.js";

/** Most games have two, and people leave them out when they type a level's start. */
const USUAL_EMPTY_TUBES = 2;

/** @typedef {{stacks: string[][], capacity: number, assumed: string[]}} Reading */

/** @param {(reading: Reading) => void} onRead */
export function pasteForm(onRead) {
  const saved = recall("solver.form", { board: "" });
  const placeholder = "red, light blue, red\nlight blue, red, light blue\n-";
  const text = h(
    "textarea",
    { rows: 6, wrap: "off", required: true, spellcheck: "false", autocapitalize: "off", placeholder },
    saved.board,
  );
  const empty = h("input", { type: "number", min: 0, placeholder: "auto" });
  const capacity = h("input", { type: "number", min: 1, placeholder: "auto" });
  const topFirst = h("input", { type: "checkbox" });
  const refusal = h("p", { role: "status", class: "refusal" });

  /** @param {Event} event */
  const onsubmit = async (event) => {
    event.preventDefault();
    fill(refusal);
    // Ball Sort takes colours that do not add up, so a slip reaches the editor, where a tap puts it right.
    const request = {
      board: text.value,
      top_first: topFirst.checked,
      capacity: capacity.value || undefined,
      ...(empty.value ? { empty: empty.value } : { empty_if_full: USUAL_EMPTY_TUBES }),
      uneven: true,
      read_only: true,
    };
    try {
      onRead(await ask("ball-sort/solve", request));
    } catch (error) {
      fill(refusal, messageOf(error)).scrollIntoView({ block: "nearest" });
    }
  };
  const form = h(
    "form",
    { onsubmit, oninput: () => remember("solver.form", { board: text.value }) },
    h("label", {}, "One tube per line, bottom first, and - for an empty one", text),
    h(
      "div",
      { class: "pair" },
      h("label", {}, "Empty tubes to add", empty),
      h("label", {}, "Capacity", capacity),
    ),
    h("label", { class: "check" }, topFirst, "Top first: my lines start at the top"),
    h("button", { class: "button" }, "Fill the tubes"),
    refusal,
  );
  return h("details", { class: "card" }, h("summary", {}, "Paste a board as text"), form);
}
