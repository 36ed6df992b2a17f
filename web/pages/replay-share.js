/** The link to what a viewer shows, and how long that link works. */

/** @import { Replay } from "../lib/types.js" */
/** @import { Viewer } from "./viewer.js" */

import { absolute, url } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { inline } from "../lib/prose.js";
import { card, copyable } from "../lib/widgets.js";
import { counted } from "../lib/words.js";
import { playLink } from "./rung-links.js";

/** @type {[unit: string, seconds: number][]} */
const UNITS = [
  ["day", 86400],
  ["hour", 3600],
  ["minute", 60],
];

/** Rounded down, so that it promises no more than is kept. @param {number} seconds */
function period(seconds) {
  const [unit, length] = UNITS.find(([, length]) => seconds >= 2 * length) ?? ["second", 1];
  return counted(Math.floor(seconds / length), unit);
}

/** @param {Replay} replay */
export function lifetimeWords({ lifetime, live, arc_game }) {
  if (!lifetime) return "The replay does not expire.";
  const { idle_seconds, kept_seconds } = lifetime;
  if (arc_game) return `The replay is deleted ${period(kept_seconds)} after its scorecard closes.`;
  if (!live && kept_seconds) return `The replay is deleted ${period(kept_seconds)} after it expired.`;
  if (!live) return "The replay is not kept, and is gone once you leave this page.";
  const expiry = `The game expires after ${period(idle_seconds)} without play`;
  return `${expiry}, and the replay is deleted ${kept_seconds ? `${period(kept_seconds)} later` : "with it"}.`;
}

/** A task has only one attempt. @param {Replay} replay */
export function attemptLink({ replay, attempt, run }) {
  return absolute(run ? url`watch/${replay}` : url`watch/${replay}?attempt=${attempt}`);
}

/** @param {Viewer} viewer @param {string} gameName */
export function shareCard(viewer, gameName) {
  const element = h("div");
  let shown = "";
  const update = () => {
    const { replay, step, length, isPlaying } = viewer;
    const link = new URL(attemptLink(replay));
    if (step < length && !isPlaying) link.searchParams.set("move", String(step));
    const lifetime = lifetimeWords(replay);
    if (shown === link + lifetime) return;
    shown = link + lifetime;
    const { rung } = replay.start;
    const offer = [
      h("p", {}, inline("Anyone with this link can watch, but not play. `←` `→` step, and `Space` plays.")),
      copyable(link.href, "the link"),
    ];
    const isGone = !replay.live && replay.lifetime?.kept_seconds === 0;
    const invitation = `Play ${rung ? `rung ${rung}` : gameName} yourself`;
    const play = h("a", { href: playLink({ game: replay.game, rung }) }, invitation);
    fill(element, card("Share", !isGone && offer, h("p", {}, lifetime), play));
  };
  return { element, update };
}
