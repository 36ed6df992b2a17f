/** The board of sp80. The water's way comes from the server's record of the launch. */

/** @import { Act, Board, Cell, MoveEvent, Piece, Sp80State, View } from "../lib/types.js" */

import { fill, h, pressable, svg, tween } from "../lib/dom.js";
import { pieceLetter } from "../lib/words.js";
import { DIRECTION_KEYS, pad, suggestOnPad } from "./pad.js";

const CELL = 24;
const INSET = 5;
const TICK_MS = 65;
const NUDGE_MS = 110;

/** @param {Cell} cell */
const centre = ([x, y]) => `${(x + 0.5) * CELL} ${(y + 0.5) * CELL}`;

/** Cells as one shape, which its stroke rounds off. @param {Cell[]} cells @param {string} kind */
function blob(cells, kind) {
  const core = CELL - 2 * INSET;
  /** @param {number} x @param {number} y */
  const has = (x, y) => cells.some((cell) => cell[0] === x && cell[1] === y);
  const boxes = cells.map(([x, y]) => {
    const [wide, tall] = [has(x + 1, y) ? core + CELL : core, has(x, y + 1) ? core + CELL : core];
    const corner = `M${x * CELL + INSET} ${y * CELL + INSET}`;
    if (has(x + 1, y) && has(x, y + 1) && has(x + 1, y + 1)) return `${corner}h${wide}v${tall}h${-wide}z`;
    return `${corner}h${wide}v${core}h${-wide}z${corner}h${core}v${tall}h${-core}z`;
  });
  return svg("path", { class: `blob ${kind}`, d: boxes.join("") });
}

/** @param {Cell} cell @param {string} kind @param {string} d Drawn around the cell's centre. */
function mark(cell, kind, d) {
  return svg("path", { class: kind, d: `M${centre(cell)}${d}` });
}

const DROP = "m0-7c3 4 5.5 6 5.5 9a5.5 5.5 0 0 1-11 0c0-3 2.5-5 5.5-9z";

/** @param {Sp80State} state */
function scenery({ size, walls, cups, spouts }) {
  const side = size * CELL;
  const lines = Array.from(
    { length: size - 1 },
    (_, at) => `M${(at + 1) * CELL} 0v${side}M0 ${(at + 1) * CELL}h${side}`,
  );
  return [
    svg("rect", { class: "basin", x: -4, y: -4, width: side + 8, height: side + 8, rx: 12 }),
    svg("path", { class: "lines", d: lines.join("") }),
    blob(walls, "wall"),
    ...cups.map(({ cells }) => blob(cells, "cup")),
    ...spouts.flatMap(({ cell, water }) => [blob([cell], "spout"), mark(water, "drop", DROP)]),
  ];
}

/** The stream tick by tick, then what it fed and what it struck. @param {MoveEvent} event @param {boolean} flows */
function water({ path = [], fed = [], dry = [], spills = [] }, flows) {
  const wet = path.flat();
  const ticks = path.map((cells, tick) => {
    const earlier = path.slice(0, tick).flat();
    const strokes = cells.map((cell) => {
      const source = earlier.findLast(([x, y]) => Math.abs(x - cell[0]) + Math.abs(y - cell[1]) === 1);
      // Where streams cross, the record lists the shared cell only once.
      const ahead =
        source && wet.find(([x, y]) => x === 2 * cell[0] - source[0] && y === 2 * cell[1] - source[1]);
      return `M${centre(source ?? cell)}L${centre(ahead ?? cell)}`;
    });
    return svg("path", { class: "water", d: strokes.join("") });
  });
  const verdict = svg(
    "g",
    {},
    fed.map((cell) => blob([cell], "fed")),
    dry.map((cell) => mark(cell, "fault", "m-7 0a7 7 0 1 0 14 0 7 7 0 1 0-14 0")),
    spills.map((cell) => mark(cell, "fault", "m-6-6 12 12m0-12-12 12")),
  );
  const layers = [...ticks, verdict];
  if (flows)
    layers.forEach(
      (layer, tick) => void tween(layer, { opacity: [0, 1] }, TICK_MS, { delay: tick * TICK_MS }),
    );
  return layers;
}

/** A ring on the pixel that a move clicks, or on the letter of the piece that it selects.
 * @param {Sp80State} state @param {string} move @param {string} kind */
function selectionRing({ scale, margin, pieces }, move, kind) {
  const [word, ...target] = move.split(" ");
  const named = word === "select" && pieces.find((_, index) => pieceLetter(index) === target[0]);
  const [cx, cy] = named
    ? letterPlace(named)
    : target.map((at) => ((Number(at) + 0.5 - margin) / scale) * CELL);
  return (named || word === "click") && svg("circle", { class: kind, cx, cy, r: 17 });
}

/** @param {Piece} piece */
function letterPlace({ cells, spout }) {
  return centre(cells.find((cell) => String(cell) !== String(spout)) ?? cells[0]).split(" ");
}

