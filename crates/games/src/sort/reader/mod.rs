//! Checks a board that someone else made: on the wire, in a level file, or typed.
//!
//! | Module | Job |
//! | --- | --- |
//! | `structured`, `typed` | Find the words of each stack, in JSON or YAML and in free text |
//! | `tokens`, `dividers`, `heading`, `labels`, `rulers`, `columns` | The parts of free text |
//! | `claims` | Compares the board with what its titles, comments and other fields say |
//! | `padding` | Tells a word for an empty slot from a colour |
//! | `counts` | Guesses the capacity, and says why colours do not add up |

mod claims;
mod columns;
mod counts;
mod dividers;
mod error;
#[cfg(test)]
mod form_tests;
mod heading;
mod labels;
mod padding;
mod rulers;
mod structured;
#[cfg(test)]
mod tests;
mod tokens;
mod typed;

use serde_json::{Value, json};
use unicode_segmentation::UnicodeSegmentation;

use super::board::{Board, MAX_STACKS, Notes};
use super::palette::Palette;
use super::solver::{MAX_CAPACITY, Rules};
use super::variant::Variant;
use crate::Setup;
use crate::words::{counted, excerpt, is_invisible};
use counts::Census;
use error::{BoardError, MAX_NAME, StackError};
use padding::Padding;
use tokens::{folded, is_vacancy};

/// The words of each stack, not yet checked, and what their source says about them.
#[derive(Default)]
struct Listing {
    stacks: Vec<Vec<String>>,
    capacity: Option<u32>,
    /// A level says so itself.
    is_top_first: bool,
    /// Of a level file that was given as a board.
    game: Option<String>,
    /// The lines above the stacks.
    titles: Vec<String>,
    /// The numbers above the stacks.
    counts: Vec<usize>,
    /// Titles, comments, and a level's other fields.
    remarks: Vec<String>,
    title_says_top_first: bool,
    /// Dashes that were read as an empty stack.
    doubtful_rule: Option<String>,
    /// A row such as `,,,` was skipped, or the gap in `a,b;;b,a`.
    has_blank_cells: bool,
    /// The stacks seem to run down the page.
    is_in_columns: bool,
    is_text: bool,
    /// It is free text, and no JSON or YAML.
    is_typed: bool,
    /// A game wrote it, so every word is a colour.
    is_exact: bool,
}

impl Listing {
    fn with_remarks(mut self, remarks: Vec<String>) -> Self {
        self.capacity =
            self.capacity.or_else(|| remarks.iter().find_map(|line| claims::stated_capacity(line)));
        self.remarks.extend(remarks);
        self
    }
}

impl Variant {
    pub fn read_level(&self, level: Value) -> Result<Board, BoardError> {
        let setup = Setup::default();
        self.check(structured::of_level(level.as_object().ok_or(BoardError::NoStacks)?, &setup)?, &setup)
    }

    pub fn write_level(board: &Board) -> Value {
        json!({ "tube_capacity": board.capacity(), "tubes": board.named() })
    }

    /// `board` is lists of colour names, or text. `setup` says how to read it.
    pub fn read(&self, board: &Value, setup: &Setup) -> Result<Board, BoardError> {
        self.check(structured::of_board(board, setup)?, setup)
    }

    /// The board of a state on the wire.
    pub fn board_from_json(&self, state: &Value) -> Option<Board> {
        let listing = structured::of_lists(&state[format!("{}s", self.stack)]).ok()?;
        let capacity = state["capacity"].as_u64()?.try_into().ok();
        self.check(Listing { capacity, is_exact: true, ..listing }, &Setup::default()).ok()
    }

