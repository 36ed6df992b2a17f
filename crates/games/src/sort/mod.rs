//! The sort puzzles: one board, one solver and one generator, with a thin game on top for each.

mod backtracker;
mod board;
mod climb;
mod effort;
mod fingerprint;
mod fix_bolto;
mod generator;
mod key_set;
mod level;
mod palette;
mod picture;
mod reader;
mod reading;
mod rungs;
mod solver;
mod transfer;
mod tubes;
mod variant;

pub use fix_bolto::FixBolto;
pub use reading::{Reading, SortGoal};
pub use tubes::{BallSort, ColorSort};
