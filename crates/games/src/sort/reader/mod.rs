//! Checks a board that someone else made: on the wire, in a level file, or typed.

mod columns;
mod dividers;
mod error;
#[cfg(test)]
mod tests;
mod tokens;
mod typed;

use serde::Deserialize;
use serde_json::{Value, json};
use unicode_segmentation::UnicodeSegmentation;

use super::board::{Board, MAX_STACKS};
use super::palette::Palette;
use super::solver::{MAX_CAPACITY, MAX_COLORS, Rules};
use super::variant::Variant;
use crate::words::{excerpt, is_invisible};
use crate::{Setup, lenient};
use error::{BoardError, MAX_NAME, StackError};
use tokens::{folded, is_vacancy};
use typed::Typed;

impl Variant {
    pub fn read_level(&self, level: Value) -> Result<Board, BoardError> {
        #[derive(Deserialize)]
        struct Level {
            #[serde(alias = "bolts")]
            tubes: Value,
            #[serde(
                default,
                alias = "tubecapacity",
                alias = "capacity",
                deserialize_with = "lenient::optional_whole"
            )]
            tube_capacity: Option<u32>,
        }
        let level = Level::deserialize(level)?;
        self.read(&level.tubes, &Setup { capacity: level.tube_capacity, ..Setup::default() })
    }

    pub fn write_level(board: &Board) -> Value {
        json!({ "tube_capacity": board.capacity(), "tubes": board.named() })
    }

    /// `board` is lists of colour names, or typed text. `setup` says how to read it.
    pub fn read(&self, board: &Value, setup: &Setup) -> Result<Board, BoardError> {
        let stack = self.stack;
        let Typed { stacks: rows, capacity: stated, says_top_first, is_in_columns } = match board {
            Value::String(text) => typed::parse(text, setup)?,
            _ => Typed { stacks: lists(board)?, ..Typed::default() },
        };
        if is_in_columns {
            return Err(BoardError::Columns { stack });
        }
        if says_top_first && !setup.top_first {
            return Err(BoardError::TitleSaysTopFirst { stack });
        }
        let count = rows.len().saturating_add(setup.empty.unwrap_or(0) as usize);
        if !(2..=MAX_STACKS).contains(&count) {
            return Err(BoardError::StackCount { stack, count });
        }
        let stacks = (self.first..).zip(&rows).map(|(number, row)| {
            items(row, setup.top_first).map_err(|cause| BoardError::Stack { stack, number, cause })
        });
        let mut stacks = stacks.collect::<Result<Vec<_>, _>>()?;
        // A row of nothing but blanks is one empty stack, however many dashes drew it.
        let widest =
            rows.iter().zip(&stacks).filter(|(_, items)| !items.is_empty()).map(|(row, _)| row.len()).max();
        let widest = widest.ok_or(BoardError::AllEmpty { stack })?;
        stacks.resize(count, Vec::new());

        let counts = census(&stacks)?;
        let capacity = match setup.capacity.or(stated) {
            Some(capacity) => capacity as usize,
            None => guess_capacity(&stacks, &counts, widest),
        };
        self.check_room(&stacks, capacity)?;
        let is_blank_row = |row: &&Vec<String>| row.len() > 1 && row.iter().all(|word| is_vacancy(word));
        if let Some(row) = rows.iter().filter(is_blank_row).find(|row| row.len() != capacity) {
            return Err(BoardError::EmptyMarks { stack, marks: row.len(), capacity });
        }
        self.check_counts(&counts, capacity, board.is_string() && setup.capacity.or(stated).is_none())?;
        if board.is_string() && stacks.iter().all(|items| items.len() == capacity) {
            return Err(BoardError::AllFull { stack });
        }
        let palette = Palette::of(counts.iter().map(|(name, _)| (*name).to_owned()).collect());
        let colors = |items: &Vec<String>| items.iter().filter_map(|name| palette.color(name)).collect();
        let stacks: Vec<Vec<u8>> = stacks.iter().map(colors).collect();
        Ok(Board::new(capacity, &stacks, palette))
    }

    fn check_room(&self, stacks: &[Vec<String>], capacity: usize) -> Result<(), BoardError> {
        let stack = self.stack;
        if !(1..=MAX_CAPACITY).contains(&capacity) {
            return Err(BoardError::Capacity { stack, capacity });
        }
        match (self.first..).zip(stacks).find(|(_, items)| items.len() > capacity) {
            Some((number, items)) => Err(BoardError::Stack {
                stack,
                number,
                cause: StackError::Overfull { count: items.len(), capacity },
            }),
            None => Ok(()),
        }
    }

    /// A poured colour must fill whole stacks. Balls can be sorted in any number, so there only a few odd
    /// ones in a typed board are taken for slips of the finger.
    fn check_counts(
        &self,
        counts: &[(&str, usize)],
        capacity: usize,
        is_guessed: bool,
    ) -> Result<(), BoardError> {
        let wrong = counts.iter().filter(|(_, count)| count % capacity != 0);
        let wrong: Vec<String> = wrong.map(|(name, count)| format!("{count} {name}")).collect();
        let advice = match self.rules {
            _ if wrong.is_empty() => return Ok(()),
            Rules::Ball if !is_guessed || wrong.len() > 2 || wrong.len() + 1 >= counts.len() => return Ok(()),
            Rules::Ball => "if that is meant, give the capacity",
            Rules::Pour if wrong.len() == counts.len() => {
                "give the capacity if it is another, and put commas between names of two words"
            }
            Rules::Pour => "look for a misspelt or missing colour, and write an empty stack as -",
        };
        Err(BoardError::ColorCounts { wrong, capacity, advice })
    }
}

