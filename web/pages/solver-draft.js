/** The board that a player is entering, and the link that holds it. */

import { counted } from "../lib/words.js";

export const SORT_GAMES = ["color-sort", "ball-sort", "fix-bolto"];
/** By the API's names, the likeliest first. */
export const GOALS = { one_tube: "Each colour in one tube", unmixed: "No tube holds two colours" };
export const MAX_TUBES = 24;
export const MAX_HEIGHT = 16;

/** @param {unknown} value @param {number} least @param {number} most @param {number} otherwise */
function within(value, least, most, otherwise) {
  const number = Number(value);
  return Number.isInteger(number) && number >= least && number <= most ? number : otherwise;
}

export class Draft {
  /** @param {string} link What follows the `#`, such as `height=2&tubes=red,blue/blue,red/`. */
  constructor(link) {
    const fields = new URLSearchParams(link);
    this.game = SORT_GAMES.find((id) => id === fields.get("rules")) ?? SORT_GAMES[0];
    /** @type {keyof typeof GOALS} */
    this.goal = fields.get("goal") === "unmixed" ? "unmixed" : "one_tube";
    /** Each tube bottom first, with "" for a free slot. What a smaller board cuts off stays here. */
    this.slots = (fields.get("tubes") ?? "").split("/").map((tube) => tube.split(","));
    this.count = within(this.slots.length, 2, MAX_TUBES, 14);
    this.height = within(fields.get("height"), 1, MAX_HEIGHT, 4);
  }

  get link() {
    const tubes = this.tubes.map((tube) => tube.map(encodeURIComponent).join(",").replace(/,+$/, ""));
    const goal = this.game === "ball-sort" ? `&goal=${this.goal}` : "";
    return `rules=${this.game}${goal}&height=${this.height}&tubes=${tubes.join("/")}`;
  }

  get tubes() {
    return Array.from({ length: this.count }, (_, tube) =>
      Array.from({ length: this.height }, (_, slot) => this.slots[tube]?.[slot] ?? ""),
    );
  }

  get colors() {
    return [...new Set(this.tubes.flat())].filter(Boolean);
  }

  /** @param {number} tube @param {number} slot @param {string} color */
  paint(tube, slot, color) {
    this.slots[tube] ??= [];
    this.slots[tube][slot] = color;
  }

  /** @param {number} tube */
  nameOf(tube) {
    return this.game === "fix-bolto" ? `Bolt ${tube}` : `Tube ${tube + 1}`;
  }

  /** How many more of a colour make whole tubes. It is negative if there are a few too many. @param {string} color */
  left(color) {
    const placed = this.tubes.flat().filter((name) => name === color).length;
    const over = placed % this.height;
    return placed <= this.height
      ? this.height - placed
      : 2 * over <= this.height
        ? -over
        : this.height - over;
  }

  /** The colours that do not add up, in a sentence. */
  get shortfall() {
    const parts = this.colors.flatMap((color) => {
      const left = this.left(color);
      return left ? [left > 0 ? `${left} more ${color}` : `${-left} ${color} fewer`] : [];
    });
    const rest = parts.length > 3 ? `, and ${counted(parts.length - 3, "other colour")} to finish` : "";
    return parts.length ? `It needs ${parts.slice(0, 3).join(", ")}${rest}.` : undefined;
  }

  /** What else keeps this from being a board, in a sentence. */
  get fault() {
    const { tubes } = this;
    const gap = tubes.findIndex((tube) =>
      tube.some((color, slot) => color && tube.indexOf("") >= 0 && tube.indexOf("") < slot),
    );
    if (!this.colors.length) return "Pick a colour, then tap its slots.";
    if (gap >= 0) return `${this.nameOf(gap)} has a gap under a colour. Pick the colour that fills it.`;
    return tubes.flat().includes("") ? undefined : "Every tube is full. Count the empty ones too.";
  }

  /** The body for the `solve` route. */
  get request() {
    const board = this.tubes.map((tube) => tube.filter(Boolean));
    return { board, capacity: this.height, goal: this.game === "ball-sort" ? this.goal : undefined };
  }
}
