/** The public HTTP API. Paths are relative to the page's `<base>`, so the server may live under a prefix. */

/** @import { Game, Replay, State } from "./types.js" */

import { sentence } from "./words.js";

const BUSY = "The server is busy. Try again in a moment.";
/** In place of the errors that speak of flags, routes or fields. @type {Record<string, string | undefined>} */
const PLAIN_ERRORS = {
  busy: BUSY,
  database_unavailable: BUSY,
  rate_limited: BUSY,
  solver_off: "This server gives no hints or solutions.",
  in_task: "A benchmark task allows no hints.",
  session_full: "This game has taken as many moves as the server allows.",
  in_arc_play: "This game is played only over ARC’s protocol.",
  unknown_game: "There is no such game.",
  unknown_suite: "There is no such suite.",
  not_started: "This task has not begun, and its board is hidden until it does.",
};

export class Failure extends Error {
  /** @param {string} message @param {string} code @param {{label: string, href: string}} [wayOn] */
  constructor(message, code, wayOn) {
    super(message);
    this.code = code;
    this.wayOn = wayOn;
  }
}

/** @param {unknown} error @param {string} code */
export function isFailure(error, code) {
  return error instanceof Failure && error.code === code;
}

/** A GET, or with a body a POST.
 * @template T @param {string} path @param {object} [body] @param {AbortSignal} [signal] @returns {Promise<T>} */
export async function ask(path, body, signal) {
  const request = body && { method: "POST", body: JSON.stringify(body) };
  const response = await fetch(path, { ...request, signal }).catch(() => undefined);
  const answer = await response?.json().catch(() => undefined);
  if (!response || !answer) throw new Failure("The server cannot be reached.", "offline");
  if (response.ok) return answer;
  const { code, error = response.statusText } = answer;
  throw new Failure(PLAIN_ERRORS[code] ?? sentence(error).replaceAll("`", ""), code);
}

/** Escapes each value, so that it stays one segment or one parameter.
 * @param {TemplateStringsArray} parts @param {(string | number)[]} values */
export function url(parts, ...values) {
  return String.raw(parts, ...values.map(encodeURIComponent));
}

/** @param {string} path */
export function absolute(path) {
  return new URL(path, document.baseURI).href;
}

/** @returns {Promise<Game[]>} */
export async function listGames() {
  return (await ask("games")).games;
}

/** One attempt with all its steps, which come in pages.
 * @param {string} id @param {number} [attempt] @param {Replay["steps"]} known */
export async function loadReplay(id, attempt, known = []) {
  // The last known step is read again, because the end of a task can change it.
  const steps = known.slice(0, -1);
  for (;;) {
    /** @type {Replay} */
    const page = await ask(url`replays/${id}?steps=${steps.length}` + (attempt ? `&attempt=${attempt}` : ""));
    steps.push(...page.steps);
    attempt = page.attempt;
    if (steps.length >= page.moves.length || !page.steps.length) return { ...page, steps };
  }
}

const RECONNECT_MS = 2000;

/** Reports each state of a game until it expires, and connects again as often as needed.
 * @param {string} id
 * @param {{state: (state: State) => void, lost: () => void, end: () => void}} on */
export function follow(id, on) {
  /** @type {EventSource | undefined} */
  let source;
  let hasEnded = false;
  const connect = () => {
    source?.close();
    // A browser allows six connections to a host, so hidden tabs give theirs up.
    if (document.hidden || hasEnded) return;
    source = new EventSource(url`replays/${id}/events`);
    source.onmessage = ({ data }) => on.state(JSON.parse(data));
    source.onerror = () => {
      source?.close();
      on.lost();
      setTimeout(connect, RECONNECT_MS);
    };
    source.addEventListener("end", () => {
      stop();
      on.end();
    });
  };
  const stop = () => {
    hasEnded = true;
    source?.close();
  };
  document.addEventListener("visibilitychange", connect);
  connect();
  return stop;
}
