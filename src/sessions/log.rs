//! A session's log: one line per entry. The same text is held in memory and stored, so it is part of the
//! database format.
//!
//! ```text
//! open {"game":"fix-bolto","deal":{"level":1,"par":10,"board":…}}
//! 0-3
//! !refused
//! next {"level":2,"par":10,"board":…}
//! ```

use std::borrow::Cow;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::assignment::Assignment;
use super::upgrade;
use crate::clock::Millis;
use crate::store::CardId;
use parlor_games::arc::{GameId, Level};
use parlor_games::{Catalog, Control, Deal, Finding, PlayOptions};

/// The first line.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Opening {
    pub game: Cow<'static, str>,
    pub deal: Deal,
    #[serde(default, skip_serializing_if = "is_default")]
    pub options: PlayOptions,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub task: Option<Assignment>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub arc: Option<Arc<ArcTerms>>,
}

/// What an ARC play's log opens with. It holds every level, so no later command has to deal.
#[derive(Serialize, Deserialize)]
pub struct ArcTerms {
    pub game: GameId,
    pub card: CardId,
    /// A hash of the card's key.
    pub owner: String,
    pub is_competition: bool,
    /// The deals do not have it, so nothing that shows a deal can give it away.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub secret_seed: Option<u64>,
    pub levels: Arc<[Level]>,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl Opening {
    pub fn line(&self) -> String {
        format!("open {}\n", json(self))
    }

    /// The opening of `log`, and the lines after it.
    pub fn read<'a>(catalog: &Catalog, log: &'a str) -> Result<(Self, &'a str), Damaged> {
        let (first, rest) =
            log.strip_prefix("open ").and_then(|log| log.split_once('\n')).ok_or(Damaged::Opening)?;
        let opening = serde_json::from_str(first);
        Ok((opening.or_else(|_| serde_json::from_value(upgrade::opening(catalog, first)?))?, rest))
    }
}

/// Every later line.
pub enum Entry<'a> {
    /// An accepted move, as its short text.
    Move(&'a str),
    /// An accepted move that brought a new board.
    Redeal(Control, Deal),
    /// What the player said of the move before, as a JSON string.
    Reasoning(&'a str),
    /// The short text of the move that a task refuses in the next line.
    Tried(&'a str),
    Note(Note),
}

/// Something that happened without changing the board.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Note {
    Refused,
    Hinted,
    /// A copy of this session was made.
    Forked,
    /// This session is such a copy, from here on.
    Copied,
    /// What a search showed about a task.
    Found(Finding),
    TokenLimit,
    TimeLimit,
    Expired,
    /// A task's one plan has been played, without a win.
    PlanOver,
    /// A hash of the moves just refused, by which a resend is told from another try.
    Sent(u32),
    /// When a task's player was first given its board.
    Shown(Millis),
    /// How long a task took from then.
    Took(Millis),
    /// An ARC competition's reset of an untouched level.
    WastedReset,
    /// The card of an ARC play has closed.
    Closed,
}

const NEAREST: &str = "!nearest ";
const SHOWN: &str = "!shown ";
const SENT: &str = "!sent ";
const TRIED: &str = "!tried ";
const TOOK: &str = "!took ";
const REASONING: &str = "!reasoning ";
const NOTES: [(Note, &str); 11] = [
    (Note::Refused, "!refused"),
    (Note::Hinted, "!hinted"),
    (Note::Forked, "!forked"),
    (Note::Copied, "!copied"),
    (Note::Found(Finding::DeadEnd), "!dead_end"),
    (Note::TokenLimit, "!token_limit"),
    (Note::TimeLimit, "!time_limit"),
    (Note::Expired, "!expired"),
    (Note::PlanOver, "!plan_over"),
    (Note::WastedReset, "!wasted_reset"),
    (Note::Closed, "!closed"),
];

impl<'a> Entry<'a> {
    pub fn read(line: &'a str) -> Result<Self, Damaged> {
        if let Some(&(note, _)) = NOTES.iter().find(|(_, word)| *word == line) {
            return Ok(Self::Note(note));
        }
        let with_number = (number_after(NEAREST, line)
            .map(|distance| Note::Found(Finding::Nearest(distance))))
        .or_else(|| number_after(SHOWN, line).map(Note::Shown))
        .or_else(|| number_after(SENT, line).map(Note::Sent))
        .or_else(|| number_after(TOOK, line).map(Note::Took));
        if let Some(note) = with_number {
            return Ok(Self::Note(note));
        }
        if let Some(quoted) = line.strip_prefix(REASONING) {
            return Ok(Self::Reasoning(quoted));
        }
        for control in [Control::Next, Control::Retry] {
            if let Some(deal) = line.strip_prefix(control.word()).filter(|deal| deal.starts_with(" {")) {
                return Ok(Self::Redeal(control, serde_json::from_str(deal)?));
            }
        }
        Ok(line.strip_prefix(TRIED).map_or(Self::Move(line), Self::Tried))
    }

    pub fn begins_attempt(&self) -> bool {
        matches!(self, Self::Redeal(..)) || matches!(self, Self::Move(text) if *text == Control::Retry.word())
    }

    /// Whether it belongs to the move before it.
    pub fn is_remark(&self) -> bool {
        matches!(
            self,
            Self::Note(Note::Found(_) | Note::TokenLimit | Note::TimeLimit | Note::PlanOver | Note::Took(_))
        )
    }

    /// Whether it is something that a request did, and would do again from the same position.
    pub fn is_action(&self) -> bool {
        matches!(self, Self::Move(_) | Self::Note(Note::Refused | Note::Sent(_)))
    }

    pub fn write(&self, log: &mut String) {
        match self {
            Self::Move(text) => log.push_str(text),
            Self::Tried(text) => log.extend([TRIED, text]),
            Self::Redeal(control, deal) => log.extend([control.word(), " ", &json(deal)]),
            Self::Reasoning(quoted) => log.extend([REASONING, quoted]),
            Self::Note(Note::Found(Finding::Nearest(distance))) => {
                log.extend([NEAREST, &distance.to_string()])
            }
            Self::Note(Note::Shown(time)) => log.extend([SHOWN, &time.to_string()]),
            Self::Note(Note::Sent(hash)) => log.extend([SENT, &hash.to_string()]),
            Self::Note(Note::Took(millis)) => log.extend([TOOK, &millis.to_string()]),
            Self::Note(note) => {
                log.extend(NOTES.iter().filter(|(known, _)| known == note).map(|(_, word)| *word))
            }
        }
        log.push('\n');
    }
}

fn number_after<T: std::str::FromStr>(word: &str, line: &str) -> Option<T> {
    line.strip_prefix(word)?.parse().ok()
}

pub fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("what is stored is plain data")
}

/// A stored log that this version cannot replay.
#[derive(Debug, thiserror::Error)]
pub enum Damaged {
    #[error("a log has no opening line")]
    Opening,
    #[error("a log lacks a row, or has one of another log")]
    Gap,
    #[error("a log has an unreadable line: {0}")]
    Json(#[from] serde_json::Error),
    #[error("a log is of an unknown game: {0}")]
    Game(#[from] parlor_games::UnknownGame),
    #[error("a log has a move that the rules refuse: {0}")]
    Move(String),
}

impl From<Damaged> for crate::error::Error {
    fn from(damaged: Damaged) -> Self {
        tracing::error!(cause = %damaged, "internal fault");
        Self::Damaged
    }
}
