//! What can be wrong with a board that someone else made. Each message says how to put it right, in words that
//! suit every front.

use crate::sort::board::MAX_STACKS;
use crate::sort::solver::{MAX_CAPACITY, MAX_COLORS};
use crate::{DealError, LevelFileError};

/// Far more than the largest board takes, with all its decoration.
pub const MAX_TEXT: usize = 64 * 1024;
pub const MAX_NAME: usize = 24;

/// What the game calls a stack: a tube or a bolt.
type Noun = &'static str;

#[derive(Debug, thiserror::Error)]
pub enum BoardError {
    #[error(transparent)]
    File(Box<LevelFileError>),
    #[error("the text holds several levels; give one of them")]
    ManyLevels,
    #[error(r#"a level needs a list of tubes: {{"tubes":[["red","blue"],["blue","red"],[]]}}"#)]
    NoStacks,
    #[error("the capacity {0}")]
    NotACapacity(serde_json::Error),
    #[error(r#"a board is lists of colour names, bottom first: [["red","blue"],["blue","red"],[]]"#)]
    NotLists,
    #[error("a typed board is at most {} KiB; put many boards in a level file", MAX_TEXT / 1024)]
    TextTooLong,
    #[error(
        "the {stack}s seem to be typed as columns; write each on a line of its own, bottom colour first, or \
        if you did, give the capacity and leave out any line of {stack} numbers"
    )]
    Columns { stack: Noun },
    #[error(
        "no {stack} was found with more than one colour; write each {stack} on one line, bottom colour first, or \
        give a capacity of 1"
    )]
    OneColorEach { stack: Noun },
    #[error("the title says that each {stack} starts with its top; choose top first")]
    TitleSaysTopFirst { stack: Noun },
    #[error("a board has 2 to {MAX_STACKS} {stack}s, one per line or list; this one has {count}")]
    StackCount { stack: Noun, count: usize },
    #[error("{stack} {number} {cause}")]
    Stack { stack: Noun, number: u32, cause: StackError },
    #[error("every {stack} is empty; name some colours")]
    AllEmpty { stack: Noun },
    #[error("every {stack} is full; write each empty one as a line with -, or say how many to add")]
    AllFull { stack: Noun },
    #[error(
        "one line has {marks} empty marks, but a {stack} has {capacity} slots; give each empty {stack} a line \
        of its own, or look for a line that is too long"
    )]
    EmptyMarks { stack: Noun, marks: usize, capacity: usize },
    #[error("the capacity of a {stack} is 1 to {MAX_CAPACITY}, not {capacity}")]
    Capacity { stack: Noun, capacity: usize },
    #[error("a board has at most {MAX_COLORS} colours; look for a misspelt one")]
    TooManyColors,
    #[error("{0}")]
    ColorCounts(String),
    #[error(
        "\"{mark}\" seems to mark empty slots, but lies under a colour in {stack} {number}; if it is a colour \
        too, write the empty slots as -, and if not, see whether the {stack}s are listed top first"
    )]
    BuriedPadding { stack: Noun, number: usize, mark: String },
}

impl From<LevelFileError> for BoardError {
    fn from(cause: LevelFileError) -> Self {
        Self::File(cause.into())
    }
}

impl DealError {
    /// The field of [`crate::Setup`] that may put a sort board right, for a front to name in its own way.
    pub fn remedy(&self) -> Option<&'static str> {
        let Self::Refused(cause) = self else { return None };
        match cause.downcast_ref()? {
            BoardError::AllFull { .. } => Some("empty"),
            BoardError::TitleSaysTopFirst { .. }
            | BoardError::BuriedPadding { .. }
            | BoardError::Stack { cause: StackError::Gap { .. }, .. } => Some("top_first"),
            _ => None,
        }
    }
}

/// Its message reads on from the stack's name.
#[derive(Debug, thiserror::Error)]
pub enum StackError {
    #[error("holds {count}, but the capacity is {capacity}")]
    Overfull { count: usize, capacity: usize },
    #[error(
        "has a gap under a colour, since -, null and \"empty\" stand for a free slot; remove the mark, or if the \
        list does not start at the {} top first",
        if *top_first { "top, turn off" } else { "bottom, choose" }
    )]
    Gap { top_first: bool },
    #[error(
        "holds \"{0}\", which reads as a hidden colour; every colour must be in view, and no text may \
        follow the board"
    )]
    HiddenColor(String),
    #[error("holds \"{0}\"; a colour is a word of up to {MAX_NAME} characters, or one emoji")]
    NotAColor(String),
}