    fn check(&self, listing: Listing, setup: &Setup) -> Result<Board, BoardError> {
        let titles = listing.titles.iter().map(|title| format!("\"{}\" is a title.", excerpt(title)));
        let (stack, mut notes) = (self.stack, Notes { assumed: titles.collect(), warnings: Vec::new() });
        let mut stacks = self.stacks_of(&listing, setup)?;
        // A row of nothing but blanks is one empty stack, however many dashes drew it.
        let filled = listing.stacks.iter().zip(&stacks).filter(|(_, items)| !items.is_empty());
        let widest = filled.map(|(row, _)| row.len()).max().ok_or(BoardError::AllEmpty { stack })?;
        let stated = setup.capacity.or(listing.capacity).map(|capacity| capacity as usize);

        let mut census = Census::of(&stacks)?;
        if !listing.is_exact {
            self.unpad(&mut stacks, &mut census, stated.unwrap_or(widest).max(1), &mut notes)?;
        }
        let capacity = stated.unwrap_or_else(|| census.guess_capacity(&stacks, widest));
        self.check_room(&stacks, capacity)?;
        if listing.is_typed && stated.is_none() && capacity == 1 {
            return Err(BoardError::OneColorEach { stack });
        }
        if listing.is_text && stated.is_none() {
            notes.assumed.push(format!("A {stack} holds {capacity}."));
        }
        // A poured colour must fill whole stacks. Balls can be sorted in any number.
        match census.fault(self, &stacks, capacity, stated.is_none()) {
            Some(fault) if self.rules == Rules::Pour => return Err(BoardError::ColorCounts(fault)),
            Some(fault) => notes.warn(&fault),
            None => self.check_blank_rows(&listing, capacity)?,
        }

        if stacks.iter().all(|items| items.len() == capacity) {
            match listing.claimed_empty() {
                Some(count) => stacks.resize(self.stack_count(stacks.len(), count)?, Vec::new()),
                None if listing.is_text => return Err(BoardError::AllFull { stack }),
                None => notes.warn(&format!("every {stack} is full; list each empty one as []")),
            }
        }
        if let added @ 1.. = stacks.len() - listing.stacks.len() {
            let verb = if added == 1 { "was" } else { "were" };
            notes.assumed.push(format!("{} {verb} added.", counted(added, &format!("empty {stack}"))));
        }
        let palette = Palette::of(census.counts().map(|(name, _)| name.to_owned()).collect());
        let colors = |items: &Vec<String>| items.iter().filter_map(|name| palette.color(name)).collect();
        let stacks: Vec<Vec<u8>> = stacks.iter().map(colors).collect();
        let board = Board::new(capacity, &stacks, palette);
        self.compare_claims(&listing, setup, &board, &mut notes);
        Ok(board.with_notes(notes))
    }

    /// The colours of each stack, bottom first, and the empty stacks that `setup` adds.
    fn stacks_of(&self, listing: &Listing, setup: &Setup) -> Result<Vec<Vec<String>>, BoardError> {
        let stack = self.stack;
        if listing.is_in_columns {
            return Err(BoardError::Columns { stack });
        }
        if listing.title_says_top_first && !setup.top_first {
            return Err(BoardError::TitleSaysTopFirst { stack });
        }
        let count = self.stack_count(listing.stacks.len(), setup.empty.unwrap_or(0))?;
        let stacks = (self.first..).zip(&listing.stacks).map(|(number, row)| {
            items(row, setup.top_first || listing.is_top_first).map_err(|cause| BoardError::Stack {
                stack,
                number,
                cause,
            })
        });
        let mut stacks = stacks.collect::<Result<Vec<_>, _>>()?;
        stacks.resize(count, Vec::new());
        Ok(stacks)
    }

    /// Takes out the word that stands for an empty slot, if there is one, and says what it took a word for.
    fn unpad(
        &self,
        stacks: &mut [Vec<String>],
        census: &mut Census,
        width: usize,
        notes: &mut Notes,
    ) -> Result<(), BoardError> {
        let stack = self.stack;
        match padding::find(stacks, census, width) {
            Padding::None => {}
            Padding::Color(name) if padding::fills_a_stack(&name, stacks) => notes.warn(&format!(
                "a whole {stack} of \"{name}\" was read as a colour; if it is empty, write it as -"
            )),
            Padding::Color(name) => notes.assumed.push(format!("\"{name}\" is a colour, not an empty slot.")),
            Padding::Buried(mark, index) => {
                return Err(BoardError::BuriedPadding { stack, number: self.first as usize + index, mark });
            }
            Padding::Mark(mark) => {
                stacks.iter_mut().for_each(|items| items.retain(|name| *name != mark));
                census.remove(&mark);
                notes.assumed.push(format!("\"{mark}\" marks an empty slot."));
            }
        }
        Ok(())
    }

    fn stack_count(&self, listed: usize, added: u32) -> Result<usize, BoardError> {
        match listed.saturating_add(added as usize) {
            count @ 2..=MAX_STACKS => Ok(count),
            count => Err(BoardError::StackCount { stack: self.stack, count }),
        }
    }

    fn check_room(&self, stacks: &[Vec<String>], capacity: usize) -> Result<(), BoardError> {
        let stack = self.stack;
        if !(1..=MAX_CAPACITY).contains(&capacity) {
            return Err(BoardError::Capacity { stack, capacity });
        }
        if let Some((number, items)) = (self.first..).zip(stacks).find(|(_, items)| items.len() > capacity) {
            let cause = StackError::Overfull { count: items.len(), capacity };
            return Err(BoardError::Stack { stack, number, cause });
        }
        Ok(())
    }

    /// `empty empty` may be meant as two stacks.
    fn check_blank_rows(&self, listing: &Listing, capacity: usize) -> Result<(), BoardError> {
        let is_blank_row = |row: &&Vec<String>| row.len() > 1 && row.iter().all(|word| is_vacancy(word));
        match listing.stacks.iter().filter(is_blank_row).find(|row| row.len() != capacity) {
            Some(row) => Err(BoardError::EmptyMarks { stack: self.stack, marks: row.len(), capacity }),
            None => Ok(()),
        }
    }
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
        return Err(StackError::HiddenColor(excerpt(word)));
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
