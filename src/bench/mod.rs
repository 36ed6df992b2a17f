//! Benchmarks: runs of a suite's tasks, and what their scores say.

mod baselines;
mod boards;
mod comparable;
mod compare;
mod lead;
mod leaderboard;
mod masking;
mod plan;
mod pool;
mod public_run;
mod run_task;
mod runs;
mod scorecard;
mod settings;
mod statistics;
mod summary;
#[cfg(test)]
mod tests;
mod upkeep;
mod usage;
mod variants;
mod waves;
mod wire;

pub use boards::Boards;
pub use compare::{Comparison, Difference, Given};
pub use lead::{Lead, Metric, Pairing};
pub use leaderboard::{AgentQuery, AgentRecord, Leaderboard, LeaderboardQuery, Rankings};
pub use masking::{MASK, masked};
pub use pool::Pool;
pub use public_run::PublicRun;
pub use run_task::RunTask;
pub use runs::Runs;
pub use scorecard::Scorecard;
pub use settings::{Harness, Protocol, Settings, Tools};
pub use summary::{Measure, Repeats, Summary};
pub use upkeep::Upkeep;
pub use usage::{ModelUsage, RunUsage, Usage};
pub use variants::reasoning_effort;
pub use wire::{
    MoveReport, NextTask, RunReport, RunRequest, RunStarted, Sequel, SettingsChange, TaskSession,
};