fn lists(board: &Value) -> Result<Vec<Vec<String>>, BoardError> {
    let name = |item: &Value| match item {
        Value::String(name) => Some(name.clone()),
        Value::Number(number) => Some(number.to_string()),
        _ => None,
    };
    let stack = |stack: &Value| stack.as_array()?.iter().map(name).collect();
    let stacks = board.as_array().and_then(|stacks| stacks.iter().map(stack).collect());
    stacks.ok_or(BoardError::NotLists)
}

/// The colours of one stack, bottom first.
fn items(row: &[String], top_first: bool) -> Result<Vec<String>, StackError> {
    let mut row: Vec<&str> = row.iter().map(|word| word.trim()).collect();
    if top_first {
        row.reverse();
    }
    let (items, above) = row.split_at(row.iter().take_while(|word| !is_vacancy(word)).count());
    if !above.iter().all(|word| is_vacancy(word)) {
        return Err(StackError::Gap { top_first });
    }
    items.iter().map(|word| color_name(word)).collect()
}

fn color_name(word: &str) -> Result<String, StackError> {
    if word.contains(['?', '❓', '❔']) {
        return Err(StackError::HiddenColor);
    }
    let name = folded(word);
    let is_reserved = |c: char| is_invisible(c) || ",;|/\"'“”‘’`[]()".contains(c);
    let is_letter = name.graphemes(true).count() == 1;
    let is_word = is_letter || name.contains(char::is_alphanumeric);
    if name.chars().count() > MAX_NAME || name.contains(is_reserved) || !is_word || is_vacancy(&name) {
        return Err(StackError::NotAColor(excerpt(word)));
    }
    Ok(name)
}

/// How many there are of each colour, in order of appearance.
fn census(stacks: &[Vec<String>]) -> Result<Vec<(&str, usize)>, BoardError> {
    let mut counts: Vec<(&str, usize)> = Vec::new();
    for name in stacks.iter().flatten() {
        match counts.iter().position(|(known, _)| known == name) {
            Some(index) => counts[index].1 += 1,
            None if counts.len() == MAX_COLORS => {
                return Err(BoardError::TooManyColors);
            }
            None => counts.push((name, 1)),
        }
    }
    Ok(counts)
}

/// The widest row, unless no stack is full yet and the colours agree on a larger size.
fn guess_capacity(stacks: &[Vec<String>], counts: &[(&str, usize)], widest: usize) -> usize {
    let (each, has_blanks) = (counts[0].1, stacks.iter().all(|items| items.len() < widest));
    let agree = counts.iter().all(|&(_, count)| count == each);
    if agree && !has_blanks && each % widest != 0 && each <= MAX_CAPACITY { each.max(widest) } else { widest }
}
