//! Reading what people and models write, and wording what they are told.

pub mod lenient;
pub mod prompt;
pub mod reply;
pub mod words;
