/** The little Markdown that the games' rules use: paragraphs, lists, tables and code. */

import { h } from "./dom.js";

/** @param {string} text */
export function inline(text) {
  return text.split("`").map((part, index) => (index % 2 ? h("code", {}, part) : part));
}

/** @param {string} text */
export function prose(text) {
  return h("div", { class: "prose" }, text.split("\n\n").flatMap(block));
}

/** @param {string} text @returns {HTMLElement[]} */
function block(text) {
  const lines = text.split("\n");
  if (text.startsWith("|")) {
    const [head, , ...body] = lines.map((line) => line.split("|").slice(1, -1));
    /** @param {"th" | "td"} tag @param {string[]} cells */
    const row = (tag, cells) =>
      h(
        "tr",
        {},
        cells.map((cell) => h(tag, {}, inline(cell))),
      );
    return [
      h(
        "table",
        {},
        row("th", head),
        body.map((cells) => row("td", cells)),
      ),
    ];
  }
  const marker = /^(-|\d+\.) /;
  if (!marker.test(text)) return lines.map((line) => h("p", {}, inline(line)));
  return [
    h(
      text.startsWith("-") ? "ul" : "ol",
      {},
      lines.map((line) => h("li", {}, inline(line.replace(marker, "")))),
    ),
  ];
}
