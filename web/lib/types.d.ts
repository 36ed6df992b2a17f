/** The parts of the API's answers that the pages read, and what a game's view must offer. */

export type Cell = [number, number];
export type Move =
  | string
  | { type: string; from?: number; to?: number; count?: number; direction?: string; x?: number; y?: number };
export type Setup = Record<string, string | number | boolean | undefined>;

export interface State {
  game: string;
  level: number | null;
  rung?: number;
  /** A string past 2^53. */
  seed?: number | string;
  status: "playing" | "won" | "stuck" | "lost";
  turn: number;
  moves: number;
  solver_moves: number | null;
  text: string;
  legal_moves: Move[] | null;
  undos_left?: number;
  mode?: string;
  score?: number;
  task?: { number: number; of: number; actions: number; outcome: string };
}

export interface SortState extends State {
  bolts?: string[][];
  tubes?: string[][];
  capacity: number;
  colors: number;
  /** A task has neither. */
  coins?: number;
  robot_parts?: number;
  extra_bolt_used?: boolean;
}

export interface BooleState extends State {
  grid: (number | string)[][];
  bits: number;
  ceiling: number;
  record: number;
  best_tiles: Cell[];
  promoted_tile: Cell | null;
}

export interface Piece {
  kind: string;
  cells: Cell[];
  spout?: Cell;
  selected: boolean;
  click: { x: number; y: number } | null;
}

export interface Sp80State extends State {
  size: number;
  scale: number;
  margin: number;
  pieces: Piece[];
  cups: { cells: Cell[]; mouth: Cell }[];
  walls: Cell[];
  spouts: { cell: Cell; water: Cell }[];
  actions_left: number;
  action_budget: number;
  launches_left: number;
}

export interface MoveEvent {
  move: string;
  message: string;
  reward?: { coins: number; score: number };
  merges?: { from: Cell[]; at: Cell | null }[];
  spawned?: { at: Cell };
  path?: Cell[][];
  spills?: Cell[];
  fed?: Cell[];
  dry?: Cell[];
}

/** How a position came about. */
export interface Change<S = State> {
  before?: S;
  event?: MoveEvent;
  animate?: boolean;
  /** Mark what the move touched, as a replay does. */
  outline?: boolean;
}

/** Runs `choose` once the moves on their way are answered, and sends the move that it gives, if any. */
export type Act = (choose: () => Move | undefined) => void;

export interface Board<S = State> {
  element: Element;
  /** Returns how long its animation takes, in milliseconds. */
  show(state: S, change?: Change<S>): number;
  /** Points out a move, by its short text, until the next `show`. */
  suggest?(move: string): void;
  /** Returns whether the key means something on this board. */
  press?(key: string): boolean;
}

export interface View<S = State> {
  /** Without `act` the board is a picture. */
  board(act?: Act): Board<S>;
  facts(state: S): [label: string, value: string | number][];
  /** A few words under the level's number. */
  label?(state: S): string;
  /** A card beside the board. */
  aside?(state: S, before?: S): Element | undefined;
  help: string[];
  /** The moves that get a button. */
  tools: string[];
  /** In a game without levels. */
  modes?: [id: string, description: string][];
}

export interface Game {
  id: string;
  name: string;
  summary: string;
  /** The fields that `new` takes. Only `GET /{game}` must give them. */
  options?: string[];
  top_rung?: number;
}

export interface Suite {
  id: string;
  /** What to ask for: the id, or for version 1 the part before the `@`. */
  name: string;
  summary: string;
  ranked: boolean;
  adaptive: boolean;
}

export interface SessionAnswer {
  session: string;
  replay: string;
  state: State;
}

export interface MoveAnswer {
  ok: boolean;
  error?: string;
  event?: MoveEvent;
  state: State;
}

export interface Hint {
  move: Move | null;
  go_back: number | null;
  aid?: string;
  message: string;
}

export interface Graded {
  move: string;
  grade: "best" | "slow" | "fatal" | "lost" | "unknown";
  moves_to_win: number | null;
  better: string | null;
  /** A shortest win from before the move. */
  better_line?: string[];
  turn: number;
}

export interface Review {
  accuracy: number | null;
  /** Its place in `moves`, from 1. */
  losing_move?: number;
  estimate: boolean;
  assisted: boolean;
  moves: Graded[];
}

export interface Overview {
  replay: string;
  game: string;
  agent: string;
  created: number;
  live: boolean;
  /** The public id of a task's run. */
  run?: string;
  /** Of a play over ARC's protocol, which is live until its card closes. */
  arc_game?: string;
  state: State;
}

export interface Replay extends Overview {
  attempts: { level: number | null; rung?: number; status: State["status"]; moves: number }[];
  attempt: number;
  start: State;
  moves: string[];
  steps: { event: MoveEvent; state: State; reasoning?: string }[];
  review: Review | null;
  refused?: Refused[];
  /** Left out if the replay does not expire. */
  lifetime?: { idle_seconds: number; kept_seconds: number };
}

export interface Refused {
  /** How many moves had been made. */
  after: number;
  move?: string;
  reason?: string;
}

export interface PublicRun {
  id: string;
  agent: string;
  suite: string;
  finished: boolean;
  tasks: { replay: string; started: boolean; outcome: string }[];
}

export type Tools = "none" | "code" | "undeclared";

export interface Settings {
  /** Left out if undeclared. */
  tools: Tools;
  protocol: "api" | "turns" | "plan";
  legal_moves: boolean;
  solver_moves: boolean;
  tools_enforced?: boolean;
  harness?: string;
  task_timeout?: number;
  prompt_version?: number;
  max_tokens?: number;
  extra_body?: object;
}

export interface ParBand {
  par: [number, number];
  tasks: number;
  wins: number;
}

export interface Horizon {
  horizon: number;
  horizon_ci95: [number, number];
  horizon_bound?: "at_least" | "below";
  by_rung: { rung: number; wins: number; losses: number }[];
  curve: { rung: number; chance: number }[];
}

export interface Score extends Partial<Horizon> {
  agent: string;
  /** A horizon has none, and no `ci95`. */
  score: number;
  ci95: [number, number];
  by_par?: ParBand[];
}

export interface Row extends Score {
  rank: number;
  runs: number;
  settings: Settings;
  tools: Tools;
  verified: boolean;
  solver_on: boolean;
  open_runs: number;
  lapsed_runs: number;
}

export interface Leaderboard {
  rows: Row[];
  baselines: Score[];
}

export interface Task {
  game: string;
  outcome: string;
  score: number;
  actions: number;
  solver_moves: number | null;
  seconds?: number | null;
  rung?: number;
  effort?: number;
  /** Empty if the run expired before the task was dealt. */
  replay: string;
}

export interface Run extends Score {
  id: string;
  created: number;
  ranked: boolean;
  settings: Settings;
  win_rate: number | null;
  tasks: Task[];
}

export interface RunGroup extends Partial<Horizon> {
  settings: Settings;
  ranked: boolean;
  runs: string[];
  by_par: ParBand[];
}

export interface AgentRecord {
  agent: string;
  groups: RunGroup[];
  baselines: Score[];
  runs: Run[];
}
