//! What can be wrong with a board that someone else made. Each message says how to put it right.

use crate::sort::board::MAX_STACKS;
use crate::sort::solver::{MAX_CAPACITY, MAX_COLORS};
use crate::words::all_of;

/// Far more than the largest board takes, with all its decoration.
pub const MAX_TEXT: usize = 64 * 1024;
pub const MAX_NAME: usize = 24;

/// What the game calls a stack: a tube or a bolt.
type Noun = &'static str;

#[derive(Debug, thiserror::Error)]
pub enum BoardError {
    #[error(transparent)]
    Level(#[from] serde_json::Error),
    #[error(r#"a board is lists of colour names, bottom first: [["red","blue"],["blue","red"],[]]"#)]
    NotLists,
    #[error("a typed board is at most {} KiB; put many boards in a level file", MAX_TEXT / 1024)]
    TextTooLong,
    #[error(
        "the {stack}s seem to be typed as columns; write each on a line of its own, bottom colour first, or \
        if you did, give the capacity and leave out any line of {stack} numbers"
    )]
    Columns { stack: Noun },
    #[error("the title says that each {stack} starts with its top; add --top-first")]
    TitleSaysTopFirst { stack: Noun },
    #[error("a board has 2 to {MAX_STACKS} {stack}s, one per line or list; this one has {count}")]
    StackCount { stack: Noun, count: usize },
    #[error("{stack} {number} {cause}")]
    Stack { stack: Noun, number: u32, cause: StackError },
    #[error("every {stack} is empty; name some colours")]
    AllEmpty { stack: Noun },
    #[error("every {stack} is full; write each empty one as a line with -, or set `empty` (--empty 2)")]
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
    #[error("the colours add up to {}, expected {capacity} of each; {advice}", all_of(wrong))]
    ColorCounts { wrong: Vec<String>, capacity: usize, advice: &'static str },
}

/// Its message reads on from the stack's name.
#[derive(Debug, thiserror::Error)]
pub enum StackError {
    #[error("holds {count}, but the capacity is {capacity}")]
    Overfull { count: usize, capacity: usize },
    #[error(
        "has a gap under a colour, since - and `empty` stand for an empty slot; remove the mark, or if the \
        list does not start at the {} --top-first",
        if *top_first { "top, leave out" } else { "bottom, use" }
    )]
    Gap { top_first: bool },
    #[error("has a hidden colour (?); only a board whose colours are all in view can be solved")]
    HiddenColor,
    #[error("holds \"{0}\"; a colour is a word of up to {MAX_NAME} characters, or one emoji")]
    NotAColor(String),
}
