//! Pure rules, solvers and generators: no clock, no I/O, no async.
//!
//! A game implements the typed [`Game`] trait. The [`Catalog`] erases it once, and everything above
//! works with [`Play`].

mod action;
mod attempt;
mod baseline;
mod boole;
mod catalog;
mod chance;
#[cfg(test)]
mod conformance;
mod deal;
mod direction;
mod erased;
mod game;
pub mod lenient;
mod levels;
mod play;
mod recipe;
mod review;
mod snapshot;
mod sort;
mod sp80;
mod split;
mod svg;
mod task;
pub mod words;

pub use action::{Control, MoveInput, Refusal, RefusalCode};
pub use baseline::Baseline;
pub use boole::Mode as BooleMode;
pub use catalog::{Catalog, UnknownGame};
pub use chance::Dice;
pub use deal::{Deal, DealError, Means, Setup};
pub use erased::AnyGame;
pub use game::{About, Game, Illegal, Outlook, Search, Status, Undo};
pub use levels::{Difficulty, LevelFile, Listed};
pub use play::{Applied, Event, Fields, Play, Step, Terms, WireEvent};
pub use recipe::{Batch, Draw, Made, Recipe};
pub use review::{Grade, Review, Reviewer};
pub use snapshot::{Framing, Snapshot, TaskState};
pub use split::Split;
pub use task::{Goal, Outcome, Task};
