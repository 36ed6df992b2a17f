//! Benchmarks: suites of tasks, runs of them, and what their scores say.

mod baselines;
mod compare;
mod leaderboard;
mod runs;
mod scorecard;
pub mod statistics;
mod suites;

pub use compare::{Difference, compare};
pub use leaderboard::{AgentQuery, AgentRecord, Leaderboard, LeaderboardQuery};
pub use runs::{MoveReport, NextTask, RunReport, RunRequest, RunStarted};
pub use scorecard::{Protocol, Scorecard, Summary};
pub use suites::{Suite, SuiteList};
