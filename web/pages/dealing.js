/** What a player sees while the server looks for a board. */

/** @import { Setup } from "../lib/types.js" */

import { h } from "../lib/dom.js";

/** @param {Setup} setup */
export function dealingSign({ rung }) {
  return h(
    "div",
    { class: "dealing", role: "status" },
    h("i"),
    h("strong", {}, rung ? `Dealing rung ${rung}…` : "Dealing…"),
    !!rung && h("p", {}, "Hard boards are rare, so a high rung takes several seconds."),
  );
}
