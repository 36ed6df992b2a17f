/** The page behind a share link: follows a game while it lasts, and replays it afterwards. */

/** @import { Replay, State } from "../lib/types.js" */

import { absolute, follow, isFailure, listGames, loadReplay, url } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { inline } from "../lib/prose.js";
import { card, copyable, messageOf, notify, onKeys } from "../lib/widgets.js";
import { counted, dateOf, levelName, statusName } from "../lib/words.js";
import { playLink } from "./rung-links.js";
import { Viewer } from "./viewer.js";

/** How long the end of an attempt stays on show before the next one. */
const LINGER_MS = 1500;
const RETRY_MS = 2000;
/** Between two requests, so that a fast player does not make its watchers flood the server. */
const REST_MS = 300;

/** @param {string} id @param {string | null} attempt @returns {Promise<[string, Node[]]>} */
export async function watchPage(id, attempt) {
  const [games, replay] = await Promise.all([listGames(), loadReplay(id, Number(attempt) || undefined)]);
  const name = games.find((game) => game.id === replay.game)?.name ?? replay.game;
  const { viewer, badge, attempts } = new Broadcast(replay);
  onKeys((key) => viewer.press(key));
  const about = h("p", {}, badge, `${name} · ${dateOf(replay.created)}`);
  const title = h("header", { class: "title" }, h("h1", {}, replay.agent), about);
  const { rung } = replay.start;
  const share = card(
    "Share",
    h("p", {}, inline("Anyone with this link can watch, but not play. `←` `→` step, and `Space` plays.")),
    copyable(absolute(url`watch/${id}`), "the link"),
    h("a", { href: playLink({ game: replay.game, rung }) }, `Play ${rung ? `rung ${rung}` : name} yourself`),
  );
  const side = h("div", { class: "side" }, attempts, viewer.side, share);
  return [`${replay.agent} plays ${name}`, [h("div", { class: "game" }, title, viewer.stage, side)]];
}

/** Keeps a viewer supplied. The stream only says that something happened: it skips states and has no moves. */
class Broadcast {
  badge = h("span");
  select = h("select");
  attempts = h("div", {}, h("label", { class: "card" }, "Attempt", this.select));
  /** One request at a time, and one more if news came meanwhile. */
  queue = Promise.resolve();
  isQueued = false;

  /** @param {Replay} replay */
  constructor(replay) {
    this.viewer = new Viewer(replay);
    this.viewer.seek(replay.steps.length);
    this.viewer.onEnd = () => setTimeout(() => this.moveOn(), LINGER_MS);
    /** The attempt that was under way when the news came. Someone who looks at an older one is left in peace. */
    this.followed = replay.attempts.length;
    this.select.onchange = () => {
      this.followed = this.select.length;
      this.open(this.select.selectedIndex + 1);
    };
    this.showAttempts();
    this.showBadge();
    if (!replay.live) return;
    follow(replay.replay, {
      state: (state) => this.hear(state),
      lost: () => notify("The connection is lost. Trying again…"),
      end: () => {
        this.refresh();
        notify("This game has expired. Its replay stays here.");
      },
    });
  }

  showBadge() {
    const { live, state } = this.viewer.replay;
    const isLive = live && state.status === "playing";
    fill(this.badge, isLive ? "Live" : "Replay").className = isLive ? "badge live" : "badge";
  }

  showAttempts() {
    const { attempts, attempt, state } = this.viewer.replay;
    const options = attempts.map(({ level, rung, status, moves }, index) => {
      const board = level || rung ? `${levelName({ level, rung })}: ` : "";
      const label = `${index + 1}. ${board}${statusName({ status, mode: state.mode })}, ${counted(moves, "move")}`;
      return h("option", { selected: index + 1 === attempt }, label);
    });
    fill(this.select, options);
    this.attempts.hidden = attempts.length === 1;
  }

  /** @param {State} state */
  hear({ turn, status }) {
    notify();
    const { state } = this.viewer.replay;
    if (turn !== state.turn || status !== state.status) this.refresh();
  }

  /** @param {() => Promise<void>} task @param {() => void} again */
  enqueue(task, again) {
    this.queue = this.queue.then(task).catch((error) => {
      if (isFailure(error, "unknown_replay")) return notify(messageOf(error));
      setTimeout(again, RETRY_MS);
      notify(`${messageOf(error)} Trying again…`);
    });
  }

  refresh() {
    if (this.isQueued) return;
    this.isQueued = true;
    const task = async () => {
      this.isQueued = false;
      const { viewer } = this;
      const { replay, attempt, steps, attempts } = viewer.replay;
      const latest = await loadReplay(replay, attempt, steps);
      if (latest.live) notify();
      const wasAtEnd = viewer.step === viewer.length;
      // The page may have opened on a won level while the next one had no move yet.
      if (wasAtEnd && attempt === attempts.length - 1 && !attempts[attempt].moves) this.followed = attempt;
      viewer.load(
        latest,
        wasAtEnd && !viewer.isPlaying && latest.steps.length === steps.length ? viewer.step : undefined,
      );
      this.showAttempts();
      this.showBadge();
      if (wasAtEnd) viewer.play();
      await new Promise((resolve) => setTimeout(resolve, REST_MS));
    };
    this.enqueue(task, () => this.refresh());
  }

  moveOn() {
    const { replay, step, length, isPlaying } = this.viewer;
    const { attempt, attempts } = replay;
    if (attempt !== this.followed || attempt === attempts.length || step < length || isPlaying) return;
    this.followed = attempt + 1;
    this.open(attempt + 1);
  }

  /** @param {number} attempt */
  open(attempt) {
    const task = async () => {
      this.viewer.load(await loadReplay(this.viewer.replay.replay, attempt), 0);
      this.showAttempts();
      if (attempt === this.followed) this.viewer.play();
    };
    this.enqueue(task, () => this.open(attempt));
  }
}
