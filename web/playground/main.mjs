import { post, subscribe } from "./client.mjs";
import { EXAMPLES } from "./examples.mjs";
import * as view from "./view.mjs";

/** @import { Answer, Operation } from "./client.mjs" */
/** @typedef {{id?: unknown, tubes?: string[][], capacity?: number, tubeCapacity?: number}} Shown */

const part = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));
const query = /** @type {HTMLTextAreaElement} */ (part("query"));
const variables = /** @type {HTMLTextAreaElement} */ (part("variables"));

/** In the tab's own storage, so that another window can send other queries. */
const DRAFT_KEY = "parlor.playground";

let lastGameId = "";
let running = new AbortController();

function saveDraft() {
  const draft = { query: query.value, variables: variables.value, gameId: lastGameId };
  try {
    sessionStorage.setItem(DRAFT_KEY, JSON.stringify(draft));
  } catch {
    // Without storage, the draft lasts until a reload.
  }
}

/** @returns {{query: string, variables: string, gameId: string} | undefined} */
function savedDraft() {
  try {
    return JSON.parse(sessionStorage[DRAFT_KEY]);
  } catch {
    return undefined;
  }
}

/** @param {string} id */
function noteGame(id) {
  lastGameId = id;
  part("play").setAttribute("href", `./?game=${encodeURIComponent(id)}`);
  part("play").textContent = "Open this game";
  saveDraft();
}

/** @param {string} text */
function say(text, isBad = false) {
  part("status").textContent = text;
  part("status").classList.toggle("bad", isBad);
}

/**
 * @param {Answer} answer
 * @param {string} status
 */
function show(answer, status) {
  const results = /** @type {(Shown | null)[]} */ (Object.values(answer.data ?? {}));
  const { id, tubes, capacity, tubeCapacity } = results.at(-1) ?? {};
  // A level's id is a number.
  if (typeof id === "string") noteGame(id);
  part("board").hidden = !Array.isArray(tubes);
  if (Array.isArray(tubes)) {
    const height = capacity ?? tubeCapacity ?? Math.max(...tubes.map((tube) => tube.length));
    part("board").replaceChildren(...view.board(tubes, height));
  }
  part("answer").replaceChildren(view.json(answer));
  say(answer.data ? status : "Refused", !answer.data || "errors" in answer);
}

/**
 * @param {Operation} operation
 * @param {AbortSignal} signal
 */
async function follow(operation, signal) {
  say("Following; move from another window");
  part("stop").hidden = false;
  let updates = 0;
  const reason = await subscribe(operation, signal, (answer) => show(answer, `Update ${++updates}`));
  if (signal.aborted) return;
  part("stop").hidden = true;
  say(reason ? `Ended: ${reason}` : "Ended");
}

function stop() {
  running.abort();
  running = new AbortController();
  part("stop").hidden = true;
  say("");
}

async function run() {
  stop();
  const { signal } = running;
  /** @type {Operation} */
  const operation = { query: query.value };
  try {
    operation.variables = JSON.parse(variables.value.trim() || "{}");
  } catch {
    return say('The variables must be JSON, like {"levelId": 1}', true);
  }
  if (/^\s*subscription\b/m.test(operation.query)) return follow(operation, signal);
  say("Running…");
  const started = performance.now();
  const answer = await post(operation).catch(() => null);
  if (signal.aborted) return;
  if (answer) show(answer, `${Math.round(performance.now() - started)} ms`);
  else say("The server did not answer; check that it runs", true);
}

/** @param {number} chosen */
function choose(chosen) {
  const example = EXAMPLES[chosen];
  const needsGame = "gameId" in example.variables;
  query.value = example.query;
  variables.value = JSON.stringify(
    { ...example.variables, ...(needsGame && { gameId: lastGameId }) },
    null,
    2,
  );
  if (needsGame && !lastGameId) say("Run New game first, or paste a gameId");
  markExample();
  saveDraft();
}

function markExample() {
  for (const [index, button] of [...part("examples").children].entries()) {
    button.ariaCurrent = String(EXAMPLES[index].query === query.value);
  }
}

function restoreDraft() {
  const draft = savedDraft();
  if (!draft) return choose(0);
  [query.value, variables.value] = [draft.query, draft.variables];
  if (draft.gameId) noteGame(draft.gameId);
  markExample();
}

function switchTheme() {
  const { dataset } = document.documentElement;
  const isDark = dataset.theme
    ? dataset.theme === "dark"
    : matchMedia("(prefers-color-scheme: dark)").matches;
  dataset.theme = isDark ? "light" : "dark";
}

async function showSchema() {
  const answer = await post({ query: view.SCHEMA_QUERY }).catch(() => null);
  const found = /** @type {{types: view.Type[]} | undefined} */ (answer?.data?.__schema);
  part("schema").replaceChildren(
    ...(found ? view.schema(found.types) : ["The schema did not load; reload."]),
  );
}

part("examples").append(
  ...EXAMPLES.map(({ name }, index) => view.element("button", { onclick: () => choose(index) }, name)),
);
part("run").onclick = run;
part("stop").onclick = stop;
part("theme").onclick = switchTheme;
addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  run();
});
addEventListener("input", saveDraft);
restoreDraft();
showSchema();
