//! Level files: `{"game": …, "levels": [{"id": …, "difficulty": …, …}]}`. The rest of a level is its game's.

use std::collections::HashSet;
use std::str::FromStr;

use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use serde_json::{Map, Value};

use super::document::{Document, DocumentError};
use crate::words::{clipped, excerpt};
use crate::{Deal, GameError, MAX_LEVEL, lenient};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Difficulty {
    Easy,
    Medium,
    Hard,
}

impl Difficulty {
    /// For a level that was not made to a difficulty.
    pub fn of_par(par: u32) -> Self {
        match par {
            ..=10 => Self::Easy,
            11..=19 => Self::Medium,
            _ => Self::Hard,
        }
    }
}

#[derive(Debug, thiserror::Error)]
#[error("\"{0}\" is no difficulty; use easy, medium or hard")]
pub struct UnknownDifficulty(String);

impl FromStr for Difficulty {
    type Err = UnknownDifficulty;

    fn from_str(text: &str) -> Result<Self, UnknownDifficulty> {
        match &*text.trim().to_lowercase() {
            "easy" => Ok(Self::Easy),
            "medium" => Ok(Self::Medium),
            "hard" => Ok(Self::Hard),
            _ => Err(UnknownDifficulty(excerpt(text))),
        }
    }
}

/// A level from a file. Its par is not known yet: what a file claims proves nothing.
#[derive(Debug, Clone)]
pub struct Listed {
    pub id: u32,
    pub difficulty: Option<Difficulty>,
    pub deal: Deal,
}

#[derive(Debug, thiserror::Error)]
pub enum LevelFileError {
    #[error("it is not a level file, which is JSON like {{\"levels\":[…]}}: {}", clipped(&.0.to_string(), 200))]
    NotJson(serde_json::Error),
    #[error(transparent)]
    Document(#[from] DocumentError),
    #[error("it holds no level")]
    Empty,
    #[error("level {position} of the file: {cause}")]
    Level { position: u32, cause: LevelError },
    #[error("id {0} is used twice, or is not from 1 to {MAX_LEVEL}")]
    BadId(u32),
    #[error("{0}")]
    UnknownGame(GameError),
}

#[derive(Debug, thiserror::Error)]
pub enum LevelError {
    #[error("it is not a JSON object")]
    NotAnObject,
    #[error("`id`: {0}")]
    Id(serde_json::Error),
    #[error(transparent)]
    Difficulty(#[from] UnknownDifficulty),
    #[error("{0}")]
    Board(GameError),
}

pub struct LevelFile {
    pub game: Option<String>,
    levels: Vec<Box<RawValue>>,
}

impl LevelFile {
    /// The game of a file that names none.
    pub const DEFAULT_GAME: &'static str = "color-sort";

    /// Whether `text` is meant as a level file, and not as a typed board.
    pub fn is_meant(text: &str) -> bool {
        let opens_object =
            |text: &str| text.trim_start_matches(|c: char| c.is_whitespace() || c == '[').starts_with('{');
        let is_yaml = |document: &Document| {
            let has_key = |key: &str| document.body.lines().any(|line| line.starts_with(key));
            // As a title, `game: …` is followed by lines that are no YAML.
            ["levels:", "- id:", "- tubes:"].into_iter().any(has_key)
                || has_key("game:") && document.value().is_ok()
        };
        opens_object(text)
            || Document::within_limit(text).is_some_and(|loose| opens_object(&loose.body) || is_yaml(&loose))
    }

    /// Strict JSON at any size, or a [`Document`].
    pub fn parse(text: &str) -> Result<Self, LevelFileError> {
        match Self::parse_json(text) {
            Err(LevelFileError::NotJson(fault)) if serde_json::from_str::<IgnoredAny>(text).is_err() => {
                let document = Document::within_limit(text).ok_or(DocumentError::TooLong(fault))?;
                Self::parse_json(&document.value()?.to_string())
            }
            strict => strict,
        }
    }

