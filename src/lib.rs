//! Puzzles for AI agents: unlimited levels that are proven solvable, with the true optimum as par.
//!
//! The library offers the rules and solvers through [`Puzzle`]. The server is the `parlor` binary.
//!
//! Inside, imports point down only:
//!
//! | Layer | Job |
//! | --- | --- |
//! | `cli`, `server` | Fronts: parse, call one method, format |
//! | `bench` | Suites, runs, scores and their error bars |
//! | `sessions` | Games in progress, their locks, expiry and searches |
//! | `store` | Move logs and counts |
//! | `games` | Pure rules, solvers and generators |
#![warn(missing_docs)]

mod bench;
#[doc(hidden)]
pub mod cli;
mod games;
mod puzzle;
mod server;
mod sessions;
mod store;

pub use games::{Setup, Status};
pub use puzzle::{Error, Played, Puzzle, Solution};
