/** The board of the three sort games. */

/** @import { Act, Board, SortState, View } from "../lib/types.js" */
/** @import { Look } from "./looks.js" */
/** @import { Paint } from "./paints.js" */

import { fill, pressable, svg, tween } from "../lib/dom.js";
import { capitalized, counted, moveText } from "../lib/words.js";
import { bolto } from "./bolto.js";
import { BALLS, LIQUID, NUTS } from "./looks.js";
import { paintsFor } from "./paints.js";

const COLUMN = { roomy: 82, tightest: 70, widest: 100 };
/** A board with more places for items is crowded: it is packed tighter, and its symbols are larger. */
const ROOMY_PLACES = 56;
const HEADROOM = 72;
const FOOTROOM = 42;
/** The most stacks that stand in a single row. Where there are more rows anyway, each takes two more. */
const SINGLE_ROW = { narrow: 6, wide: 10 };
/** The keys of the stacks that the digits do not reach. H, N, R, U and Z are commands. */
const LETTER_KEYS = [..."abcdefgijklmopqstvwxy"];
const FLIGHT_MS = 380;
const POUR_MS = 640;

/** @param {SortState} state */
const stacksOf = (state) => state.bolts ?? state.tubes ?? [];

/** @param {number} count */
function roomyGrid(count) {
  const most = innerWidth < 700 ? SINGLE_ROW.narrow : SINGLE_ROW.wide;
  return { rows: count <= most ? 1 : Math.max(2, Math.ceil(count / (most + 2))), column: COLUMN.roomy };
}

/** About the room that a page gives. On a phone held sideways, a player's controls stand beside the board.
 * @param {boolean} hasControls */
function boardRoom(hasControls) {
  if (hasControls && innerHeight < 600 && innerWidth >= 560) {
    return [Math.min(0.6 * innerWidth, innerWidth - 260) - 40, innerHeight - 70];
  }
  return [Math.min(innerWidth - 40, 700), Math.max(innerHeight - 345, 340)];
}

/** The grid that draws the items largest.
 * @param {number} count @param {number} pitch A row's height. @param {number[]} room */
function crowdedGrid(count, pitch, [width, height]) {
  /** @param {number} rows */
  const columnPixels = (rows) => width / Math.ceil(count / rows);
  /** @param {number} rows */
  const scale = (rows) => Math.min(columnPixels(rows) / COLUMN.tightest, height / (rows * pitch));
  const rows = [1, 2, 3, 4, 5].reduce((best, rows) => (scale(rows) > scale(best) ? rows : best));
  // Width that is left over goes between the stacks.
  return { rows, column: Math.min(COLUMN.widest, Math.round(columnPixels(rows) / scale(rows))) };
}

/** @implements {Board<SortState>} */
class SortBoard {
  /** @type {SortState | undefined} */
  state;
  /** @type {Map<string, Paint>} */
  paints = new Map();
  /** The groups outlive a move, so that the keyboard's focus does.
   * @type {{group: SVGElement, body: SVGElement, x: number, y: number}[]} */
  places = [];
  /** @type {number | undefined} */
  selected;
  height = 0;
  /** The window's width at the last layout. */
  windowWidth = 0;
  /** Draws again what was last shown. */
  redraw = () => {};
  effects = svg("g", { class: "effects" });

  /** @param {Look} look @param {Act} [act] */
  constructor(look, act) {
    this.look = look;
    this.act = act;
    this.element = svg("svg", {
      class: `board sort ${look.pours ? "pours" : "lifts"}`,
      role: act ? "group" : "img",
    });
    this.keys = [..."01234567890".slice(look.first, look.first + 10), ...LETTER_KEYS];
    // Drawing may change the size, which an observer may not do in its own turn.
    new ResizeObserver(() => requestAnimationFrame(() => this.refit())).observe(this.element);
  }

  /** Only a new width brings a new layout, since a phone's height changes with each scroll. */
  refit() {
    if (this.places.length && innerWidth !== this.windowWidth) {
      const { selected } = this;
      this.layOut(this.places.length, this.height);
      this.redraw();
      this.select(selected);
    }
    this.noteScale();
  }

  /** The styles keep the stacks' numbers readable, however small the board is drawn. */
  noteScale() {
    const { width, height } = this.element.getBoundingClientRect();
    const [, , wide, tall] = this.element.getAttribute("viewBox")?.split(" ").map(Number) ?? [];
    if (width && wide)
      this.element.style.setProperty("--scale", String(Math.min(width / wide, height / tall)));
  }

