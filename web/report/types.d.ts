/** What `src/cli/report` writes into the page. */

import type { Graded, MoveEvent, Run, Score, Settings, State, Task } from "../lib/types.js";

/** Only a model's run has these, and `cost` only if it was given a price. */
export interface Usage {
  tokens?: number | null;
  prompt_tokens?: number | null;
  completion_tokens?: number | null;
  reasoning_tokens?: number | null;
  cost?: number | null;
  unreadable?: number | null;
}

export interface Scorecard extends Run, Usage {
  id: string;
  suite: string;
  seed: number | string | null;
  finished: boolean;
  seconds?: number | null;
  baselines: Score[];
  model?: string | null;
  harness_version?: string;
  parlor: string | null;
  tasks: (Task & Usage & { refused: number })[];
}

export interface Loss {
  /** From 1. */
  task: number;
  fatal: Graded | null;
  /** At the fatal move, or else the last. Null if the board is not known. */
  scene: { state: State; before: State | null; event: MoveEvent | null } | null;
  /** Null without a review. */
  ungraded: number | null;
}

export interface Reported {
  card: Scorecard;
  losses: Loss[];
}

/** The runs that share a name, a suite and settings. */
export interface Entry extends Score {
  /** The agent's name, with the variant. */
  label: string;
  /** What tells it from other entries of its name, such as "low". Empty if there are none. */
  variant: string;
  suite: string;
  settings: Settings;
  tokens_per_task: number | null;
  cost_per_task: number | null;
  runs: Reported[];
}
