/** The front door. */

/** @import { Game, Overview, Leaderboard, MoveEvent, PublicRun, State } from "../lib/types.js" */

import { absolute, ask, listGames, url } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { rungsUpTo } from "../lib/rungs.js";
import { copyable, emptyState, messageOf } from "../lib/widgets.js";
import { counted, levelName, statusName } from "../lib/words.js";
import { viewOf } from "../views/index.js";
import { levelToContinue } from "./progress.js";
import { playLink } from "./rung-links.js";
import { sampleOf } from "./samples.js";
import { promptFor, standings } from "./standings.js";

const REFRESH_MS = 5000;
/** Games that have ended only fill the list up to this many. */
const LIVE_GAMES = 4;
const TOP_ROWS = 5;
const SUITE = "horizon";
const RUNG_GAME = "fix-bolto";
const PITCH = `Parlor gives it sorting puzzles that get harder while it wins and easier when it loses. \
They stand on rungs, and each rung takes a simple search twice the work of the one below. \
The rung at which your agent wins half the time is its horizon: one number, on the same scale for every model.`;

/** @returns {Promise<[string, Node[]]>} */
export async function homePage() {
  const games = await listGames();
  const everyone = h("a", { href: "compare" }, "Full leaderboard", icon("next"));
  const content = [
    hero(games[0]),
    part("Horizons so far", topRows(), everyone),
    part("Try a rung yourself", rungLinks(games.find(({ id }) => id === RUNG_GAME)?.top_rung ?? 0)),
    part("Pick a game", h("div", { class: "games" }, games.map(gameCard))),
    part("Being played now", liveGames(games)),
  ];
  return ["How far ahead can your agent plan?", content];
}

/** @param {string} title @param {Node} body @param {Node} [more] */
function part(title, body, more) {
  return h("section", { class: "part" }, h("header", {}, h("h2", {}, title), more), body);
}

/** @param {Game} first */
function hero(first) {
  const pitch = h(
    "div",
    {},
    h("h1", {}, "How far ahead can ", h("em", {}, "your agent plan?")),
    h("p", {}, PITCH),
    h(
      "div",
      { class: "tools" },
      h("a", { class: "button primary", href: url`play/${first.id}` }, icon("play"), `Play ${first.name}`),
      h("a", { class: "button", href: "compare" }, "Compare agents"),
    ),
  );
  const connect = h(
    "section",
    { class: "connect" },
    h("h2", {}, "Bring your agent"),
    h("p", {}, "Connect it over MCP."),
    copyable(`claude mcp add --transport http parlor ${absolute("mcp")}`, "the MCP command"),
    h("p", {}, "Then tell it:"),
    copyable(promptFor(SUITE), "the prompt"),
    h("p", {}, "Or start a game over HTTP."),
    copyable(`curl -d '{}' ${absolute(url`${first.id}/new`)}`, "the curl command"),
  );
  return h("div", { class: "hero" }, pitch, connect);
}

/** @param {number} top */
function rungLinks(top) {
  const links = rungsUpTo(top).map((rung) => {
    const href = playLink({ game: RUNG_GAME, rung });
    return h("a", { href, "aria-label": `Rung ${rung}`, style: { "--height": rung / top } }, rung);
  });
  return h("div", { class: "rung-links" }, links);
}

/** @param {string} game @param {{state: State, event?: MoveEvent}} [position] */
function picture(game, position) {
  const board = viewOf(game).board();
  if (position) board.show(position.state, { event: position.event });
  return h("div", { class: "picture", "data-game": game, "aria-hidden": "true" }, board.element);
}

/** @param {Game} game */
function gameCard({ id, name, summary }) {
  const level = levelToContinue(id) ?? 1;
  const invitation = level > 1 ? `Continue at level ${level}` : "Play";
  const href = level > 1 ? url`play/${id}?level=${level}` : url`play/${id}`;
  const words = h("div", {}, h("h3", {}, name), h("p", {}, summary), h("span", {}, invitation, icon("next")));
  return h("a", { class: "tile-link", href }, picture(id, sampleOf(id)), words);
}

/** A task's number does not say how far its run came, since tasks are played, and expire, in any order.
 * @param {string} id */
async function runProgress(id) {
  /** @type {PublicRun} */
  const { tasks } = await ask(url`runs/public/${id}`);
  return tasks.filter(({ outcome }) => outcome !== "pending" && outcome !== "expired").length;
}

/** @param {Game[]} games */
function liveGames(games) {
  const list = h("div", { class: "live-games" });
  /** @param {Overview} overview */
  const liveCard = async ({ replay, game, agent, run, state }) => {
    const name = games.find(({ id }) => id === game)?.name;
    const standing = statusName(state);
    const progress =
      run && state.task
        ? `${await runProgress(run)} of ${counted(state.task.of, "task")} played`
        : `${levelName(state)} · ${standing === "playing" ? counted(state.moves, "move") : standing}`;
    const words = h("div", {}, h("h3", {}, agent), h("p", {}, name, h("br"), progress));
    return h("a", { class: "tile-link", href: url`watch/${replay}` }, picture(game, { state }), words);
  };
  let shown = "";
  const refresh = async () => {
    /** @type {Overview[]} */
    const recent = (await ask("replays")).games;
    // The server puts the games in play first. One benchmark run would otherwise fill the list with its tasks.
    const overviews = recent
      .filter((overview) => !overview.run || overview === recent.find(({ run }) => run === overview.run))
      .filter(({ state }, index) => state.status === "playing" || index < LIVE_GAMES);
    const latest = JSON.stringify(overviews);
    if (latest === shown) return;
    const cards = await Promise.all(overviews.map(liveCard));
    shown = latest;
    const quiet = emptyState(
      "The tables are quiet",
      "Start a game or connect an agent, and it shows up here.",
    );
    const focused = list.querySelector(":focus")?.getAttribute("href");
    fill(list, cards.length ? cards : quiet);
    cards.find((card) => card.getAttribute("href") === focused)?.focus({ preventScroll: true });
  };
  /** @param {unknown} error */
  const complain = (error) => {
    shown = "";
    fill(list, emptyState(messageOf(error), "This list comes back by itself."));
  };
  refresh().catch(complain);
  setInterval(() => document.hidden || refresh().catch(complain), REFRESH_MS);
  return list;
}

function topRows() {
  const place = h("div");
  /** @param {Leaderboard} leaderboard */
  const show = ({ rows, baselines }) =>
    fill(
      place,
      standings({ rows: rows.filter(({ rank }) => rank <= TOP_ROWS), baselines }, SUITE, { isBrief: true }),
    );
  ask(url`leaderboard?suite=${SUITE}`).then(show, (error) => fill(place, emptyState(messageOf(error))));
  return place;
}
