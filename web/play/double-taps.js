/** The second half of a double tap lands on whatever the first half brought up, or spends a thing twice. */

const DOUBLE_TAP = { millis: 450, pixels: 40 };

/** Drops a tap that follows another at once and at the same spot, unless both hit controls that are made for
 * quick tapping. @param {string} quickControls A selector. */
export function ignoreDoubleTaps(quickControls) {
  let last = { x: 0, y: 0, time: -Infinity, isQuick: true };
  /** @param {MouseEvent} tap */
  const judge = (tap) => {
    // A click by the keyboard has no spot.
    if (!tap.detail) return;
    const { clientX: x, clientY: y, timeStamp: time, target } = tap;
    const isQuick = target instanceof Element && !!target.closest(quickControls);
    const isSecond =
      time - last.time < DOUBLE_TAP.millis && Math.hypot(x - last.x, y - last.y) < DOUBLE_TAP.pixels;
    const isDropped = isSecond && !(isQuick && last.isQuick);
    last = { x, y, time, isQuick: isQuick && !isDropped };
    if (!isDropped) return;
    tap.preventDefault();
    tap.stopPropagation();
  };
  addEventListener("click", judge, { capture: true });
}
