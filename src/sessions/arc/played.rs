//! What makes a session an ARC play, and what its log adds up to.

use std::sync::Arc;

use parlor_games::Control;
use parlor_games::arc::{Campaign, GameId, Level};
use serde::{Deserialize, Serialize};

use crate::sessions::log::{Damaged, Entry, Note};
use crate::store::CardId;

/// What a play's log opens with. It holds every level, so no later command has to deal.
#[derive(Serialize, Deserialize)]
pub struct Terms {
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

/// An ARC play as it stands.
#[derive(Clone)]
pub struct Played {
    pub terms: Arc<Terms>,
    pub campaign: Campaign,
    /// Its card has closed.
    pub is_closed: bool,
    pub reasoning_bytes: usize,
    /// As its replay counts them.
    attempts: u32,
    /// The attempt that begins each run.
    pub first_attempts: Vec<u32>,
}

impl Played {
    pub fn new(terms: Arc<Terms>) -> Result<Self, Damaged> {
        let campaign = Campaign::new(&terms.levels, terms.is_competition)?;
        Ok(Self {
            terms,
            campaign,
            is_closed: false,
            reasoning_bytes: 0,
            attempts: 1,
            first_attempts: vec![1],
        })
    }

    pub fn follow(&mut self, entry: &Entry) -> Result<(), Damaged> {
        self.attempts += u32::from(entry.begins_attempt());
        if matches!(entry, Entry::Redeal(Control::Retry, _)) {
            self.first_attempts.push(self.attempts);
        }
        match *entry {
            Entry::Move(text) if text == Control::Retry.word() => self.campaign.reset(),
            Entry::Redeal(Control::Retry, _) | Entry::Note(Note::WastedReset) => self.campaign.reset(),
            Entry::Move(text) => {
                self.campaign.play(text).then_some(()).ok_or_else(|| Damaged::Move(text.to_owned()))?;
            }
            Entry::Reasoning(quoted) => self.reasoning_bytes += quoted.len(),
            Entry::Note(Note::Closed) => self.is_closed = true,
            // The campaign goes on to the next level by itself.
            Entry::Redeal(..) | Entry::Tried(_) | Entry::Note(_) => {}
        }
        Ok(())
    }

    pub fn has_taken_no_action(&self) -> bool {
        self.campaign.runs().all(|run| run.actions() == 0)
    }

    /// Its boards are secret, so a review would be its player's only way to a solution.
    pub fn is_sealed(&self) -> bool {
        self.terms.secret_seed.is_some() && !self.is_closed
    }

    pub fn revealed_seed(&self) -> Option<u64> {
        self.terms.secret_seed.filter(|_| self.is_closed)
    }
}