    /// Also takes a bare list of levels, and one level alone.
    fn parse_json(text: &str) -> Result<Self, LevelFileError> {
        #[derive(Deserialize)]
        #[serde(expecting = "an object")]
        struct Object {
            #[serde(alias = "Game")]
            game: Option<String>,
            #[serde(alias = "Levels")]
            levels: Option<Vec<Box<RawValue>>>,
        }
        let fault = LevelFileError::NotJson;
        let file = if text.trim_start().starts_with('[') {
            Self { game: None, levels: serde_json::from_str(text).map_err(fault)? }
        } else {
            match serde_json::from_str(text).map_err(fault)? {
                Object { game, levels: Some(levels) } => Self { game, levels },
                Object { game, .. } => {
                    Self { game, levels: vec![serde_json::from_str(text).map_err(fault)?] }
                }
            }
        };
        if file.levels.is_empty() { Err(LevelFileError::Empty) } else { Ok(file) }
    }

    /// The fields of its level, if it has no other.
    pub fn only_level(&self) -> Option<Map<String, Value>> {
        let [level] = &self.levels[..] else { return None };
        serde_json::from_str(level.get()).ok()
    }

    pub fn read(
        &self,
        board: impl Fn(Value) -> Result<Deal, GameError>,
    ) -> Result<Vec<Listed>, LevelFileError> {
        let read = |(position, level): (u32, &RawValue)| {
            let level = serde_json::from_str(level.get()).map_err(|_| LevelError::NotAnObject);
            let listed = level.and_then(|level| Listed::read(&board, level, position));
            listed.map_err(|cause| LevelFileError::Level { position, cause })
        };
        (1..).zip(self.levels.iter().map(Box::as_ref)).map(read).collect()
    }
}

impl Listed {
    /// A level without an `id` takes `position`.
    pub fn read(
        board: impl Fn(Value) -> Result<Deal, GameError>,
        level: Map<String, Value>,
        position: u32,
    ) -> Result<Self, LevelError> {
        let fields = level.into_iter().filter(|(_, value)| !value.is_null());
        let mut level: Map<String, Value> =
            fields.map(|(name, value)| (name.trim().to_lowercase(), value)).collect();
        let id = level.remove("id").map(lenient::whole).transpose().map_err(LevelError::Id)?;
        let difficulty =
            level.remove("difficulty").map(|word| word.as_str().unwrap_or_default().parse()).transpose()?;
        Ok(Self {
            id: id.unwrap_or(position),
            difficulty,
            deal: board(level.into()).map_err(LevelError::Board)?,
        })
    }

    /// What serving by id needs, and solving in order does not.
    pub(crate) fn check_ids(levels: &[Self]) -> Result<(), LevelFileError> {
        let mut seen = HashSet::new();
        match levels.iter().find(|level| !(1..=MAX_LEVEL).contains(&level.id) || !seen.insert(level.id)) {
            Some(level) => Err(LevelFileError::BadId(level.id)),
            None => Ok(()),
        }
    }

    /// As it stands in a level file, where `board` is its game's part.
    pub fn to_json(&self, board: Map<String, Value>) -> Map<String, Value> {
        let mut level = Map::from_iter([("id".to_owned(), self.id.into())]);
        level.extend(
            self.difficulty.map(|difficulty| ("difficulty".to_owned(), serde_json::json!(difficulty))),
        );
        level.extend(board);
        level
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_level_alone_keeps_its_game_whatever_words_it_holds() {
        let file = LevelFile::parse(r#"{"game":"ball-sort","from":"levels","tubes":[["a"],[]]}"#).unwrap();
        assert_eq!((file.game.as_deref(), file.levels.len()), (Some("ball-sort"), 1));
    }

    #[test]
    fn a_fault_quotes_only_the_start_of_a_long_value() {
        let fault =
            LevelFile::parse(&format!(r#"{{"levels":"{}"}}"#, "x".repeat(5_000))).err().unwrap().to_string();
        assert!(fault.contains("invalid type: string") && fault.len() < 300, "{fault}");
    }
}
