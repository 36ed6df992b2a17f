//! Reading what people and models write, and wording what they are told.

pub mod lenient;
pub mod reply;
pub mod words;
