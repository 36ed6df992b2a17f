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
}

pub struct Write {
    pub replay: ReplayId,
    /// Set on a session's first write.
    pub head: Option<Head>,
    /// The length of the log that `lines` continue. Of two writes at one place, only one is stored.
    pub at: usize,
    pub lines: String,
    /// A new time of last use.
    pub seen: Option<Millis>,
    pub count: Option<Count>,
}

impl Write {
    /// The write that creates a session.
    pub fn first(head: Head, lines: String) -> Self {
        Self { replay: head.replay, head: Some(head), at: 0, lines, seen: None, count: None }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[must_use]
pub enum Written {
    Stored,
    /// Another process wrote there first, or deleted the session.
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
    /// When it expires, however busy it is.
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
