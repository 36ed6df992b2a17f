/** The page on which a person plays. */

/** @import { Game, Hint, MoveAnswer, SessionAnswer, Setup, State } from "../lib/types.js" */

import { absolute, ask, follow, url } from "../lib/api.js";
import { fill, h, tween } from "../lib/dom.js";
import { chime, confetti, soundToggle } from "../lib/effects.js";
import { icon } from "../lib/icons.js";
import { inline, prose } from "../lib/prose.js";
import { button, card, copyable, factList, notify, onKeys } from "../lib/widgets.js";
import { counted, levelName, moveText, sentence } from "../lib/words.js";
import { viewOf } from "../views/index.js";
import { dealingSign } from "./dealing.js";
import { openPicker } from "./picker.js";
import { Player, resume, resumeRung } from "./player.js";
import { progressOf, saveProgress } from "./progress.js";
import { anyBoardOf, boardIn, playLink } from "./rung-links.js";

/** @type {Record<string, string>} */
const TOOL_NAMES = { undo: "Undo", retry: "Restart", extra_bolt: "Extra bolt" };

/** @param {string} id @param {URLSearchParams} query @param {(sign: Node) => void} showMeanwhile
 * @returns {Promise<[string, Node[]]>} */
export async function playPage(id, query, showMeanwhile) {
  /** @type {Game & {rules: string}} */
  const game = await ask(url`${id}`);
  /** A game that was opened by its id is someone else's too. @type {string | undefined} */
  const shared = history.state?.session;
  const board = shared ? undefined : boardIn(query);
  if (board) showMeanwhile(dealingSign(board));
  const current = await (board ? resumeRung(id, board) : resume(id, shared ?? progressOf(id).session));
  const table = new Table(game, current, shared);
  onKeys((key) => table.press(key.length === 1 ? key.toLowerCase() : key));
  return [game.name, [table.element]];
}

class Table {
  picker = h("button", { type: "button", class: "picker", "aria-haspopup": "dialog" });
  facts = h("div");
  message = h("div", { class: "message", role: "status" });
  aside = h("div", { class: "aside" });
  links = h("div", { class: "links" });
  veil = h("div", { class: "veil" });
  /** The timer that holds an ending back until the last move has been seen. */
  ending = 0;
  /** @type {(() => void) | undefined} */
  stopFollowing;
  /** What had the focus before a deal. @type {HTMLElement | undefined} */
  focused;

  /** @param {Game & {rules: string}} game @param {SessionAnswer} current @param {string} [shared] */
  constructor(game, current, shared) {
    this.view = viewOf(game.id);
    this.shared = shared;
    const player = new Player(current, (answer) => this.show(answer));
    this.player = player;
    player.onDealing = (setup) => this.showDealing(setup);
    this.board = this.view.board((choose) =>
      player.act(() => (this.state.status === "playing" ? choose() : undefined)),
    );
    this.picker.onclick = () => openPicker(game, this.state, this.view, (setup) => player.start(setup));
    this.tools = this.view.tools.map((move) =>
      button(TOOL_NAMES[move], () => this.send(move), { icon: move }),
    );
    this.hintButton = button("Hint", () => this.hint(), { icon: "hint" });
    this.another = button("New board", () => this.dealAnother(), { icon: "shuffle" });
    this.stage = h(
      "div",
      { class: "stage", "data-game": game.id },
      h("header", {}, this.picker, this.facts),
      this.board.element,
      this.message,
      h("div", { class: "tools toolbar" }, this.tools, this.hintButton, this.another, soundToggle()),
      this.veil,
    );
    const help = card(
      "How to play",
      h(
        "ul",
        { class: "help" },
        this.view.help.map((line) => h("li", {}, inline(line))),
      ),
      h("details", {}, h("summary", {}, "The rules that agents read"), prose(game.rules)),
    );
    const share = card("Share", this.links);
    const title = h("header", { class: "title" }, h("h1", {}, game.name), h("p", {}, game.summary));
    this.element = h(
      "div",
      { class: "game" },
      title,
      this.stage,
      h("div", { class: "side" }, this.aside, help, share),
    );
    this.show({ ok: true, state: current.state });
    if (current.session === shared) this.follow();
  }

  get state() {
    return this.player.current.state;
  }

  /** @param {string | string[]} move */
  send(move) {
    this.player.act(() => move);
  }

  dealAnother() {
    if (this.state.rung) this.player.start(anyBoardOf(this.state.rung));
  }

  get isDealing() {
    return this.veil.hasChildNodes();
  }

  /** A tap during the wait would land on a board that the player has not seen. @param {Setup} [setup] */
  showDealing(setup) {
    if (setup && document.activeElement instanceof HTMLElement) this.focused = document.activeElement;
    fill(this.veil, setup && dealingSign(setup));
    for (const part of this.stage.children) part.toggleAttribute("inert", !!setup && part !== this.veil);
    if (!setup) this.focused?.focus({ preventScroll: true });
  }

  follow() {
    const { player } = this;
    const { session, replay } = player.current;
    this.stopFollowing = follow(replay, {
      state: (state) =>
        player.enqueue(() => {
          notify();
          if (player.current.session === session && state.turn > this.state.turn)
            player.adopt({ ok: true, state });
        }),
      lost: () => notify("The connection is lost. Trying again…"),
      end: () =>
        notify(
          "This game has expired.",
          button("Start again", () => location.reload()),
        ),
    });
  }

