/** A game's board with its controls. */

/** @import { Game, Hint, Setup } from "../lib/types.js" */
/** @import { Sitting } from "./journal.js" */
/** @import { News } from "./player.js" */

import { eventWords, hintWords, refusalWords } from "../lib/answer-words.js";
import { absolute } from "../lib/api.js";
import { fill, h, tween } from "../lib/dom.js";
import { chime, confetti, soundToggle } from "../lib/effects.js";
import { endingOf } from "../lib/endings.js";
import { icon } from "../lib/icons.js";
import { button, factList } from "../lib/widgets.js";
import { counted, levelName, moveText } from "../lib/words.js";
import { isSavedBoard, levelToContinue, progressOf, setupOf, trackOf } from "../pages/progress.js";
import { anyBoardOf, playLink } from "../pages/rung-links.js";
import { viewOf } from "../views/index.js";
import { allows, endingCard } from "./ending.js";
import { openPicker } from "./picker.js";
import { Player } from "./player.js";
import { BOLT_PRICE, isShortOfCoins } from "./purse.js";
import { replayLink, shareLinks } from "./share.js";
import { agreesToLose, stakeOf } from "./stakes.js";

/** @type {Record<string, [name: string, price?: string]>} */
const TOOLS = { undo: ["Undo"], retry: ["Restart"], extra_bolt: ["Extra bolt", `${BOLT_PRICE} coins`] };

export class Table {
  picker = h("button", { type: "button", class: "picker", "aria-haspopup": "dialog" });
  facts = h("div");
  message = h("div", { class: "message", role: "status" });
  aside = h("div", { class: "aside" });
  links = h("div", { class: "links" });
  veil = h("div", { class: "veil" });
  /** The timer that holds an ending back until the last move has been seen. */
  ending = 0;
  /** What had the focus before a wait. @type {HTMLOrSVGElement | null} */
  focused = null;

  /** @param {Game} game @param {Sitting} sitting @param {boolean} isShared */
  constructor(game, sitting, isShared) {
    this.view = viewOf(game.id);
    this.topRung = game.top_rung ?? 0;
    this.player = new Player(sitting, {
      news: (news) => this.show(news),
      wait: (sign) => this.showWait(sign),
      busy: (isBusy) => this.stage.setAttribute("aria-busy", String(isBusy)),
    });
    this.board = this.view.board((choose) =>
      this.player.act(() => (endingOf(this.state) ? undefined : choose())),
    );
    this.picker.onclick = () => openPicker(game, this.state, this.view, (setup) => this.choose(setup));
    this.tools = this.view.tools.map((move) => this.toolButton(move));
    this.hintButton = button("Hint", () => this.hint(), { icon: "hint" });
    this.another = button("New board", () => this.dealAnother(), { icon: "shuffle" });
    /** @type {HTMLElement} */
    this.stage = h(
      "div",
      { class: "stage", "data-game": game.id },
      h("header", {}, this.picker, this.facts),
      h("div", { class: "room" }, this.board.element),
      this.message,
      h("div", { class: "tools toolbar" }, this.tools, this.hintButton, this.another, soundToggle()),
      this.veil,
    );
    if (isShared) this.player.followSharedGame();
    this.player.adopt(sitting);
  }

  get state() {
    return this.player.state;
  }

  /** @param {string} move */
  toolButton(move) {
    const [name, price] = TOOLS[move];
    const tool = button(name, () => this.use(move), { icon: move });
    if (price) tool.append(h("small", {}, price));
    tool.dataset.tool = move;
    return tool;
  }

  /** Like `send`, but asks before a restart loses anything. @param {string} move */
  async use(move) {
    if (move !== "retry" || (await agreesToLose(stakeOf(this.state), "Start again"))) {
      this.send(move);
    }
  }

  /** @param {string | string[]} move */
  send(move) {
    const { state, player, nextBoard } = this;
    const isShort = isShortOfCoins(player.current.state);
    // In the same session, a game for points would begin with the same tiles.
    if (move === "retry" && (state.mode || isShort)) player.deal(setupOf(state));
    else if (move === "next" && nextBoard && (isShort || state.status !== "won")) {
      player.start(nextBoard, "Change the board");
    } else player.act(() => move);
  }

  /** The board after this one, which is open once this one has ever been won. @returns {Setup | undefined} */
  get nextBoard() {
    const { game, level, rung, seed } = this.state;
    const number = rung ?? level;
    if (!number || this.player.isShared || !progressOf(game, trackOf(this.state)).records[number])
      return undefined;
    if (rung) return rung < this.topRung ? { rung: rung + 1, seed } : undefined;
    return { level: number + 1, seed };
  }

  /** Before the first move: the way past a board that is won already, or from a rung back to the levels. */
  wayOnward() {
    const { game, rung, moves } = this.state;
    if (moves) return false;
    if (this.nextBoard) return button(rung ? "Next rung" : "Next level", () => this.send("next"));
    const level = rung && levelToContinue(game);
    return !!level && button(`Continue at level ${level}`, () => this.choose({ level }));
  }