  /** @type {Board<SortState>["show"]} */
  show(state, { before, animate, outline } = {}) {
    const stacks = stacksOf(state);
    const height = state.capacity * this.look.step;
    if (stacks.length !== this.places.length || height !== this.height) this.layOut(stacks.length, height);
    this.state = state;
    this.redraw = () => this.show(state, { before, outline });
    this.paints = paintsFor(stacks.flat());
    this.element.ariaLabel = this.act ? "Board" : state.text;
    fill(this.effects);
    this.select(undefined);

    const old = before ? stacksOf(before) : [];
    const growth = stacks.map((stack, index) => stack.length - (old[index] ?? stack).length);
    const items = stacks.map((stack, index) => this.draw(index, stack, !!outline && growth[index] !== 0));
    const [from, to] = [growth.findIndex((by) => by < 0), growth.findIndex((by) => by > 0)];
    if (!animate || from < 0 || to < 0 || growth.filter(Boolean).length > 2) return 0;
    const arrived = items[to].slice(-growth[to]);
    return this.look.pours
      ? this.pour(from, to, arrived, old[from])
      : this.carry(from, to, arrived, old[from]);
  }

  /** @param {number} count @param {number} height */
  layOut(count, height) {
    const isCrowded = (count * height) / this.look.step > ROOMY_PLACES;
    const pitch = HEADROOM + height + FOOTROOM;
    const { rows, column } = isCrowded ? crowdedGrid(count, pitch, boardRoom(!!this.act)) : roomyGrid(count);
    const columns = Math.ceil(count / rows);
    this.element.classList.toggle("crowded", isCrowded);
    this.height = height;
    this.windowWidth = innerWidth;
    this.places = Array.from({ length: count }, (_, index) => {
      const row = Math.floor(index / columns);
      const gaps = Math.max(0, (row + 1) * columns - count);
      const [x, y] = [((index % columns) + 0.5 + gaps / 2) * column, (row + 1) * pitch - FOOTROOM];
      const body = svg("g", { class: "body" });
      const key = this.keys[index];
      const keyHint =
        this.act && LETTER_KEYS.includes(key) && svg("tspan", { class: "key" }, ` ${key.toUpperCase()}`);
      const group = svg(
        "g",
        {
          class: "stack",
          transform: `translate(${x} ${y})`,
          ...(this.act && pressable(() => this.tap(index))),
        },
        svg("rect", {
          class: "halo",
          x: 2 - column / 2,
          y: -height - 30,
          width: column - 4,
          height: height + 68,
          rx: 16,
        }),
        body,
        svg("text", { class: "number", y: 27 }, index + this.look.first, keyHint),
      );
      return { group, body, x, y };
    });
    this.element.setAttribute("viewBox", `0 0 ${columns * column} ${rows * pitch}`);
    this.noteScale();
    fill(
      this.element,
      this.places.map(({ group }) => group),
      this.effects,
    );
  }

  /** @param {string[]} stack */
  items(stack) {
    return stack.map((name, height) => {
      const paint = this.paints.get(name);
      const shape = svg("g", { class: "item" }, paint && this.look.item(paint, height === 0));
      return svg("g", { transform: `translate(0 ${-(height + 0.5) * this.look.step})` }, shape);
    });
  }

  /** @param {number} index @param {string[]} stack @param {boolean} isChanged */
  draw(index, stack, isChanged) {
    const { look, height } = this;
    const [{ group, body }, items] = [this.places[index], this.items(stack)];
    for (const animation of body.getAnimations()) animation.cancel();
    items.at(-1)?.classList.add("top");
    body.style.setProperty("--lift", `${(stack.length - 0.5) * look.step - height - 44}px`);
    fill(body, look.behind(height), items, look.before(height));
    group.classList.toggle("changed", isChanged);
    group.classList.remove("suggested");
    const contents = stack.length ? `from the top: ${stack.toReversed().join(", ")}` : "empty";
    if (this.act) group.ariaLabel = `${capitalized(look.stack)} ${index + look.first}, ${contents}`;
    return items;
  }

  /** Flies the items in from where they were. @param {number} from @param {number} to
   * @param {SVGElement[]} arrived @param {string[]} source */
  carry(from, to, arrived, source) {
    const [start, end, { step }] = [this.places[from], this.places[to], this.look];
    const [dx, dy] = [start.x - end.x, start.y - end.y];
    for (const [order, item] of arrived.entries()) {
      const level = (this.state ? stacksOf(this.state)[to].length : 0) - arrived.length + order;
      const above = (level + 0.5) * step - this.height - 44;
      // A player's top item is already lifted.
      const lift = this.act && order === 0 ? above : (level - (source.length - 1 - order)) * step;
      const way = [`${dx}px ${dy + lift}px`, `${dx}px ${dy + above}px`, `0 ${above}px`, "0 0"];
      tween(item.children[0], { translate: way, offset: [0, 0.2, 0.65, 1] }, FLIGHT_MS, {
        delay: 70 * order,
      });
    }
    return FLIGHT_MS + 70 * arrived.length;
  }