  /** @param {MoveAnswer} answer */
  show({ ok, error = "", event, state }) {
    const {
      view,
      state: before,
      player: { current },
    } = this;
    if (this.shared && current.session !== this.shared) {
      this.shared = undefined;
      this.stopFollowing?.();
      history.replaceState(null, "");
    }
    if (!this.shared) saveProgress(current.session, state);
    const address = absolute(playLink(state));
    if (!this.shared && address !== location.href) history.replaceState(null, "", address);
    const isNews = state.turn > before.turn;
    const animate = isNews && event?.move !== "retry" && levelName(state) === levelName(before);
    const duration = this.board.show(state, { before, event, animate });

    const best = state.mode && progressOf(state.game).records[state.mode]?.best;
    fill(this.picker, h("b", {}, levelName(state), icon("down")), h("small", {}, view.label?.(state)));
    fill(this.facts, factList(best ? [...view.facts(state), ["Best", best]] : view.facts(state)));
    fill(this.aside, view.aside?.(state, before));
    fill(this.links, this.linksFor(state));
    this.showTools(state);

    clearTimeout(this.ending);
    fill(
      this.message,
      h("p", { class: ok ? "" : "refusal" }, ok ? (event?.message ?? view.help[0]) : sentence(error)),
    );
    if (!ok) tween(this.board.element, { translate: ["0", "-6px", "6px", "-3px", "0"] }, 240);
    if (!ok || isNews) chime(ok ? "move" : "refusal");
    if (state.status === "playing") return;
    this.ending = window.setTimeout(() => {
      fill(this.message, this.outcome(state, event));
      if (isNews) chime(state.status === "won" ? "win" : "loss");
      if (isNews && state.status === "won") confetti(this.stage);
    }, duration);
  }

  /** @param {State} state */
  showTools({ legal_moves, undos_left, status, rung }) {
    const legal = legal_moves?.map(moveText);
    for (const [index, move] of this.view.tools.entries()) {
      const tool = this.tools[index];
      tool.disabled = move !== "retry" && !!legal && !legal.includes(move);
      if (move === "undo" && undos_left !== undefined) tool.dataset.count = String(undos_left);
    }
    this.hintButton.disabled = status === "won" || status === "lost";
    this.another.hidden = !rung;
  }

  /** @param {State} state */
  linksFor(state) {
    const { game, level, rung, task } = state;
    const watch = [
      h("p", {}, "Anyone with this link can watch, but not play."),
      copyable(absolute(url`watch/${this.player.current.replay}`), "the link"),
    ];
    if (level) {
      return [
        ...watch,
        h("a", { href: url`solver?game=${game}&level=${level}` }, "Watch this level’s shortest win"),
      ];
    }
    if (!rung || task) return watch;
    const sameBoard = copyable(absolute(playLink(state)), "the link to this board");
    return [h("p", {}, "Anyone with this link gets the same board to play."), sameBoard, ...watch];
  }

  /** @param {State} state @param {MoveAnswer["event"]} event */
  outcome(state, event) {
    const { status, moves, solver_moves: par, mode, score } = state;
    const legal = state.legal_moves?.map(moveText) ?? [];
    const reward = event?.reward ? ` +${event.reward.coins} coins and a new part.` : "";
    const [title, detail] =
      status === "won"
        ? [
            moves === par ? "Perfect!" : "Solved!",
            `${counted(moves, "move")}${par ? `, par ${par}` : ""}.${reward}`,
          ]
        : status === "stuck"
          ? ["Stuck", `Nothing can move.${legal.includes("extra_bolt") ? " An extra bolt could help." : ""}`]
          : ["Game over", mode ? `You scored ${score}.` : event?.message];
    const [move, label] = legal.includes("next")
      ? ["next", state.rung ? "Next rung" : "Next level"]
      : status === "stuck" && legal.includes("undo")
        ? ["undo", "Take it back"]
        : ["retry", "Play again"];
    const review = h("a", { class: "button", href: url`watch/${this.player.current.replay}` }, "Review");
    const onward = button(label, () => this.send(move), { icon: move, kind: "primary" });
    const words = h("div", {}, h("strong", {}, title), h("p", {}, detail));
    return h("div", { class: `outcome ${status}` }, words, h("div", { class: "tools" }, review, onward));
  }

  hint() {
    if (this.hintButton.disabled) return;
    this.player.hint((/** @type {Hint} */ { move, go_back, message }) => {
      clearTimeout(this.ending);
      this.board.show(this.state);
      if (move) this.board.suggest?.(moveText(move));
      const canUndo =
        go_back && this.view.tools.includes("undo") && go_back <= (this.state.undos_left ?? go_back);
      const goBack = () => this.send(Array.from({ length: go_back ?? 0 }, () => "undo"));
      const way =
        canUndo && button(`Go back ${counted(go_back, "move")}`, goBack, { icon: "undo", kind: "primary" });
      fill(this.message, h("p", {}, message), way || undefined);
    });
  }

  /** @param {string} key */
  press(key) {
    if (this.isDealing) return false;
    const move = { u: "undo", z: "undo", r: "retry", n: "next" }[key];
    if (move) this.send(move);
    else if (key === "h") this.hint();
    else return this.board.press?.(key);
    return true;
  }
}
