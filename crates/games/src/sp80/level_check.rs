//! What a level from a file must satisfy.

use super::board::{Board, MAX_PIECES, MAX_SIZE, TOP_ROW};
use super::geometry::{Direction, Rect};
use crate::words::clipped;

const MAX_CUPS: usize = 8;
const MAX_SPOUTS: usize = 8;
const MAX_ACTIONS: u16 = 1000;

#[derive(Debug, thiserror::Error)]
pub enum LevelError {
    #[error("{}", clipped(&.0.to_string(), 200))]
    Unreadable(serde_path_to_error::Error<serde_json::Error>),
    #[error("`size` must be 16 or {MAX_SIZE}")]
    Size,
    #[error("`rotation` must be 0 or 180")]
    Rotation,
    #[error("`action_budget` must be from 2 to {MAX_ACTIONS}")]
    ActionBudget,
    #[error("`{name}` must list {least} to {most}, not {count}")]
    Count { name: &'static str, least: usize, most: usize, count: usize },
    #[error("{name} {number} must be on the board, clear of walls, spouts and cups")]
    Misplaced { name: &'static str, number: usize },
    #[error("a cup `opens` up, left or right")]
    CupOpensDown,
    #[error("piece {number} {fault}")]
    PieceShape { number: usize, fault: &'static str },
    #[error(
        "piece {0} must start on the board, in row {TOP_ROW} or below, off the walls and a cell away from every cup"
    )]
    PieceStart(usize),
}

impl Board {
    /// Everything else in this game relies on these checks.
    pub fn checked(self) -> Result<Self, LevelError> {
        self.check_numbers()?;
        self.check_places()?;
        Ok(self)
    }

    fn check_numbers(&self) -> Result<(), LevelError> {
        if ![16, MAX_SIZE].contains(&self.size.into()) {
            return Err(LevelError::Size);
        }
        if ![0, 180].contains(&self.rotation) {
            return Err(LevelError::Rotation);
        }
        if !(2..=MAX_ACTIONS).contains(&self.action_budget) {
            return Err(LevelError::ActionBudget);
        }
        for (name, count, least, most) in [
            ("spouts", self.spouts.len(), 1, MAX_SPOUTS),
            ("walls", self.walls.len(), 0, 3),
            ("cups", self.cups.len(), 1, MAX_CUPS),
            ("pieces", self.pieces.len(), 1, MAX_PIECES),
        ] {
            if !(least..=most).contains(&count) {
                return Err(LevelError::Count { name, least, most, count });
            }
        }
        Ok(())
    }

    fn check_places(&self) -> Result<(), LevelError> {
        let mut taken: Vec<Rect> = Vec::new();
        let spouts = (1..).zip(self.sources()).map(|(n, (spout, _))| ("spout", n, Rect::new(spout, 1, 2)));
        let cups = (1..).zip(&self.cups).map(|(n, cup)| ("cup", n, cup.rect()));
        for (name, number, rect) in spouts.chain(cups) {
            if !self.is_inside_walls(rect) || taken.iter().any(|other| other.meets(rect)) {
                return Err(LevelError::Misplaced { name, number });
            }
            taken.push(rect);
        }
        if self.cups.iter().any(|cup| cup.opens == Direction::Down) {
            return Err(LevelError::CupOpensDown);
        }
        for (number, piece) in (1..).zip(&self.pieces) {
            if let Some(fault) = piece.fault() {
                return Err(LevelError::PieceShape { number, fault });
            }
            if !self.admits(piece.rect(piece.start())) {
                return Err(LevelError::PieceStart(number));
            }
        }
        Ok(())
    }
}
