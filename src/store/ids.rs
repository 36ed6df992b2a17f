//! The two names of a session: a secret one to play it, and a public one to watch it.

use std::fmt::{self, Display};
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use uuid::Uuid;

/// It has no `Debug`, so that it cannot slip into a log.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct SessionId(Uuid);

impl SessionId {
    /// Starts with a letter, because some clients turn an id that starts with a digit into a number.
    pub fn random() -> Self {
        let mut bytes: [u8; 16] = rand::random();
        bytes[0] = rand::random_range(0xa0..=0xff);
        Self(uuid::Builder::from_random_bytes(bytes).into_uuid())
    }
}

impl Display for SessionId {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl FromStr for SessionId {
    type Err = uuid::Error;

    fn from_str(text: &str) -> Result<Self, uuid::Error> {
        text.trim().parse().map(Self)
    }
}

/// 63 random bits, which are also the session's key in the database.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ReplayId(pub(super) i64);

impl ReplayId {
    pub fn random() -> Self {
        Self(rand::random_range(0..=i64::MAX))
    }

    /// An even spread of ids over `count` places.
    pub fn place_among(self, count: usize) -> usize {
        self.0 as usize % count
    }
}

impl Display for ReplayId {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "r{:016x}", self.0)
    }
}

impl FromStr for ReplayId {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        let digits = text.trim().strip_prefix(['r', 'R']).ok_or(())?;
        i64::from_str_radix(digits, 16).map(Self).map_err(drop)
    }
}

impl Serialize for ReplayId {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for ReplayId {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(|()| serde::de::Error::custom("not a replay id"))
    }
}

/// The public id of a benchmark run, of the same form as a session's.
pub type RunKey = ReplayId;

/// The id of an ARC scorecard, of the same form as a session's.
pub type CardId = SessionId;
