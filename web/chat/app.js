/** The MCP App: shows the board of a tool's result inside the chat, and talks to its host by JSON-RPC. */

/** @import { SessionAnswer } from "../lib/types.js" */

import { fill, h } from "../lib/dom.js";
import { button, factList } from "../lib/widgets.js";
import { levelName, statusName } from "../lib/words.js";
import { viewOf } from "../views/index.js";

/** @typedef {{isError?: boolean, content?: {text?: string}[], structuredContent?: SessionAnswer & {watch?: string}}} Result */

const PROTOCOL = "2026-01-26";
const main = h("main", { class: "chat" }, h("p", { class: "caption" }, "Dealing…"));
/** @type {Map<number, (answer: {result?: object, error?: {message: string}}) => void>} */
const waiting = new Map();
/** @type {{openLinks?: object, serverTools?: object}} */
let abilities = {};
/** @type {string | undefined} */
let watchLink;

/** @param {object} message */
function post(message) {
  parent.postMessage({ jsonrpc: "2.0", ...message }, "*");
}

let requests = 0;

/** @template T @param {string} method @param {object} params @returns {Promise<T>} */
function request(method, params) {
  const id = ++requests;
  post({ id, method, params });
  return new Promise((resolve, reject) => {
    waiting.set(id, ({ result, error }) => (error ? reject(error) : resolve(/** @type {T} */ (result))));
  });
}

/** @param {{message?: string}} error */
function complain({ message = "There is no board to show." }) {
  fill(main, h("p", { class: "caption", role: "alert" }, message));
}

/** @param {Result} result */
function present({ structuredContent: current, content }) {
  if (!current?.state) return complain({ message: content?.[0]?.text });
  const { state, session } = current;
  const view = viewOf(state.game);
  const board = view.board();
  board.show(state);
  watchLink = current.watch ?? watchLink;
  const notice = h("p", { class: "caption", role: "alert" });
  /** The host may deny either request, and the board should stay. @param {{message?: string}} error */
  const denied = ({ message = "The host did not allow that." }) => fill(notice, message);
  const refresh = () =>
    request("tools/call", { name: "get_state", arguments: { session } }).then(present, denied);
  const watch = () => request("ui/open-link", { url: watchLink }).catch(denied);
  const standing = statusName(state);
  const title = h("h1", {}, levelName(state), standing !== "playing" && ` · ${standing}`);
  const tools = [
    abilities.serverTools && button("Refresh", refresh, { icon: "retry" }),
    abilities.openLinks && watchLink && button("Watch live", watch, { icon: "play" }),
  ];
  const head = h("header", {}, title, factList(view.facts(state)));
  fill(
    main,
    h(
      "div",
      { class: "stage", "data-game": state.game },
      head,
      board.element,
      h("div", { class: "tools" }, tools),
      notice,
    ),
  );
}

/** @param {{theme?: string}} [context] */
function adopt({ theme } = {}) {
  if (theme) document.documentElement.style.colorScheme = theme;
}

addEventListener("message", ({ source, data }) => {
  if (source !== parent || data?.jsonrpc !== "2.0") return;
  const { id, method, params } = data;
  if (!method) {
    waiting.get(id)?.(data);
    waiting.delete(id);
  } else if (method === "ui/notifications/tool-result") present(params);
  else if (method === "ui/notifications/tool-cancelled") complain({ message: "The call was cancelled." });
  else if (method === "ui/notifications/host-context-changed") adopt(params);
  else if (method === "ping" || method === "ui/resource-teardown") post({ id, result: {} });
  else if (id !== undefined) post({ id, error: { code: -32601, message: "Method not found" } });
});

document.body.append(main);
const appInfo = { name: "Parlor", version: "1" };
request("ui/initialize", { protocolVersion: PROTOCOL, appInfo, appCapabilities: {} }).then((host) => {
  abilities = host.hostCapabilities ?? {};
  adopt(host.hostContext);
  post({ method: "ui/notifications/initialized" });
  new ResizeObserver(() => {
    post({ method: "ui/notifications/size-changed", params: { height: main.offsetHeight } });
  }).observe(main);
}, complain);
