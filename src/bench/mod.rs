//! Benchmarks: suites of tasks, runs of them, and what their scores say.

mod baselines;
mod leaderboard;
mod runs;
mod scorecard;
pub mod statistics;
mod suites;

pub use leaderboard::{AgentQuery, AgentRecord, Leaderboard, LeaderboardQuery};
pub use runs::{MoveReport, NextTask, RunReport, RunRequest, RunStarted};
pub use scorecard::{Scorecard, Settings};
pub use suites::{Suite, SuiteList};
