/** Small parts that several pages use. */

/** @import { Child } from "./dom.js" */

import { fill, h } from "./dom.js";
import { icon } from "./icons.js";

/** @param {string} label @param {() => unknown} onclick @param {{icon?: string, kind?: string}} look */
export function button(label, onclick, look = {}) {
  const attributes = { type: "button", class: `button ${look.kind ?? ""}`, onclick };
  return h("button", attributes, look.icon && icon(look.icon), h("span", {}, label));
}

/** @param {string} name @param {string} label @param {() => unknown} onclick */
export function iconButton(name, label, onclick) {
  return h(
    "button",
    { type: "button", class: "button round", "aria-label": label, title: label, onclick },
    icon(name),
  );
}

/** @param {string} title @param {(Child | Child[])[]} children */
export function card(title, ...children) {
  return h("section", { class: "card" }, h("h2", {}, title), ...children);
}

/** @param {[string, string | number][]} facts */
export function factList(facts) {
  const fact = facts.map(([label, value]) => h("div", {}, h("dt", {}, label), h("dd", {}, value)));
  return h("dl", { class: "facts" }, fact);
}

/** @param {string} label @param {(Child | Child[])[]} heads @param {Child[]} rows @param {string} kind */
export function table(label, heads, rows, kind = "") {
  const head = h(
    "tr",
    {},
    heads.map((content) => h("th", { scope: "col" }, content)),
  );
  return h("table", { class: kind, "aria-label": label }, h("thead", {}, head), h("tbody", {}, rows));
}

/** @param {Child[]} cells */
export function row(...cells) {
  return h(
    "tr",
    {},
    cells.map((cell) => h("td", {}, cell)),
  );
}

/** Draws at the width that the page gives, and again when that changes, so a chart's text keeps its size.
 * @param {(width: number) => Node} draw */
export function fitted(draw) {
  const place = h("div");
  let drawn = 0;
  const redraw = () => {
    if (!place.clientWidth || place.clientWidth === drawn) return;
    drawn = place.clientWidth;
    fill(place, draw(drawn));
  };
  // Drawing changes the height, which an observer may not do in its own turn.
  new ResizeObserver(() => requestAnimationFrame(redraw)).observe(place);
  return place;
}

/** @param {string} text @param {string} label */
export function copyable(text, label) {
  const code = h(
    "code",
    {},
    text.split(/( )/).map((word) => (word === " " ? word : h("span", {}, word))),
  );
  const copy = iconButton("copy", `Copy ${label}`, async () => {
    try {
      await navigator.clipboard.writeText(text);
      fill(copy, icon("check"));
      setTimeout(() => fill(copy, icon("copy")), 1500);
    } catch {
      // A page served over plain HTTP has no clipboard.
      getSelection()?.selectAllChildren(code);
    }
  });
  return h("div", { class: "copyable" }, code, copy);
}

/** @param {string} title @param {(Child | Child[])[]} children */
export function emptyState(title, ...children) {
  return h("div", { class: "empty" }, h("strong", {}, title), ...children);
}

/** Says what went wrong, above the page, with a way on. Without a message it goes away.
 * @param {string} [message] @param {Child} [wayOn] */
export function notify(message, wayOn) {
  const dismiss = iconButton("close", "Dismiss", () => notify());
  const notice = message && h("div", { class: "notice" }, h("p", {}, message), wayOn, dismiss);
  const place = document.getElementById("notices");
  if (place) fill(place, notice);
}

/** @param {unknown} error */
export function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}

/** The controls that Space and Enter press. */
const PRESSED_BY_KEYS = "button, a, summary";

const isDialogOpen = () => !!document.querySelector("dialog[open]");

/** Listens to the keys that no control has a use for.
 *
 * A button keeps the focus only while the keyboard is working it. A click, or a key that `press` takes, lets the
 * focus go, so that the next Space is not another press of that button.
 * @param {(key: string) => boolean | undefined} press Returns whether the key means something.
 * @param {{repeating?: string[]}} options The keys that act again while they are held. */
export function onKeys(press, { repeating = ["ArrowLeft", "ArrowRight"] } = {}) {
  const letFocusGo = () => {
    const focused = document.activeElement;
    if (focused instanceof HTMLElement && focused.matches(PRESSED_BY_KEYS) && !isDialogOpen()) focused.blur();
  };
  /** The key that is down, if it has acted. @type {string | undefined} */
  let spent;
  /** @param {KeyboardEvent} event */
  const stopRepeat = (event) => {
    if (!event.repeat || event.key !== spent || repeating.includes(event.key)) return;
    event.preventDefault();
    event.stopPropagation();
  };
  addEventListener("click", ({ detail }) => detail && letFocusGo(), { capture: true });
  addEventListener("keydown", stopRepeat, { capture: true });
  addEventListener("keydown", (event) => {
    const { key, target } = event;
    /** @param {string} selector */
    const isIn = (selector) => target instanceof Element && !!target.closest(selector);
    const pressesControl = (key === " " || key === "Enter") && isIn(PRESSED_BY_KEYS);
    spent = pressesControl || event.defaultPrevented ? key : undefined;
    if (spent || event.ctrlKey || event.metaKey || event.altKey) return;
    if (isDialogOpen() || isIn("textarea, select, input:not([type=range])")) return;
    if (!press(key)) return;
    spent = key;
    event.preventDefault();
    letFocusGo();
  });
}
