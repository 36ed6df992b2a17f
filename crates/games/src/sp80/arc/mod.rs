//! sp80 as ARC-AGI-3 plays it: a list of levels in one go, with two kinds of reset, frames and a score.

mod action;
mod animation;
mod campaign;
mod game_id;
mod run;

pub use super::frame::Frame;
pub use action::{Action, frames};
pub use campaign::{Campaign, Level, Reset};
pub use game_id::{GameId, UnknownGameId};
pub use run::{Run, RunState};
