/** What a player sees while the server is at work. */

/** @import { Setup } from "../lib/types.js" */

import { h } from "../lib/dom.js";

/** @param {string} title @param {string} [detail] */
export function waitingSign(title, detail) {
  const words = [h("strong", {}, title), detail && h("p", {}, detail)];
  return h("div", { class: "waiting", role: "status" }, h("i"), words);
}

/** @param {Setup} setup */
export function dealingSign({ rung }) {
  if (!rung) return waitingSign("Dealing…");
  return waitingSign(`Dealing rung ${rung}…`, "Hard boards are rare, so a high rung takes several seconds.");
}
