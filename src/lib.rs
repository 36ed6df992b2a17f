//! Puzzles for AI agents: unlimited levels that are proven solvable, with the true optimum as par.
//!
//! The library offers the rules and solvers through [`Puzzle`]. The server is the `parlor` binary.
//!
//! Inside, imports point down only:
//!
//! | Layer | Job |
//! | --- | --- |
//! | `cli`, `server`, `tui` | Fronts: parse, call one method, format |
//! | `runner` | Plays a benchmark run with a model |
//! | `services` | Builds the parts below, and hands them to the fronts |
//! | `bench` | Runs, scorecards and the leaderboard |
//! | `arc` | ARC-AGI-3's scorecards and commands |
//! | `replays` | The read-only view of a session, and its watchers |
//! | `sessions` | Live games: the log, the position, locks, moves and expiry |
//! | `players` | Names, keys and stats |
//! | `search` | The thread pools, dealing, solving, and what is withheld |
//! | `store` | Move logs and counts |
//! | The crate `parlor-games` | Pure rules, solvers, generators and scoring |
#![warn(missing_docs)]
// The standard macros panic when the stream is closed.
#![warn(clippy::print_stdout, clippy::print_stderr)]

// A macro is seen only by the modules after it.
#[macro_use]
mod stderr;

mod arc;
mod assets;
mod bench;
#[doc(hidden)]
pub mod cli;
mod clock;
mod config;
mod error;
mod http_client;
mod lenient_json;
mod limits;
mod players;
mod puzzle;
mod replays;
mod rules;
mod runner;
mod saved_games;
mod search;
mod server;
mod services;
mod sessions;
mod store;
mod text_file;
mod tui;

pub use parlor_games::{Setup, SetupBuilder, Status};
pub use puzzle::{Error, Played, Puzzle, Solution};
