/** The tubes and the colours of the solver's editor: pick a colour, then tap its slots. */

/** @import { Paint } from "../views/paints.js" */
/** @import { Draft } from "./solver-draft.js" */

import { fill, h, svg } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { paintsFor, STANDARD_COLORS } from "../views/paints.js";

/** Those of most games, in the order of the rainbow. */
const USUAL_COLORS = "red orange yellow lime green cyan blue navy purple pink brown gray".split(" ");
const MAX_COLUMNS = 8;
/** By tube and by slot. @type {Record<string, number[] | undefined>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

/** @param {Paint} [paint] */
const symbolOf = (paint) =>
  paint && svg("svg", { viewBox: "-16 -11 32 22", "aria-hidden": "true" }, paint.symbol());

export class Editor {
  /** The colour that a tap places. With "" it erases. */
  brush = "";
  /** @type {Map<string, Paint>} */
  paints = new Map();
  /** The buttons outlive a tap, so that the keyboard's focus does. @type {HTMLElement[][]} */
  slots = [];
  /** @type {Map<string, {input: HTMLInputElement, left: HTMLElement}>} */
  swatches = new Map();
  tubes = h("div", { class: "tubes", role: "group", "aria-label": "Tubes" });
  palette = h("div", { class: "palette", role: "group", "aria-label": "Colours" });

  /** @param {Draft} draft @param {() => void} onEdit */
  constructor(draft, onEdit) {
    this.draft = draft;
    this.onEdit = onEdit;
    // A pasted board has its own names, which get the first choice of paints.
    const own = paintsFor(draft.colors);
    const isFree = (/** @type {Paint} */ { color }) =>
      ![...own.values()].some((paint) => paint.color === color);
    this.paints = new Map([...own, ...[...paintsFor(STANDARD_COLORS)].filter(([, paint]) => isFree(paint))]);
    const isStandard = draft.colors.every((name) => STANDARD_COLORS.includes(name));
    const offered = [...new Set([...(isStandard ? USUAL_COLORS : []), ...draft.colors])];
    this.brush = offered[0];
    this.offer(offered);
    this.layOut();
  }

  /** @param {string[]} names */
  offer(names) {
    /** @param {string} name */
    const swatch = (name) => {
      const paint = this.paints.get(name);
      const input = h("input", { type: "radio", name: "brush", onchange: () => (this.brush = name) });
      input.checked = name === this.brush;
      const left = h("b");
      this.swatches.set(name, { input, left });
      const chip = h(
        "span",
        { class: "chip", style: { "--paint": paint?.color ?? "none" } },
        name ? symbolOf(paint) : icon("close"),
      );
      return h("label", {}, input, chip, h("small", {}, name || "Erase"), name && left);
    };
    const rest = [...this.paints.keys()].filter((name) => !names.includes(name));
    const showAll = () => {
      this.offer([...names, ...rest]);
      this.show();
      this.swatches.get(rest[0])?.input.focus();
    };
    const more = h(
      "button",
      { type: "button", onclick: showAll },
      h("span", { class: "chip" }, icon("down")),
      h("small", {}, "More"),
    );
    fill(this.palette, names.map(swatch), swatch(""), rest.length > 0 && more);
  }

  /** After a change of the board's size or game. */
  layOut() {
    const { draft } = this;
    /** @param {number} tube @param {number} slot */
    const slotAt = (tube, slot) =>
      h("button", {
        type: "button",
        tabindex: tube || slot ? -1 : 0,
        onclick: () => this.paint(tube, slot, draft.tubes[tube][slot] === this.brush ? "" : this.brush),
        onkeydown: (/** @type {KeyboardEvent} */ event) => this.press(event, tube, slot),
      });
    this.slots = draft.tubes.map((colors, tube) => colors.map((_, slot) => slotAt(tube, slot)));
    const columns = Math.ceil(draft.count / Math.ceil(draft.count / MAX_COLUMNS));
    this.tubes.style.setProperty("--columns", String(columns));
    const tubes = this.slots.map((slots, tube) =>
      h("div", {}, h("div", { class: "glass" }, slots), h("small", {}, draft.nameOf(tube).split(" ")[1])),
    );
    fill(this.tubes, tubes);
    this.show();
  }

  show() {
    const { draft } = this;
    for (const [tube, colors] of draft.tubes.entries()) {
      for (const [slot, name] of colors.entries()) {
        const [button, paint] = [this.slots[tube][slot], this.paints.get(name)];
        const label = `${draft.nameOf(tube)}, slot ${slot + 1}: ${name || "empty"}`;
        if (button.ariaLabel === label) continue;
        fill(button, symbolOf(paint)).ariaLabel = label;
        button.style.setProperty("--paint", paint?.color ?? "");
      }
    }
    for (const [name, { input, left }] of this.swatches) {
      if (!name) continue;
      const count = draft.left(name);
      input.ariaLabel = `${name}, ${count < 0 ? `${-count} too many` : `${count} left`}`;
      fill(left, count < 0 ? `+${-count}` : count || "✓");
      left.dataset.count =
        count < 0 ? "over" : count === 0 ? "done" : count < draft.height ? "begun" : "unused";
    }
  }

  /** @param {number} tube @param {number} slot @param {string} color */
  paint(tube, slot, color) {
    this.draft.paint(tube, slot, color);
    this.show();
    this.onEdit();
  }

  /** Arrows move, Delete erases, and a letter places the next colour that begins with it.
   * @param {KeyboardEvent} event @param {number} tube @param {number} slot */
  press(event, tube, slot) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const way = ARROWS[event.key];
    const names = [...this.swatches.keys()].filter(
      (name) => name[0]?.toLowerCase() === event.key.toLowerCase(),
    );
    if (way) {
      // Above a tube's top comes the next tube's bottom.
      const all = this.slots.flat();
      const next = all.at(((tube + way[0]) * this.draft.height + slot + way[1]) % all.length);
      for (const button of all) button.tabIndex = button === next ? 0 : -1;
      next?.focus();
    } else if (event.key === "Delete" || event.key === "Backspace") this.paint(tube, slot, "");
    else if (names.length) {
      const name = names[(names.indexOf(this.draft.tubes[tube][slot]) + 1) % names.length];
      this.swatches.get(name)?.input.click();
      this.paint(tube, slot, name);
    } else return;
    event.preventDefault();
  }
}
