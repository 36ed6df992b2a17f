//! A play of a list of levels: where it stands, and what each of its runs has cost. Its session holds the board.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Run, RunState};
use crate::sp80::board::Board;
use crate::{Deal, Status};

/// Its JSON is part of the database format.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Level {
    pub deal: Deal,
    /// The actions that score 100.
    pub baseline: u32,
}

impl Level {
    /// Without a proven par, the baseline is what the level's file states, or else the longest possible win.
    pub fn of(deal: Deal) -> Self {
        let unproven = || Self::stated_par(&deal).unwrap_or(u32::from(board(&deal).action_budget) - 1);
        Self { baseline: deal.par.unwrap_or_else(unproven), deal }
    }

    /// The `shortest_win` of a level from a file.
    pub fn stated_par(deal: &Deal) -> Option<u32> {
        board(deal).shortest_win.map(u32::from)
    }
}

fn board(deal: &Deal) -> Board {
    serde_json::from_str(deal.board.get()).expect("sp80 made the deal")
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Reset {
    /// The level begins again, at the cost of an action.
    Level,
    /// A new run begins at the first level.
    Full,
    /// In a competition, on an untouched level: it costs an action, and changes nothing else.
    Wasted,
}

#[derive(Clone)]
pub struct Campaign {
    is_competition: bool,
    /// An action has been taken since the level began or was reset.
    is_touched: bool,
    run: Run,
    earlier_runs: Arc<Vec<Run>>,
}

impl Campaign {
    pub fn new(levels: usize, is_competition: bool) -> Self {
        Self { is_competition, is_touched: false, run: Run::new(levels), earlier_runs: Arc::default() }
    }

    /// The current run.
    pub fn run(&self) -> &Run {
        &self.run
    }

    pub fn runs(&self) -> impl Iterator<Item = &Run> {
        self.earlier_runs.iter().chain([&self.run])
    }

    /// Counts an action that left its level with this status.
    pub fn act(&mut self, status: Status) {
        self.count_action();
        self.is_touched = true;
        match status {
            Status::Won => {
                self.run.levels_completed += 1;
                if self.run.levels_completed < self.run.level_actions.len() {
                    self.is_touched = false;
                } else {
                    self.run.state = RunState::Win;
                }
            }
            Status::Lost => self.run.state = RunState::GameOver,
            Status::Playing | Status::Stuck => {}
        }
    }

    /// What a reset would be now.
    pub fn next_reset(&self) -> Reset {
        match self.run.state {
            RunState::Win => Reset::Full,
            _ if self.is_touched => Reset::Level,
            _ if self.is_competition => Reset::Wasted,
            _ => Reset::Full,
        }
    }

    pub fn reset(&mut self) {
        match self.next_reset() {
            Reset::Wasted => return self.count_action(),
            Reset::Level => {
                self.count_action();
                self.run.resets += 1;
                self.run.state = RunState::NotFinished;
            }
            Reset::Full => {
                let new = Run::new(self.run.level_actions.len());
                let ended = std::mem::replace(&mut self.run, new);
                Arc::make_mut(&mut self.earlier_runs).push(ended);
            }
        }
        self.is_touched = false;
    }

    fn count_action(&mut self) {
        self.run.level_actions[self.run.levels_completed] += 1;
    }
}
