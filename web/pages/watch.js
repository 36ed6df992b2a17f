/** The page behind a share link: follows a game while it lasts, and replays it afterwards. */

import { Failure, isFailure, listGames, loadReplay, url } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { endingOf } from "../lib/endings.js";
import { button, onKeys } from "../lib/widgets.js";
import { counted, dateOf, levelName, statusWord } from "../lib/words.js";
import { Broadcast } from "./broadcast.js";
import { endingCard, endingOfReplay } from "./replay-ending.js";
import { attemptLink, shareCard } from "./replay-share.js";
import { runCard } from "./run-card.js";

/** @param {string} id @param {string | null} attempt @returns {Promise<[string, Node[]]>} */
export async function watchPage(id, attempt) {
  const query = new URLSearchParams(location.search);
  const [games, replay] = await Promise.all([listGames(), loadAttempt(id, attempt)]);
  const name = games.find((game) => game.id === replay.game)?.name ?? replay.game;
  const broadcast = new Broadcast(replay, Boolean(Number(attempt)));
  const { viewer } = broadcast;
  viewer.seek(Number.parseInt(query.get("move") ?? "", 10) || (query.has("move") ? 0 : viewer.length));
  onKeys((key) => viewer.press(key));

  const [badge, ending] = [h("span"), h("div", { class: "aside" })];
  const [attempts, share] = [attemptsCard(broadcast), shareCard(viewer, name)];
  const run = replay.run ? runCard(viewer, replay.run, query.has("follow")) : undefined;
  broadcast.onLoad = () => {
    const ended = endingOfReplay(viewer.replay);
    fill(badge, ended?.title ?? "Live").className = `badge ${ended?.kind ?? "live"}`;
    fill(ending, ended && endingCard(ended, viewer));
    // Whoever copies the address of a loss means that loss, and not the next attempt.
    if (!run) setAddress(ended || broadcast.isPinned ? attemptLink(viewer.replay) : location.pathname);
    attempts.update();
    share.update();
    run?.update();
  };
  broadcast.onLoad();
  viewer.onStep = share.update;

  const seed = replay.arc_game === "sp80x" && replay.state.seed ? `, seed ${replay.state.seed}` : "";
  const about = h("p", {}, badge, `${replay.arc_game ?? name}${seed} · ${dateOf(replay.created)}`);
  const title = h("header", { class: "title" }, h("h1", {}, replay.agent), about);
  const cards = [ending, attempts.element, viewer.side, run?.element, share.element];
  const page = h("div", { class: "game watch" }, title, viewer.stage, h("div", { class: "side" }, cards));
  return [`${replay.agent} plays ${name}`, [page]];
}

/** @param {string} id @param {string | null} attempt */
function loadAttempt(id, attempt) {
  return loadReplay(id, Number(attempt) || undefined).catch((error) => {
    if (!isFailure(error, "bad_request")) throw error;
    const wayOn = { label: "Watch the latest attempt", href: url`watch/${id}` };
    throw new Failure(`This game has no attempt ${attempt}.`, "bad_link", wayOn);
  });
}

/** It stays as it is while the attempt does, with the move that it may name. @param {string} link */
function setAddress(link) {
  /** @param {string} address */
  const attemptOf = (address) => new URL(address, location.href).searchParams.get("attempt");
  if (attemptOf(link) !== attemptOf(location.href)) history.replaceState(null, "", link);
}

/** @param {Broadcast} broadcast */
function attemptsCard(broadcast) {
  const select = h("select", { onchange: () => broadcast.choose(select.selectedIndex + 1) });
  const latest = button("Go to the latest attempt", () => broadcast.choose(select.length), { icon: "next" });
  const element = h("div", { class: "card" }, h("label", {}, "Attempt", select), latest);
  const update = () => {
    const { attempts, attempt, state, live } = broadcast.viewer.replay;
    const options = attempts.map(({ level, rung, status, moves }, index) => {
      const board = level || rung ? `${levelName({ level, rung })}: ` : "";
      const left = index + 1 < attempts.length ? "restarted" : (endingOf(state) ?? (!live && "unfinished"));
      const outcome = (status === "playing" && left) || statusWord(status, state.mode);
      const label = `${index + 1}. ${board}${outcome}, ${counted(moves, "move")}`;
      return h("option", { selected: index + 1 === attempt }, label);
    });
    fill(select, options);
    element.hidden = attempts.length === 1;
    latest.hidden = attempt === attempts.length;
  };
  return { element, update };
}
