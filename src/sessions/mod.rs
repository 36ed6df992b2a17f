//! Live games. [`Sessions`] is what a player does with one, and [`SessionTable`] finds, locks, stores and
//! expires them. A session is its log, and its [`Position`] is what the log adds up to.

mod arc_play;
mod assignment;
mod changes;
mod log;
mod moves;
mod playing;
mod position;
mod recent;
mod resend;
mod table;
#[cfg(test)]
mod tests;
mod upgrade;
mod wire;

pub use arc_play::ArcPlay;
pub use assignment::{Assigned, Assignment};
pub use changes::Subscription;
pub use log::{ArcTerms, Damaged, Entry, Note, Opening, json};
pub use moves::MoveRequest;
pub use playing::Sessions;
pub use position::{Draft, Position};
pub use table::{Locked, Session, SessionRef, SessionTable};
pub use wire::{MoveAnswer, MoveOutcome, SessionAnswer, State};