  /** Stays in the saved session wherever it can, so that its watchers can follow. @param {Setup} setup */
  choose(setup) {
    const { state, player } = this;
    const isOwn = !player.isShared && trackOf(state) === trackOf(setup);
    const ending = isOwn && endingOf(state);
    if (isSavedBoard(state.game, setup)) {
      if (ending) this.use("retry");
      else if (!isOwn) player.resume(setup);
    } else if (ending === "won" && state.level && setup.level === state.level + 1) this.send("next");
    else player.start(setup, setup.mode ? "Change the mode" : "Change the board");
  }

  dealAnother() {
    if (this.state.rung) this.player.start(anyBoardOf(this.state.rung), "Change the board");
  }

  /** @param {Node} [sign] */
  showWait(sign) {
    if (sign) this.focused = /** @type {HTMLElement | null} */ (this.stage.querySelector(":focus"));
    fill(this.veil, sign);
    for (const part of this.stage.children) part.toggleAttribute("inert", !!sign && part !== this.veil);
    if (!sign) this.focused?.focus({ preventScroll: true });
  }

  /** @param {News} news */
  show({ before, event, refused, remark }) {
    const { view, state, player } = this;
    if (!player.isShared) {
      const address = absolute(playLink(state));
      if (history.state || address !== location.href) history.replaceState(null, "", address);
    }
    const isNews = !!before && state.turn > before.turn;
    const animate = isNews && event?.move !== "retry" && levelName(state) === levelName(before);
    const duration = this.board.show(state, { before, event, animate });

    const best = state.mode && progressOf(state.game).records[state.mode]?.best;
    fill(this.picker, h("b", {}, levelName(state), icon("down")), h("small", {}, view.label?.(state)));
    fill(this.facts, factList(best ? [...view.facts(state), ["Best", best]] : view.facts(state)));
    fill(this.aside, view.aside?.(state, before));
    fill(this.links, shareLinks(player.current));
    this.showTools();

    if (refused) {
      this.say(h("p", { class: "refusal" }, refusalWords(refused, state)));
      tween(this.board.element, { translate: ["0", "-6px", "6px", "-3px", "0"] }, 240);
    } else {
      const onward = this.wayOnward();
      // The goal is too long to stand beside a button.
      const opening = onward ? `${levelName(state)} begins.` : view.help[0];
      this.say(h("p", {}, event ? eventWords(state, event) : (remark ?? opening)), onward);
    }
    if (refused || isNews) chime(refused ? "refusal" : "move");
    if (endingOf(state)) this.ending = window.setTimeout(() => this.showEnding(event, isNews), duration);
  }

  /** @param {(Node | false)[]} parts */
  say(...parts) {
    clearTimeout(this.ending);
    fill(this.message, parts);
  }

  showTools() {
    const { state } = this;
    for (const [index, move] of this.view.tools.entries()) {
      const tool = this.tools[index];
      tool.disabled = move !== "retry" && !allows(state, move);
      if (move === "undo" && state.undos_left !== undefined) tool.dataset.count = String(state.undos_left);
    }
    this.hintButton.disabled = this.isOver;
    this.another.hidden = !state.rung;
  }

  get isOver() {
    return ["won", "lost"].includes(endingOf(this.state) ?? "");
  }

  /** @param {News["event"]} event @param {boolean} isNews */
  showEnding(event, isNews) {
    const { state, player } = this;
    const { element, onward } = endingCard(state, event, replayLink(player.current), (move) =>
      this.send(move),
    );
    this.say(element);
    onward.focus({ preventScroll: true });
    if (isNews) chime(state.status === "won" ? "win" : "loss");
    if (isNews && state.status === "won") confetti(this.stage);
  }

  hint() {
    if (this.isOver) return;
    this.player.hint((hint) => {
      const { state } = this;
      if (this.isOver) return;
      this.board.show(state);
      if (hint.move) this.board.suggest?.(moveText(hint.move));
      const open = { ...hint, aid: hint.aid && allows(state, hint.aid) ? hint.aid : undefined };
      this.say(h("p", {}, hintWords(open, state)), this.wayOut(open));
    });
  }

  /** The cheapest way out of a position that cannot be won. @param {Hint} hint */
  wayOut({ go_back, aid }) {
    /** @param {string} label @param {string} move */
    const offer = (label, move, times = 1) =>
      button(label, () => this.send(times > 1 ? Array(times).fill(move) : move), {
        icon: move,
        kind: "primary",
      });
    if (go_back && this.view.tools.includes("undo") && go_back <= (this.state.undos_left ?? go_back)) {
      return offer(`Go back ${counted(go_back, "move")}`, "undo", go_back);
    }
    return aid ? offer("Buy the bolt", aid) : !!go_back && offer("Play again", "retry");
  }

  /** @param {string} key */
  press(key) {
    const { tools, modes } = this.view;
    if ((key === "u" || key === "z") && tools.includes("undo")) this.send("undo");
    else if (key === "n" && !modes) this.send("next");
    else if (key === "r") this.use("retry");
    else if (key === "h") this.hint();
    else return this.board.press?.(key);
    return true;
  }
}
