//! What the log of an ARC play adds up to.

use std::sync::Arc;

use parlor_games::arc::{Campaign, RunState};
use parlor_games::{Control, Play};

use super::log::{ArcTerms, Entry, Note};

/// An ARC play as it stands.
#[derive(Clone)]
pub struct ArcPlay {
    pub(super) play: Box<dyn Play>,
    pub terms: Arc<ArcTerms>,
    pub campaign: Campaign,
    /// The board before the last action, if that was a launch. A wasted reset shows its water again.
    pub launched_from: Option<Box<dyn Play>>,
    /// Its card has closed.
    pub is_closed: bool,
    pub reasoning_bytes: usize,
    /// As its replay counts them.
    attempts: u32,
    /// The attempt that begins each run.
    pub first_attempts: Vec<u32>,
}

impl ArcPlay {
    pub(super) fn new(play: Box<dyn Play>, terms: Arc<ArcTerms>) -> Self {
        let campaign = Campaign::new(terms.levels.len(), terms.is_competition);
        Self {
            play,
            terms,
            campaign,
            launched_from: None,
            is_closed: false,
            reasoning_bytes: 0,
            attempts: 1,
            first_attempts: vec![1],
        }
    }

    /// Is shown an entry before the board follows it.
    pub(super) fn expect(&mut self, entry: &Entry) {
        match *entry {
            Entry::Move(text) => self.launched_from = (text == "launch").then(|| self.play.clone()),
            Entry::Redeal(Control::Retry, _) => self.launched_from = None,
            _ => {}
        }
    }

    /// Counts an entry that the board has just followed.
    pub(super) fn count(&mut self, entry: &Entry) {
        self.attempts += u32::from(entry.begins_attempt());
        if matches!(entry, Entry::Redeal(Control::Retry, _)) {
            self.first_attempts.push(self.attempts);
        }
        match *entry {
            Entry::Move(text) if text == Control::Retry.word() => self.campaign.reset(),
            Entry::Redeal(Control::Retry, _) | Entry::Note(Note::WastedReset) => self.campaign.reset(),
            Entry::Move(_) if self.campaign.run().state == RunState::NotFinished => {
                self.campaign.act(self.play.status())
            }
            Entry::Reasoning(quoted) => self.reasoning_bytes += quoted.len(),
            Entry::Note(Note::Closed) => self.is_closed = true,
            Entry::Move(_) | Entry::Redeal(..) | Entry::Tried(_) | Entry::Note(_) => {}
        }
    }

    pub fn has_taken_no_action(&self) -> bool {
        self.campaign.runs().all(|run| run.actions() == 0)
    }
}
