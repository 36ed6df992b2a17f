/** Every page has the same shell. This picks the module that fills it. */

import { Failure } from "./lib/api.js";
import { fill, h } from "./lib/dom.js";
import { button, messageOf } from "./lib/widgets.js";

const address = location.pathname.slice(new URL(document.baseURI).pathname.length);
const [, section, name = ""] = /^(play|watch|scorecards)\/([^/]+)$/.exec(address) ?? [address, address];
const query = new URLSearchParams(location.search);
const main = /** @type {HTMLElement} */ (document.querySelector("main"));

/** @param {Node} sign */
const showMeanwhile = (sign) => fill(main, sign);

/** @returns {Promise<[title: string, content: Node[]]>} */
async function page() {
  const session = section === "" && query.get("game");
  if (session) {
    // Whoever has this id can play, so it leaves the address bar before anything else happens.
    history.replaceState({ session }, "", "play/color-sort");
    document.querySelector("base")?.setAttribute("href", "../");
    return (await import("./pages/play.js")).playPage("color-sort", new URLSearchParams(), showMeanwhile);
  }
  switch (section) {
    case "play":
      return (await import("./pages/play.js")).playPage(name.toLowerCase(), query, showMeanwhile);
    case "watch":
      return (await import("./pages/watch.js")).watchPage(name, query.get("attempt"));
    case "scorecards":
      return (await import("./pages/arc-card.js")).arcCardPage(name);
    case "solver":
      return (await import("./pages/solver.js")).solverPage(query);
    case "compare": {
      const [suite, agent] = [query.get("suite") ?? "horizon", query.get("agent")];
      if (agent) return (await import("./pages/agent.js")).agentPage(agent, suite, query);
      return (await import("./pages/leaderboard.js")).leaderboardPage(suite);
    }
    case "":
      return (await import("./pages/home.js")).homePage();
    default:
      throw new Failure("There is no page at this address.", "unknown_route");
  }
}

/** The failures that a reload would only repeat, with their titles. @type {Record<string, string | undefined>} */
const LASTING = {
  unknown_route: "Nothing here",
  unknown_replay: "Nothing here",
  unknown_game: "Nothing here",
  unknown_suite: "Nothing here",
  bad_link: "That link does not work",
  bad_request: "That link does not work",
};

/** @param {unknown} error @returns {[string, Node[]]} */
function failurePage(error) {
  const { code = "", wayOn } = error instanceof Failure ? error : {};
  const title = LASTING[code] ?? "That did not work";
  const ways = h(
    "div",
    { class: "tools" },
    !LASTING[code] && button("Try again", () => location.reload(), { kind: "primary" }),
    wayOn && h("a", { class: "button primary", href: wayOn.href }, wayOn.label),
    h("a", { class: "button", href: "./" }, "All games"),
  );
  return [title, [h("div", { class: "dead-end" }, h("h1", {}, title), h("p", {}, messageOf(error)), ways)]];
}

const [title, content] = await page().catch(failurePage);
document.title = `${title} · Parlor`;
for (const link of document.querySelectorAll(".masthead nav a")) {
  const isCurrent = link.getAttribute("href") === (section === "" || section === "play" ? "./" : section);
  if (isCurrent) link.setAttribute("aria-current", "page");
}
fill(main, content);
