//! A play of a list of levels: where it stands, what it shows, and what each of its runs has cost.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Frame, Run, RunState, animation};
use crate::sp80::board::{Board, FRAME};
use crate::sp80::frame::frame;
use crate::sp80::geometry::Direction;
use crate::sp80::moves::{Effect, Move, Pixel};
use crate::sp80::state::State;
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

/// ARC's actions, in the order of their numbers.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Action {
    Up,
    Down,
    Left,
    Right,
    Launch,
    Click {
        x: u16,
        y: u16,
    },
    /// It only spends an action of the budget.
    Wait,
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
    openings: Arc<[State]>,
    is_competition: bool,
    state: State,
    /// An action has been taken since the level began or was reset.
    is_touched: bool,
    /// The position before the last action, if water ran.
    launched_from: Option<State>,
    run: Run,
    earlier_runs: Arc<Vec<Run>>,
}

impl Campaign {
    pub fn new(levels: &[Level], is_competition: bool) -> serde_json::Result<Self> {
        let openings =
            levels.iter().map(|level| serde_json::from_str(level.deal.board.get()).map(State::new));
        let openings: Arc<[State]> = openings.collect::<Result<_, _>>()?;
        Ok(Self {
            state: openings.first().ok_or_else(|| serde::de::Error::custom("there is no level"))?.clone(),
            is_competition,
            is_touched: false,
            launched_from: None,
            run: Run::new(openings.len()),
            earlier_runs: Arc::default(),
            openings,
        })
    }

    /// The current run.
    pub fn run(&self) -> &Run {
        &self.run
    }

    pub fn runs(&self) -> impl Iterator<Item = &Run> {
        self.earlier_runs.iter().chain([&self.run])
    }

    /// The short text of the move that `action` is here.
    pub fn move_for(&self, action: Action) -> String {
        let slide = |direction| Move::Slide { direction };
        // No piece can lie at the spouts' edge.
        let empty = if self.state.board.is_turned() { FRAME as u16 - 1 } else { 0 };
        let mv = match action {
            Action::Up => slide(Direction::Up),
            Action::Down => slide(Direction::Down),
            Action::Left => slide(Direction::Left),
            Action::Right => slide(Direction::Right),
            Action::Launch => Move::Launch,
            Action::Click { x, y } => Move::Click(Pixel { x, y }),
            Action::Wait => Move::Click(Pixel { x: empty, y: empty }),
        };
        mv.to_string()
    }

    /// Makes a move, and goes on to the next level if it wins. It is false if the rules refuse the move.
    pub fn play(&mut self, text: &str) -> bool {
        let before = self.state.clone();
        let Some(event) = text.parse().ok().and_then(|mv| self.state.play(mv).ok()) else { return false };
        self.count_action();
        self.is_touched = true;
        self.launched_from = matches!(event.effect, Effect::Launched { .. }).then_some(before);
        match self.state.status {
            Status::Won => {
                self.run.levels_completed += 1;
                match self.openings.get(self.run.levels_completed) {
                    Some(next) => (self.state, self.is_touched) = (next.clone(), false),
                    None => self.run.state = RunState::Win,
                }
            }
            Status::Lost => self.run.state = RunState::GameOver,
            Status::Playing | Status::Stuck => {}
        }
        true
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
                let ended = std::mem::replace(&mut self.run, Run::new(self.openings.len()));
                Arc::make_mut(&mut self.earlier_runs).push(ended);
            }
        }
        self.state = self.openings[self.run.levels_completed].clone();
        (self.is_touched, self.launched_from) = (false, None);
    }

    fn count_action(&mut self) {
        self.run.level_actions[self.run.levels_completed] += 1;
    }

    /// What the last action or reset showed. The last frame is the current one.
    pub fn frames(&self) -> Vec<Frame> {
        let mut frames = self.launched_from.as_ref().map(animation::launch).unwrap_or_default();
        if self.run.state != RunState::Win {
            frames.push(frame(&self.state));
        }
        frames
    }
}
