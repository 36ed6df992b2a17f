//! Games in progress.
//!
//! | Part | Job |
//! | --- | --- |
//! | [`Sessions`] | What a player does: start, look, move, fork, ask for a hint |
//! | [`SessionTable`] | Finds, locks, stores and expires sessions |
//! | [`Replays`] | What an onlooker sees: replays, reviews and live states |
//! | [`Dealer`], [`Solver`] | Deal boards and search them, on the threads of [`SearchPools`] |
//! | [`SolverPolicy`] | What `--no-solver` withholds |
//! | [`Players`] | Who may play under a name |
//! | [`SavedGames`] | The terminal's high scores and unfinished games |
//! | [`arc`] | ARC-AGI-3's scorecards, whose plays are sessions |

pub mod arc;
mod assignment;
mod attempts;
mod clock;
mod config;
mod date;
mod dealer;
mod error;
mod keys;
pub mod limits;
mod log;
mod moves;
mod names;
mod overview;
mod players;
mod playing;
mod policy;
mod pools;
mod progress;
mod recent;
mod refused;
mod replays;
mod resend;
mod saved_games;
mod solution;
mod solver;
mod stats;
mod table;
#[cfg(test)]
mod tests;
mod watch;
mod wire;

pub use assignment::{Assigned, Assignment};
pub use attempts::{Replay, ReplayQuery};
pub use clock::Clock;
pub use config::Config;
pub use date::date;
pub use dealer::Dealer;
pub use error::Error;
pub use keys::Keys;
pub use moves::MoveRequest;
pub use overview::RecentGames;
pub use players::{Caller, Player, Players, tidy as tidy_name};
pub use playing::Sessions;
pub use policy::SolverPolicy;
pub use pools::{Pool, SearchPools};
pub use replays::{Replays, replay_id};
pub use saved_games::SavedGames;
pub use solution::{Solution, SolveRequest, Solved};
pub use solver::{Hint, Solver};
pub use stats::{Stats, StatsQuery};
pub use table::{SessionRef, SessionTable};
pub use wire::{GameList, MoveAnswer, MoveOutcome, Rules, SessionAnswer, State};

pub type Result<T> = std::result::Result<T, Error>;
