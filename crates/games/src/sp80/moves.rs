//! What a player sends, and what comes back. Both are as seen on the screen.

use std::fmt::{self, Display};
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::geometry::Direction;
use super::launch::Launch;
use crate::lenient;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
pub enum Move {
    #[serde(rename = "move")]
    Slide {
        direction: Direction,
    },
    Click(Pixel),
    /// The same as a click on that piece.
    Select {
        piece: Letter,
    },
    Launch,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Pixel {
    #[serde(deserialize_with = "lenient::whole")]
    pub x: u16,
    #[serde(deserialize_with = "lenient::whole")]
    pub y: u16,
}

/// A piece, by its index. It is written as the letter that texts and pictures give it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "char", try_from = "char")]
pub struct Letter(pub u8);

impl From<Letter> for char {
    fn from(Letter(piece): Letter) -> Self {
        letter(piece.into())
    }
}

impl TryFrom<char> for Letter {
    type Error = &'static str;

    fn try_from(letter: char) -> Result<Self, Self::Error> {
        let index = || Self(letter.to_ascii_uppercase() as u8 - b'A');
        letter.is_ascii_alphabetic().then(index).ok_or("a piece is named by its letter")
    }
}

impl Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Slide { direction } => f.write_str(direction.word()),
            Self::Click(Pixel { x, y }) => write!(f, "click {x} {y}"),
            Self::Select { piece } => write!(f, "select {}", char::from(*piece)),
            Self::Launch => f.write_str("launch"),
        }
    }
}

impl FromStr for Move {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        if let Some(pixel) = text.strip_prefix("click") {
            let mut numbers = pixel.split([' ', ',', '(', ')']).filter(|n| !n.is_empty()).map(str::parse);
            return match (numbers.next(), numbers.next(), numbers.next()) {
                (Some(Ok(x)), Some(Ok(y)), None) => Ok(Self::Click(Pixel { x, y })),
                _ => Err(()),
            };
        }
        if let Some(name) = text.strip_prefix("select") {
            let name = name.trim_start().strip_prefix("piece").unwrap_or(name).trim();
            return Ok(Self::Select { piece: name.parse::<char>().map_err(drop)?.try_into().map_err(drop)? });
        }
        let word = text.strip_prefix("move ").unwrap_or(text);
        match Direction::ALL.into_iter().find(|direction| direction.word() == word) {
            Some(direction) => Ok(Self::Slide { direction }),
            None if text == "launch" => Ok(Self::Launch),
            None => Err(()),
        }
    }
}

/// What texts and pictures call the piece with this index.
pub fn letter(piece: usize) -> char {
    char::from(b'A' + piece as u8)
}

#[derive(Debug, Serialize)]
pub struct Event {
    #[serde(flatten)]
    pub effect: Effect,
    /// This action used up the budget.
    #[serde(skip)]
    pub was_last: bool,
}

#[derive(Debug, Serialize)]
#[serde(tag = "effect", rename_all = "snake_case")]
pub enum Effect {
    Moved {
        piece: usize,
        direction: Direction,
    },
    Blocked {
        piece: usize,
        direction: Direction,
    },
    Selected {
        piece: usize,
    },
    Missed,
    Launched {
        #[serde(flatten)]
        launch: Launch,
        #[serde(skip)]
        launches_left: u8,
        #[serde(skip)]
        selected: usize,
    },
    /// A launch with no launch or no action to spare.
    Fizzled,
}

impl Display for Event {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.effect {
            Effect::Moved { piece, direction } => write!(f, "Moved {} {}.", letter(piece), direction.word()),
            Effect::Blocked { piece, direction } => {
                write!(f, "{} cannot go further {}, and stays.", letter(piece), direction.word())
            }
            Effect::Selected { piece } => write!(f, "Selected {}.", letter(piece)),
            Effect::Missed => f.write_str("The click hit no piece."),
            Effect::Launched { ref launch, .. } if launch.wins() => launch.fmt(f),
            Effect::Launched { ref launch, launches_left: 0, .. } => {
                write!(f, "{launch} That was the last launch, so this attempt cannot be won.")
            }
            Effect::Launched { ref launch, launches_left, selected } => {
                write!(f, "{launch} Launches left: {launches_left}. {} is selected.", letter(selected))
            }
            Effect::Fizzled if self.was_last => f.write_str("Nothing flowed."),
            Effect::Fizzled => f.write_str("No launch was left, so the attempt is lost."),
        }?;
        if self.was_last { f.write_str(" That was the last action, so the attempt is lost.") } else { Ok(()) }
    }
}
