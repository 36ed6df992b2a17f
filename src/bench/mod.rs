//! Benchmarks: runs of a suite's tasks, and what their scores say.

mod baselines;
mod boards;
mod compare;
mod leaderboard;
mod masking;
mod plan;
mod public_run;
mod run_task;
mod runs;
mod scorecard;
mod settings;
mod statistics;
mod summary;
mod upkeep;
mod usage;
mod wire;

pub use boards::Boards;
pub use compare::{Difference, Metric, compare};
pub use leaderboard::{AgentQuery, AgentRecord, Leaderboard, LeaderboardQuery, Rankings};
pub use masking::{MASK, masked};
pub use public_run::PublicRun;
pub use run_task::RunTask;
pub use runs::Runs;
pub use scorecard::Scorecard;
pub use settings::{Harness, Protocol, Settings, Tools};
pub use summary::{Measure, Repeats, Summary};
pub use upkeep::Upkeep;
pub use usage::{ModelUsage, RunUsage, Usage};
pub use wire::{MoveReport, NextTask, RunReport, RunRequest, RunStarted, SettingsChange, TaskSession};
