//! What can be wrong with a board that someone else wrote. Each message says how to put it right, in words that
//! suit every front.

use std::fmt::{self, Display};

use crate::DealError;
use crate::sort::board::MAX_STACKS;
use crate::sort::palette::MAX_NAME;
use crate::sort::solver::{MAX_CAPACITY, MAX_COLORS};

/// Far more than the largest board takes, with all its decoration.
pub const MAX_TEXT: usize = 64 * 1024;

#[derive(Debug, thiserror::Error)]
#[error("{}", fault.to_string().replace('\0', stack))]
pub struct BoardError {
    pub(super) stack: &'static str,
    pub(super) fault: Fault,
}

/// In these messages `\0` stands for the game's word for a stack. Quoted text never holds one.
#[derive(Debug, Clone, thiserror::Error)]
pub enum Fault {
    #[error("{0}")]
    File(String),
    #[error("the text holds several levels; give one of them")]
    ManyLevels,
    #[error(r#"a board is lists of colour names, bottom first: [["red","blue"],["blue","red"],[]]"#)]
    NotLists,
    #[error(r#"a level needs a list of tubes: {{"tubes":[["red","blue"],["blue","red"],[]]}}"#)]
    NotALevel,
    #[error("the text is too long for one board; put many boards in a level file")]
    TooLong,
    #[error(
        "no \0s were found; write each on a line of its own, bottom colour first, and - for an empty one"
    )]
    NoStacks,
    #[error("a board has 2 to {MAX_STACKS} \0s, one per line or list; this one has {0}")]
    StackCount(usize),
    #[error("every \0 is empty; name some colours")]
    AllEmpty,
    #[error("the capacity of a \0 is 1 to {MAX_CAPACITY}, not {0}")]
    Capacity(usize),
    #[error("a board has at most {MAX_COLORS} colours; look for a misspelt one")]
    TooManyColors,
    #[error("{0} holds \"{1}\", which reads as a hidden colour; every colour must be in view")]
    Hidden(Place, String),
    #[error("{0} holds \"{1}\"; a colour is a word of up to {MAX_NAME} characters, or one emoji")]
    NotAColor(Place, String),
    #[error(
        "{0} has a gap under a colour, since {1} stands for an empty slot; remove it, or see whether the \0s are \
        listed top first"
    )]
    Gap(Place, String),
    #[error("{0} holds {1}, but the capacity is {2}")]
    Overfull(Place, usize, usize),
    #[error(
        "{0} has {1} empty marks, but a \0 has {2} slots; give each empty \0 a line of its own, with one -"
    )]
    EmptyMarks(Place, usize, usize),
    #[error("{0}")]
    Counts(String),
    #[error("{0}; if the colours really are uneven, say so")]
    Uneven(String),
    #[error("\"{0}\" seems to be one colour; put commas between the colours")]
    NoCommas(String),
    #[error(
        "the text can be read in two ways, with \"{0}\" or \"{1}\" as a \0; write one \0 per line, with commas"
    )]
    Ambiguous(String, String),
    #[error(
        "the \0s seem to be typed as columns; write each on a line of its own, or if you did, give the capacity"
    )]
    Columns,
    #[error("no \0 holds more than {0}, but each colour comes {1} times; give the capacity")]
    WhichCapacity(usize, usize),
    #[error(
        "\"{0}\" leaves open which end of a \0 comes first; write \"bottom first\" or \"top first\" in its place"
    )]
    WhichEnd(String),
    #[error("the text says that each \0 starts with its bottom; delete that, or do not ask for top first")]
    OtherEnd,
    #[error("every \0 is full; write each empty one as a line with -, or say how many to add")]
    AllFull,
    #[error(
        "line {0} is blank or has a blank cell, which may be an empty \0; write each empty one as -, or say how \
        many to add, even if none"
    )]
    Blank(usize),
    #[error("line {0} may be an empty \0 or a ruled line; write an empty \0 as one -, or delete the line")]
    Rule(usize),
    #[error(
        "\"{0}\" does not fit the board, which has {1} \0s, {2} of them empty; write each empty one as -, or say how \
        many to add, even if none"
    )]
    FalseClaim(String, usize, usize),
}

/// A stack's number in its game, and its line if it was typed.
#[derive(Debug, Clone, Copy)]
pub struct Place(pub u32, pub Option<usize>);

impl Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "\0 {}", self.0)?;
        self.1.map_or(Ok(()), |line| write!(f, " (line {line})"))
    }
}

impl DealError {
    /// The field of [`crate::Setup`] that may put a sort board right, for a front to name in its own way.
    pub fn remedy(&self) -> Option<&'static str> {
        match self.fault()? {
            Fault::AllFull | Fault::Blank(_) | Fault::FalseClaim(..) => Some("empty"),
            Fault::Gap(..) => Some("top_first"),
            Fault::Columns | Fault::WhichCapacity(..) => Some("capacity"),
            Fault::Uneven(_) => Some("uneven"),
            _ => None,
        }
    }

    /// Whether a sort board was refused because it lists no room to move in.
    pub fn is_all_full(&self) -> bool {
        matches!(self.fault(), Some(Fault::AllFull))
    }

    fn fault(&self) -> Option<&Fault> {
        let Self::Refused(cause) = self else { return None };
        cause.downcast_ref().map(|error: &BoardError| &error.fault)
    }
}
