//! The schema's objects. Their doc comments are its descriptions.

use std::fmt::{self, Display};
use std::str::FromStr;

use async_graphql::{Enum, ID, Result, SimpleObject};
use serde::Deserialize;

use parlor_games::{Play, Status};

#[derive(Enum, Clone, Copy, PartialEq, Eq)]
#[graphql(remote = "parlor_games::Difficulty")]
pub enum Difficulty {
    Easy,
    Medium,
    Hard,
}

/// A board to start from.
#[derive(SimpleObject)]
pub struct Level {
    pub id: u32,
    pub difficulty: Difficulty,
    pub tube_capacity: u32,
    /// The colours in each tube, bottom first.
    pub tubes: Vec<Vec<String>>,
}

/// A pour. Tubes count from 1.
#[derive(SimpleObject, Clone, Copy)]
pub struct Move {
    pub from: i32,
    pub to: i32,
}

/// What the solver has proven about a level.
#[derive(SimpleObject)]
pub struct SolveResult {
    pub level: u32,
    pub solvable: bool,
    /// The search gave up, so `solvable: false` proves nothing.
    pub unknown: bool,
    /// The fewest moves, if solvable.
    pub min_moves: Option<u32>,
    /// A shortest win, such as ["1-4", "2-4"], if solvable and asked for.
    // An error inside the option gives null beside the error, and spares the other fields.
    pub path: Option<Result<Vec<String>>>,
}

/// A game in progress.
#[derive(SimpleObject)]
pub struct Game {
    /// Lets its holder play. It is also a session id for MCP and the JSON API.
    id: ID,
    /// 0 for a board of the player's own.
    level_id: u32,
    difficulty: Difficulty,
    capacity: u32,
    /// The colours in each tube, bottom first.
    tubes: Vec<Vec<String>>,
    /// The moves that stand. Undo lowers it.
    moves: u32,
    history: Vec<Move>,
    /// Each tube is empty, or full of one colour.
    solved: bool,
    /// Not solved, and no pour is possible.
    stuck: bool,
}

/// The fields of a Color Sort state or level.
#[derive(Deserialize)]
pub struct Board {
    pub tubes: Vec<Vec<String>>,
    #[serde(alias = "tube_capacity")]
    pub capacity: u32,
}

impl Board {
    pub fn of(play: &dyn Play) -> Result<Self> {
        Ok(serde_json::from_value(serde_json::to_value(play.fields())?)?)
    }
}

impl Game {
    pub fn new(id: ID, difficulty: Difficulty, play: &dyn Play) -> Result<Self> {
        let Board { tubes, capacity } = Board::of(play)?;
        Ok(Self {
            id,
            level_id: play.deal().level.unwrap_or(0),
            difficulty,
            capacity,
            tubes,
            moves: play.moves(),
            history: play.standing().iter().filter_map(|text| text.parse().ok()).collect(),
            solved: play.status() == Status::Won,
            stuck: play.status() == Status::Stuck,
        })
    }
}

impl Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}-{}", self.from, self.to)
    }
}

impl FromStr for Move {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        let (from, to) = text.split_once('-').ok_or(())?;
        Ok(Self { from: from.trim().parse().map_err(drop)?, to: to.trim().parse().map_err(drop)? })
    }
}
