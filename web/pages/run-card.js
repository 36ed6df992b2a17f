/** The run that a task belongs to: the way to its other tasks and to its agent. */

/** @import { PublicRun } from "../lib/types.js" */
/** @import { Viewer } from "./viewer.js" */

import { ask, url } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { card, messageOf } from "../lib/widgets.js";
import { outcomeName } from "../lib/words.js";

/** While a run is unfinished, its tasks end and new ones are dealt. */
const REFRESH_MS = 2000;
/** How long the last move and the verdict stay on show before a follower is taken on. */
const LINGER_MS = 2000;

/** @param {Viewer} viewer @param {string} id @param {boolean} isFollowing */
export function runCard(viewer, id, isFollowing) {
  const body = h("div", { class: "column" });
  const follows = h("input", { type: "checkbox", checked: isFollowing });
  follows.onchange = () => {
    history.replaceState(null, "", location.pathname + (follows.checked ? "?follow" : ""));
    update();
  };
  const choice = h("label", { class: "check", hidden: true }, follows, "Follow the run from task to task");
  let [shown, timer] = ["", 0];
  /** When a follower may leave, by `performance.now()`. */
  let leaveAt = Infinity;

  /** @param {PublicRun} run */
  const show = (run) => {
    const own = run.tasks.findIndex(({ replay }) => replay === viewer.replay.replay);
    const pending = [...run.tasks.slice(own), ...run.tasks].find(
      ({ outcome, started }) => started && outcome === "pending",
    );
    const hasEndedOnScreen = viewer.replay.state.status !== "playing" && viewer.step === viewer.length;
    leaveAt = hasEndedOnScreen ? Math.min(leaveAt, performance.now() + LINGER_MS) : Infinity;
    if (follows.checked && pending && pending !== run.tasks[own] && performance.now() >= leaveAt)
      location.replace(new URL(url`watch/${pending.replay}?follow`, document.baseURI));
    choice.hidden = run.finished;
    if (shown !== JSON.stringify(run)) fill(body, ways(run, own));
    shown = JSON.stringify(run);
  };
  const update = async () => {
    /** @type {PublicRun | undefined} */
    const run = await ask(url`runs/public/${id}`).catch((error) => {
      if (!shown) fill(body, h("p", {}, messageOf(error)));
    });
    if (run) show(run);
    clearTimeout(timer);
    if (!run?.finished && viewer.replay.live) updateLater();
  };
  const updateLater = () => {
    timer = window.setTimeout(() => (document.hidden ? updateLater() : update()), REFRESH_MS);
  };
  return { element: card("The run", body, choice), update };
}

/** @param {PublicRun} run @param {number} own The place of the task on show, from 0. */
function ways({ id, agent, suite, finished, tasks }, own) {
  const links = tasks.map(({ replay, outcome, started }, index) => {
    const standing = outcome === "pending" ? "not ended" : outcomeName(outcome);
    const name = `Task ${index + 1}: ${started ? standing : "not started"}`;
    const marks = {
      class: outcome,
      title: name,
      "aria-label": name,
      "aria-current": index === own && "page",
    };
    return h(
      "a",
      { href: started && url`watch/${replay}`, role: "link", "aria-disabled": !started && "true", ...marks },
      index + 1,
    );
  });
  const next = tasks[own + 1];
  const record = url`compare?agent=${agent}&suite=${suite}`;
  return [
    next?.started && h("a", { class: "button", href: url`watch/${next.replay}` }, "Next task", icon("next")),
    h("nav", { class: "tasks", "aria-label": "Tasks" }, links),
    finished && h("a", { href: record + url`&run=${id}` }, "This run’s results"),
    h("a", { href: record }, `The record of ${agent}`),
  ];
}
