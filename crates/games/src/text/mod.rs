//! What a model is told, and how its reply is read.

pub mod prompt;
pub mod reply;
