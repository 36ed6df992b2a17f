//! Tasks outside a run: data sets, episodes, and answers that are handed in for grading.

pub mod dataset;
pub mod episode;
pub mod exported;
pub mod marks;
pub mod scenario;
pub mod submission;
#[cfg(test)]
mod tests;
