//! Which boards a benchmark deals, and the horizon that its results show.

pub mod fit;
pub mod horizon;
pub mod staircase;
pub mod suites;
