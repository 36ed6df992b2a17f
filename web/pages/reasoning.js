/** What a player said about its move. */

import { fill, h } from "../lib/dom.js";
import { card } from "../lib/widgets.js";

/** A longer text is folded, behind its start. */
const MOST_ON_SHOW = 280;

export function reasoningCard() {
  const element = h("div", { class: "aside reasoning" });
  let shown = "";
  /** Leaves an unfolded text open while it stays the same. @param {number} step @param {string} [text] */
  const show = (step, text = "") => {
    if (shown === `${step} ${text}`) return;
    shown = `${step} ${text}`;
    fill(element, text.trim() && card(`Reasoning for move ${step}`, folded(text)));
  };
  return { element, show };
}

/** @param {string} text */
function folded(text) {
  const letters = [...text];
  if (letters.length <= MOST_ON_SHOW) return h("p", {}, text);
  const whole = h("details", {}, h("summary", {}, "All of it"), h("p", { tabindex: 0 }, text));
  return [whole, h("p", {}, `${letters.slice(0, MOST_ON_SHOW).join("")}…`)];
}
