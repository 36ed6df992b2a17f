//! How well a game was played, whichever game it is.

pub mod baseline;
pub mod episode;
pub mod marks;
pub mod review;
pub mod scenario;
pub mod suites;
pub mod task;
