//! Benchmarks: runs of a suite's tasks, and what their scores say.

mod baselines;
mod compare;
mod leaderboard;
mod runs;
mod scorecard;
mod statistics;
mod summary;
mod wire;

pub use compare::{Difference, compare};
pub use leaderboard::{AgentQuery, AgentRecord, Leaderboard, LeaderboardQuery, Rankings};
pub use runs::Runs;
pub use scorecard::{Protocol, Scorecard};
pub use summary::Summary;
pub use wire::{MoveReport, NextTask, RunReport, RunRequest, RunStarted};
