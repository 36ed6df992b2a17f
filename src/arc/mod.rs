//! ARC-AGI-3's scorecards and plays. A play is a session, and a card follows from the logs of its plays.
//!
//! | Part | Job |
//! | --- | --- |
//! | [`Games`] | Deals the levels of each game, with their baselines |
//! | [`Cards`] | Opens, reads, closes and expires scorecards |
//! | [`Commands`] | Starts a play on a card, and takes its commands |

mod cards;
mod commands;
mod games;
mod reasoning;
mod scorecard;

use parlor_games::arc::UnknownGameId;
use serde::Serialize;
use sha2::{Digest, Sha256};

use crate::players::{Caller, Keys};
use crate::store::StoreError;
use crate::{error, limits};
pub use cards::{CardOpening, Cards};
pub use commands::{Command, Commands, PlayRef};
pub use games::{Games, Listing};
pub use scorecard::{PublicCard, Scorecard};

/// Who sent a request.
pub struct Sender {
    pub key: String,
    pub caller: Caller,
}

impl Sender {
    /// All that is kept of a key, which may be its holder's real one.
    fn owner(&self) -> String {
        let hash = Sha256::new_with_prefix("parlor arc key\0").chain_update(&self.key).finalize();
        hash.iter().map(|byte| format!("{byte:02x}")).collect()
    }

    /// ARC's client sends no `Authorization`, so its key may be the token of a reserved name.
    fn caller(&self, keys: &Keys) -> Caller {
        let token = self.caller.token.clone().or_else(|| keys.name_of(&self.key).map(|_| self.key.clone()));
        Caller { token, ..self.caller.clone() }
    }
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    UnknownGame(#[from] UnknownGameId),
    #[error("this key has no such scorecard; open one, and send the key that opened it")]
    UnknownCard,
    #[error("this scorecard is closed; open another to play on")]
    ClosedCard,
    #[error("a competition's scorecard is hidden until it is closed")]
    HiddenCard,
    #[error(
        "there is no such play of this game, or its scorecard is closed; send RESET with an open `card_id` and no `guid`"
    )]
    UnknownPlay,
    #[error("this play is on another scorecard; send its `card_id`, or RESET without `guid`")]
    OtherCard,
    #[error("this play belongs to another key; send the key that opened its scorecard")]
    ForeignPlay,
    #[error("this run is over; send RESET to play on")]
    RunOver,
    #[error("a competition allows one play of each game; go on with its `guid`")]
    AlreadyPlayed,
    #[error("a key may have at most {} open scorecards; close one", limits::OPEN_CARDS_PER_KEY)]
    TooManyCards,
    #[error("a scorecard holds at most {} plays; open another", limits::PLAYS_PER_CARD)]
    TooManyPlays,
    #[error("a play holds at most {} runs; send RESET without `guid`", limits::RUNS_PER_PLAY)]
    TooManyRuns,
    #[error(transparent)]
    Session(#[from] error::Error),
}

impl From<StoreError> for Error {
    fn from(cause: StoreError) -> Self {
        Self::Session(cause.into())
    }
}

pub type Result<T> = std::result::Result<T, Error>;

fn check_size(field: &str, value: &impl Serialize) -> error::Result<()> {
    let (size, most) = (crate::sessions::json(value).len(), limits::ARC_FIELD_BYTES);
    let fault = || error::Error::Invalid(format!("`{field}` has {size} bytes; send at most {most}"));
    (size <= most).then_some(()).ok_or_else(fault)
}
