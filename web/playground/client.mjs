const ENDPOINT = new URL("../query", import.meta.url);

/** @typedef {{query: string, variables?: unknown}} Operation */
/** @typedef {{data?: Record<string, unknown> | null, errors?: {message: string}[]}} Answer */

/**
 * @param {Operation} operation
 * @returns {Promise<Answer>}
 */
export async function post(operation) {
  const headers = { "content-type": "application/json" };
  const response = await fetch(ENDPOINT, { method: "POST", headers, body: JSON.stringify(operation) });
  return response.json();
}

/**
 * Follows a subscription until it ends or `signal` aborts.
 * @param {Operation} operation
 * @param {AbortSignal} signal
 * @param {(answer: Answer) => void} onAnswer
 * @returns {Promise<string>} Why it ended, if the server said.
 */
export function subscribe(operation, signal, onAnswer) {
  const socket = new WebSocket(ENDPOINT.href.replace(/^http/, "ws"), "graphql-transport-ws");
  const send = (/** @type {object} */ message) => socket.send(JSON.stringify(message));
  signal.addEventListener("abort", () => socket.close());
  socket.onopen = () => send({ type: "connection_init" });
  socket.onmessage = ({ data }) => {
    const { type, payload } = JSON.parse(data);
    if (type === "connection_ack") send({ type: "subscribe", id: "1", payload: operation });
    if (type === "next") onAnswer(payload);
    if (type === "complete") socket.close();
  };
  return new Promise((resolve) => {
    socket.onclose = ({ reason }) => resolve(reason);
  });
}