  /** Tips a copy of the source over the target. @param {number} from @param {number} to
   * @param {SVGElement[]} arrived @param {string[]} source */
  pour(from, to, arrived, source) {
    const [start, end, { look, height }] = [this.places[from], this.places[to], this];
    const [side, mouth, held] = [end.x < start.x ? -1 : 1, height + 16, this.items(source)];
    const tube = svg(
      "g",
      { transform: `translate(0 ${mouth})` },
      look.behind(height),
      held,
      look.before(height),
    );
    const copy = svg("g", {}, tube);
    const home = `translate(${start.x}px, ${start.y - mouth}px) rotate(0deg)`;
    const tipped = `translate(${end.x}px, ${end.y - mouth - 44}px) rotate(${96 * side}deg)`;
    const level = (this.state ? stacksOf(this.state)[to].length : 0) - arrived.length;
    const stream = svg("path", {
      class: "stream",
      d: `M${end.x} ${end.y - mouth - 22}V${end.y - level * look.step - 4}`,
      stroke: this.paints.get(source[source.length - 1])?.color,
    });
    fill(this.effects, stream, copy);
    tween(stream, { opacity: [0, 1, 1, 0], offset: [0, 0.1, 0.9, 1] }, 0.45 * POUR_MS, {
      delay: 0.28 * POUR_MS,
    });
    tween(start.body, { opacity: [0, 0] }, POUR_MS);
    const tip = { transform: [home, tipped, tipped, home], offset: [0, 0.3, 0.7, 1] };
    tween(copy, tip, POUR_MS, { easing: "linear" }).onfinish = () => copy.remove();
    const share = (0.4 * POUR_MS) / arrived.length;
    for (const [order, item] of arrived.entries()) {
      const timing = { delay: 0.3 * POUR_MS + order * share, easing: "linear" };
      tween(item.children[0], { scale: ["1 0", "1 1"] }, share, timing);
      tween(held[held.length - 1 - order].children[0], { scale: ["1 1", "1 0"] }, share, {
        ...timing,
        fill: "both",
      });
    }
    return POUR_MS;
  }

  /** @param {number | undefined} selected */
  select(selected) {
    this.selected = selected;
    for (const [index, { group }] of this.places.entries()) {
      group.classList.toggle("selected", index === selected);
      if (this.act) group.ariaPressed = String(index === selected);
    }
  }

  /** @param {number} index */
  tap(index) {
    this.act?.(() => {
      const [{ selected, state }, { first }] = [this, this.look];
      if (state?.status !== "playing") return undefined;
      const legal = state.legal_moves?.map(moveText);
      const move =
        selected === undefined || selected === index ? undefined : `${selected + first}-${index + first}`;
      // Tapping a stack that cannot take the item, but can give one, is a change of mind.
      const canGive = legal?.some((text) => text.startsWith(`${index + first}-`));
      if (move && (legal?.includes(move) || !canGive)) return move;
      this.select(selected !== index && stacksOf(state)[index].length ? index : undefined);
      return undefined;
    });
  }

  /** @param {string} key */
  press(key) {
    const { places } = this;
    const way = { ArrowLeft: -1, ArrowRight: 1 }[key];
    const numbered = this.keys.indexOf(key);
    if (way) {
      const focused = places.findIndex(({ group }) => group === document.activeElement);
      places.at(focused < 0 ? 0 : (focused + way) % places.length)?.group.focus();
    } else if (places[numbered]) this.tap(numbered);
    else if (key === "Escape") this.select(undefined);
    else return false;
    return true;
  }

  /** @param {string} move */
  suggest(move) {
    const [start, end] = move.split(/[-x]/).map((number) => this.places[Number(number) - this.look.first]);
    if (!start || !end) return;
    const { redraw } = this;
    this.redraw = () => {
      redraw();
      this.suggest(move);
    };
    const [top, tip] = [start.y - this.height - 34, end.y - this.height - 34];
    const arrow = `M${start.x} ${top}C${start.x} ${top - 42} ${end.x} ${tip - 46} ${end.x} ${tip}m-8-9 8 9 8-9`;
    for (const { group } of [start, end]) group.classList.add("suggested");
    this.effects.append(svg("path", { class: "arrow", d: arrow }));
  }
}

/** @param {Look} look @param {string} goal @returns {View<SortState>} */
function sortView(look, goal) {
  return {
    board: (act) => new SortBoard(look, act),
    facts: (state) => [
      ["Moves", state.moves],
      ["Par", state.solver_moves ?? "–"],
    ],
    label: (state) => counted(state.colors, "colour"),
    tools: ["undo", "retry"],
    help: [
      goal,
      `Tap a ${look.stack} to pick it, then tap where its top should go. Par is the proven fewest moves.`,
      `Keys: a ${look.stack}’s digit${look.first ? " (`0` for 10)" : ""} or the letter beside its number, or \`←\` \`→\` and \`Enter\`.`,
    ],
  };
}

export const colorSort = sortView(LIQUID, "Pour until each tube is empty or full of one colour.");
export const ballSort = sortView(BALLS, "Move the balls until no tube holds two colours.");

const bolts = sortView(NUTS, "Sort the nuts until each bolt is empty or full of one colour.");

/** @type {View<SortState>} */
export const fixBolto = {
  ...bolts,
  facts: (state) =>
    state.coins === undefined ? bolts.facts(state) : [...bolts.facts(state), ["Coins", state.coins]],
  tools: [...bolts.tools, "extra_bolt"],
  aside: bolto,
};
