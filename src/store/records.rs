//! What goes into a store and what comes out.

use std::ops::AddAssign;
use std::sync::Arc;

use super::{ReplayId, RunKey, SessionId};
use crate::clock::Millis;

#[derive(Clone, Copy)]
pub enum Key {
    Session(SessionId),
    Replay(ReplayId),
}

/// The facts of a session that never change.
#[derive(Clone)]
pub struct Head {
    pub session: SessionId,
    pub replay: ReplayId,
    pub agent: Arc<str>,
    pub keep: Keep,
    /// The benchmark run that it is a task of.
    pub run: Option<RunKey>,
    pub created: Millis,
}

/// What becomes of a session that lies idle. The numbers are stored.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Keep {
    /// It expires and is deleted.
    Anonymous = 0,
    /// It expires and stays a while as a replay.
    Named = 1,
    /// It can be played for ever.
    Local = 2,
    /// It expires only when its whole run lies idle, and stays for good.
    Task = 3,
    /// It is an ARC play: it expires when its card closes, and is deleted with it.
    Card = 4,
}

impl Keep {
    pub(super) fn from_number(number: i64) -> Option<Self> {
        [Self::Anonymous, Self::Named, Self::Local, Self::Task, Self::Card]
            .into_iter()
            .find(|&keep| keep as i64 == number)
    }
}

/// The end of a log, and when its session, or any task of its run, was last used.
pub struct Tail {
    pub lines: String,
    pub seen: Millis,
    /// Where the stored log ends, if it is stored.
    pub end: Option<StoredEnd>,
}

/// Tells one log from another, so that lines are only added to the log that their writer has read.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct LogEnd {
    pub length: usize,
    pub digest: i64,
}

impl LogEnd {
    pub const EMPTY: Self = Self { length: 0, digest: 0 };

    /// The digest is FNV-1a, and part of the database format.
    pub fn after(self, lines: &str) -> Self {
        let mix = |digest: i64, byte: u8| (digest ^ i64::from(byte)).wrapping_mul(0x100_0000_01b3);
        Self { length: self.length + lines.len(), digest: lines.bytes().fold(self.digest, mix) }
    }
}

#[derive(Clone, Copy)]
pub struct StoredEnd {
    pub(super) length: usize,
    pub(super) digest: Option<i64>,
}

impl StoredEnd {
    pub fn is(self, end: LogEnd) -> bool {
        self.length == end.length && self.digest.is_none_or(|digest| digest == end.digest)
    }
}

pub struct Write {
    pub replay: ReplayId,
    /// Set on a session's first write.
    pub head: Option<Head>,
    /// The log that `lines` continue. They are stored only if the stored log ends there.
    pub at: LogEnd,
    pub lines: String,
    /// A new time of last use.
    pub seen: Option<Millis>,
    pub count: Option<Count>,
}

impl Write {
    /// The write that creates a session.
    pub fn first(head: Head, lines: String) -> Self {
        Self { replay: head.replay, head: Some(head), at: LogEnd::EMPTY, lines, seen: None, count: None }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[must_use]
pub enum Written {
    Stored,
    /// The stored log ends elsewhere: another process wrote first or deleted the session, or rows were lost.
    Outrun,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Count {
    pub agent: Arc<str>,
    pub game: std::borrow::Cow<'static, str>,
    pub tally: Tally,
}

/// Sums over the attempts that count for `/stats`.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Tally {
    pub games: i64,
    pub wins: i64,
    /// The sum of par ÷ moves over the wins.
    pub efficiency: f64,
    pub accepted: i64,
    pub refused: i64,
}

impl AddAssign for Tally {
    fn add_assign(&mut self, other: Self) {
        self.games += other.games;
        self.wins += other.wins;
        self.efficiency += other.efficiency;
        self.accepted += other.accepted;
        self.refused += other.refused;
    }
}

#[derive(Clone)]
pub struct Run {
    /// Its public id.
    pub key: RunKey,
    /// Lets its holder find the tasks' sessions.
    pub secret: String,
    pub agent: String,
    pub suite: String,
    /// Runs are ranked together only if this is equal.
    pub settings: String,
    pub ranked: bool,
    pub conditions: Conditions,
    pub withdrawn: bool,
    pub created: Millis,
    /// Begun by `parlor bench` on this database. It waits for its owner, and never expires.
    pub is_local: bool,
    /// When it expires, however busy it is, or if it is local when it stops being ranked.
    pub deadline: Option<Millis>,
    pub plan: String,
    /// The tasks' results, once all have ended.
    pub card: Option<String>,
}

/// What held on every server from a run's start to its end.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Conditions {
    /// The name had a key, and the solver was off.
    pub verified: bool,
    pub solver_off: bool,
}
