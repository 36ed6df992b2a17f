//! The sort puzzles: one board, one solver and one generator, with a thin game on top for each.

mod board;
mod fix_bolto;
mod generator;
mod palette;
mod reader;
mod solver;
mod variant;

pub use fix_bolto::FixBolto;
