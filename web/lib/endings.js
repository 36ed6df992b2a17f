/** Whether play can go on. To the server a game is `playing` while it has any move left, however useless. */

/** @import { SortState, Sp80State, State } from "./types.js" */

/** Whether no move can uncover an item, so that at best one colour goes to and fro.
 * @param {string[][]} stacks @param {number} capacity */
function isDeadlocked(stacks, capacity) {
  return stacks.every((stack) => {
    const top = stack.at(-1);
    const run = stack.length - 1 - stack.findLastIndex((colour) => colour !== top);
    const targets = stacks.filter((other) => other !== stack && other.at(-1) === top);
    return run > targets.reduce((room, other) => room + capacity - other.length, 0);
  });
}

/** @param {State & Partial<SortState & Sp80State>} state */
export function endingOf({ status, launches_left, bolts, tubes, capacity = 0 }) {
  if (status !== "playing") return status;
  if (launches_left === 0) return "lost";
  const stacks = bolts ?? tubes;
  return stacks && isDeadlocked(stacks, capacity) ? "stuck" : undefined;
}

/** Why a sort game is stuck. @param {State} state */
export function stuckWords({ legal_moves }) {
  const canPour = legal_moves?.some((move) => typeof move === "object" && move.from !== undefined);
  return canPour ? "Every move only goes to and fro." : "Nothing can move.";
}
