//! Asking for a board, and the board that comes back.

pub mod chance;
pub mod deal;
pub mod document;
pub mod error;
pub mod levels;
pub mod pace;
pub mod recipe;
pub mod rung;
pub mod setup;
pub mod split;