/** @param {Piece} piece @param {number} index */
function pieceShapes(piece, index) {
  const { cells, kind, spout } = piece;
  const [x, y] = letterPlace(piece);
  return [
    blob(cells, "edge"),
    blob(cells, kind),
    spout && blob([spout], "spout"),
    spout && mark(spout, "drop", DROP),
    svg("text", { x, y }, pieceLetter(index)),
  ];
}

/** @param {Piece[]} pieces @param {Piece[]} others */
function cellsOnlyIn(pieces, others) {
  return pieces.flatMap(({ cells }, index) =>
    cells.filter((cell) => !others[index]?.cells.some((other) => String(other) === String(cell))),
  );
}

/** @param {Act} [act] @returns {Board<Sp80State>} */
function sp80Board(act) {
  const [ground, pieces, marks] = [svg("g"), svg("g"), svg("g", { class: "effects" })];
  const field = svg("svg", { role: act ? "group" : "img" }, ground, pieces, marks);
  const budget = h("i");
  const bar = h("div", { class: "budget" }, budget);
  const element = h(
    "div",
    { class: "board square sp80" },
    h("div", { class: "field" }, bar, field),
    act && pad(act, "launch"),
  );
  /** @type {Sp80State} */
  let shown;
  /** @type {SVGElement[]} */
  let groups = [];

  /** @param {number} index */
  const choose = (index) =>
    act?.(() => {
      // Selecting the selected piece would only cost an action.
      const { click, selected } = shown.pieces[index];
      return click && !selected ? { type: "click", ...click } : undefined;
    });

  return {
    element,
    show(state, { before, event, animate, outline } = {}) {
      shown = state;
      const side = state.size * CELL + 8;
      field.setAttribute("viewBox", `-4 -4 ${side} ${side}`);
      field.ariaLabel = act ? "Board" : state.text;
      budget.style.width = `${(100 * state.actions_left) / state.action_budget}%`;
      bar.classList.toggle("low", state.actions_left < state.action_budget / 4);
      fill(ground, scenery(state), event?.path && water(event, !!animate));
      if (groups.length !== state.pieces.length) {
        groups = state.pieces.map((_, index) => svg("g", act && pressable(() => choose(index), ["Enter"])));
        // A click hits the earliest piece, so that one lies on top.
        fill(pieces, groups.toReversed());
      }
      for (const [index, piece] of state.pieces.entries()) {
        const group = fill(groups[index], pieceShapes(piece, index));
        group.setAttribute("class", piece.selected ? "piece selected" : "piece");
        const [column, row] = piece.cells[0].map((at) => at + 1);
        if (act)
          group.ariaLabel = `Piece ${pieceLetter(index)}, a ${piece.kind} in row ${row}, column ${column}`;
        if (act) group.ariaPressed = String(piece.selected);
        const was = animate ? before?.pieces[index]?.cells[0] : undefined;
        const offset = was?.map((at, axis) => `${(at - piece.cells[0][axis]) * CELL}px`).join(" ");
        if (offset) tween(group, { translate: [offset, "0 0"] }, NUDGE_MS);
      }
      const old = outline && before ? before.pieces : state.pieces;
      const changed = [...cellsOnlyIn(old, state.pieces), ...cellsOnlyIn(state.pieces, old)];
      const outlines = changed.map((cell) => mark(cell, "changed", "m-11-11h22v22h-22z"));
      fill(marks, outlines, outline && event && selectionRing(state, event.move, "clicked"));
      suggestOnPad(element, "");
      return animate ? (event?.path ? (event.path.length + 3) * TICK_MS : NUDGE_MS) : 0;
    },
    suggest(move) {
      suggestOnPad(element, move);
      marks.append(selectionRing(shown, move, "arrow") || "");
    },
    press(key) {
      const move = key === " " ? "launch" : DIRECTION_KEYS[key];
      const numbered = /^[1-9]$/.test(key) && shown.pieces[Number(key) - 1];
      if (move) act?.(() => move);
      else if (numbered) choose(Number(key) - 1);
      return !!(move || numbered);
    },
  };
}

/** @type {View<Sp80State>} */
export const sp80 = {
  board: sp80Board,
  facts: (state) => [
    ["Actions", `${state.actions_left}/${state.action_budget}`],
    ["Par", state.solver_moves ?? "–"],
    ["Launches", state.launches_left],
  ],
  tools: ["retry"],
  help: [
    "Place the pieces, then launch. The water must feed every cup and strike no wall.",
    "A bar splits a stream, and a corner turns it.",
    "Every slide, selection and launch costs an action. The one that brings Actions to 0 loses, even if it is a launch.",
    "You have 4 launches. A failed one leaves the pieces where they are, but selects the one nearest the top left, or the bottom right if the water flows up.",
    "Click a piece or press its digit (`1` is A). The arrows slide it, and `Space` launches.",
  ],
};
