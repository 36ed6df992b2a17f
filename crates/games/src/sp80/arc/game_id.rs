//! The names of the games that ARC clients can ask for.

use std::fmt::{self, Display};
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::words::excerpt;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub enum GameId {
    /// The built-in levels, or those of a level file.
    Listed,
    Seed(u64),
    /// A seed that is drawn for each play.
    Secret,
}

impl GameId {
    /// Of a game with a seed.
    pub const LEVELS: u32 = 6;
    /// The client reads no larger `win_levels`.
    pub const MAX_LEVELS: usize = 254;

    /// The id without its edition.
    pub fn stem(self) -> String {
        match self {
            Self::Listed => "sp80".to_owned(),
            Self::Seed(seed) => format!("sp80s{seed}"),
            Self::Secret => "sp80x".to_owned(),
        }
    }
}

impl Display for GameId {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}-p1", self.stem())
    }
}

#[derive(Debug, thiserror::Error)]
#[error("there is no game \"{0}\"; choose sp80, sp80x, or sp80s with a seed after it, such as sp80s7")]
pub struct UnknownGameId(String);

impl FromStr for GameId {
    type Err = UnknownGameId;

    /// As in ARC's client, only the part before the first `-` counts.
    fn from_str(text: &str) -> Result<Self, UnknownGameId> {
        let stem = text.split('-').next().unwrap_or_default().trim();
        let seeded = stem.strip_prefix("sp80s").and_then(|seed| seed.parse().ok()).map(Self::Seed);
        let mut candidates = [Self::Listed, Self::Secret].into_iter().chain(seeded);
        candidates.find(|id| id.stem() == stem).ok_or_else(|| UnknownGameId(excerpt(text)))
    }
}

impl From<GameId> for String {
    fn from(id: GameId) -> Self {
        id.to_string()
    }
}

impl TryFrom<String> for GameId {
    type Error = UnknownGameId;

    fn try_from(text: String) -> Result<Self, UnknownGameId> {
        text.parse()
    }
}
