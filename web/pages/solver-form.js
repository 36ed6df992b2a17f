/** The solver's form: the rules, the board's size, the editor, and what is still missing. The address holds the
 * board, and so does the browser's memory, since entering one takes a while. */

/** @import { Child } from "../lib/dom.js" */
/** @import { Game } from "../lib/types.js" */

import { absolute } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { recall, remember } from "../lib/memory.js";
import { button, iconButton } from "../lib/widgets.js";
import { counted } from "../lib/words.js";
import { Draft, GOALS, MAX_HEIGHT, MAX_TUBES, SORT_GAMES } from "./solver-draft.js";
import { Editor } from "./solver-editor.js";
import { pasteForm } from "./solver-paste.js";

/** @param {number} least @param {number} most */
const range = (least, most) => Array.from({ length: most - least + 1 }, (_, at) => [least + at, least + at]);

export class SolverForm {
  draft = new Draft(location.hash.slice(1) || recall("solver.board", ""));
  card = h("section", { class: "card editor", "aria-label": "Your board", tabindex: -1 });
  status = h("div", { class: "status", role: "status" });

  /** @param {Game[]} games @param {{edit: () => void, solve: (draft: Draft) => void}} on */
  constructor(games, on) {
    this.on = on;
    this.gameNames = SORT_GAMES.map((id) => [id, games.find((game) => game.id === id)?.name ?? id]);
    const paste = pasteForm(({ stacks, capacity, assumed }) => {
      this.replace({ slots: stacks, count: stacks.length, height: capacity });
      this.status.append(h("p", {}, "Compare this with your game. ", assumed.join(" ")));
      this.card.focus({ preventScroll: true });
      this.card.scrollIntoView();
    });
    this.element = h("div", { class: "side" }, this.card, paste);
    addEventListener("hashchange", () => {
      this.draft = new Draft(location.hash.slice(1));
      this.draw();
      this.edited();
    });
    this.draw();
    this.describe();
  }

  /** The browser's Back button brings the old board back. @param {Partial<Draft>} board */
  replace(board) {
    this.edited();
    Object.assign(this.draft, board);
    history.pushState(null, "", this.address);
    this.draw();
    this.edited();
  }

  get address() {
    return absolute(`solver#${this.draft.link}`);
  }

  edited() {
    remember("solver.board", this.draft.link);
    history.replaceState(null, "", this.address);
    this.describe();
    this.on.edit();
  }

  describe() {
    const { shortfall, fault, colors } = this.draft;
    fill(this.status, h("p", {}, shortfall ?? fault ?? `${counted(colors.length, "colour")}, all placed.`));
  }

  /** @param {string} sentence @param {Child} [wayOn] */
  refuse(sentence, wayOn) {
    fill(this.status, h("p", { class: "refusal" }, sentence), wayOn).scrollIntoView({ block: "nearest" });
  }

  submit() {
    const { draft } = this;
    const solve = () => {
      this.describe();
      this.on.solve(draft);
    };
    const doubt = draft.fault ?? draft.shortfall;
    // Balls can be sorted in any number, but a miscount is likelier.
    const mayGoOn = !draft.fault && draft.game === "ball-sort";
    if (doubt) this.refuse(doubt, mayGoOn && button("My game has these counts", solve));
    else solve();
  }

  async copyLink() {
    // A page served over plain HTTP has no clipboard.
    const copied = navigator.clipboard?.writeText(this.address).then(
      () => true,
      () => false,
    );
    const words = (await copied) ? "The link is copied." : "Copy this page’s address: it holds the board.";
    fill(this.status, h("p", {}, words));
  }

  draw() {
    const { draft } = this;
    const editor = new Editor(draft, () => this.edited());
    /** @param {string} label @param {"game" | "goal" | "count" | "height"} field @param {(string | number)[][]} options */
    const choice = (label, field, options) => {
      const onchange = () => {
        Object.assign(draft, { [field]: options[select.selectedIndex][0] });
        goal.hidden = draft.game !== "ball-sort";
        editor.layOut();
        this.edited();
      };
      const select = h(
        "select",
        { onchange },
        options.map(([value, name]) => h("option", { value, selected: value === draft[field] }, name)),
      );
      return h("label", { "data-field": field }, label, select);
    };
    /** @type {HTMLElement} */
    const goal = choice("Goal", "goal", Object.entries(GOALS));
    goal.hidden = draft.game !== "ball-sort";
    const settings = [
      choice("Rules", "game", this.gameNames),
      choice("Tubes", "count", range(2, MAX_TUBES)),
      choice("Height", "height", range(1, MAX_HEIGHT)),
      goal,
    ];
    const tools = [
      button("Solve", () => this.submit(), { kind: "primary" }),
      button("Clear", () => this.replace({ slots: [] })),
      iconButton("copy", "Copy a link to this board", () => this.copyLink()),
    ];
    fill(
      this.card,
      h("div", { class: "settings" }, settings),
      editor.tubes,
      editor.palette,
      this.status,
      h("div", { class: "tools" }, tools),
    );
  }
}
