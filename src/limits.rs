//! The limits that have no flag. Each is far above real use; `docs/deployment.md` lists them.

pub use parlor_games::MOVES_PER_LIST;

/// Accepted and refused moves, hints and forks together.
pub const ACTIONS_PER_SESSION: u32 = 20_000;
pub const NAME_LENGTH: usize = 64;
pub const AGENTS_PER_PAGE: usize = 1_000;
/// Hints, solves and custom boards that may wait for a search thread.
pub const WAITING_SEARCHES: usize = 64;
/// New levels that may wait for a dealing thread.
pub const WAITING_DEALS: usize = 1_024;
/// Runs that may wait for a dealing thread.
pub const WAITING_RUNS: usize = 256;
/// The deals of rungs that may rank before a new one.
pub const WAITING_RUNGS: usize = 256;
/// Runs whose next wave may be dealt ahead.
pub const RUNS_DEALT_AHEAD: usize = 8;
pub const CACHED_RUNS: usize = 256;
pub const CACHED_DEALS: usize = 4_096;
pub const CACHED_NAMES: usize = 4_096;
pub const WATCHERS: usize = 1_000;
/// Graded moves, over all cached reviews.
pub const CACHED_GRADES: u64 = 200_000;
pub const STEPS_PER_PAGE: usize = 500;
pub const TASKS_PER_RUN: usize = 400;
/// As JSON, once it is masked. A run's settings are a key in the database.
pub const EXTRA_BODY_BYTES: usize = 1_000;
pub const OPEN_RUNS: i64 = 2_000;
pub const OPEN_RUNS_PER_NAME: i64 = 100;
/// Seeds of ARC games that may wait for a dealing thread.
pub const WAITING_ARC_SEEDS: usize = 256;
pub const CACHED_ARC_SEEDS: usize = 1_024;
pub const OPEN_CARDS: i64 = 10_000;
pub const OPEN_CARDS_PER_KEY: i64 = 1_000;
pub const PLAYS_PER_CARD: i64 = 1_000;
pub const RUNS_PER_PLAY: usize = 250;
/// As JSON: a command's `reasoning`, and each field that opens a card.
pub const ARC_FIELD_BYTES: usize = 16_384;
/// In bytes. Past it a move still counts, without its reasoning.
pub const REASONING_PER_PLAY: usize = 4 << 20;
