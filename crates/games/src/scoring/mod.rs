//! How well a game was played, whichever game it is.

pub mod baseline;
pub mod dataset;
pub mod episode;
pub mod exported;
pub mod horizon;
pub mod marks;
pub mod review;
pub mod rule_set;
pub mod scenario;
pub mod staircase;
pub mod submission;
pub mod suites;
pub mod task;
#[cfg(test)]
mod training_tests;
