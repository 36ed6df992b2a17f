//! Reads a board that someone else wrote. Each of a few grammars reads the whole board in one way, and the reading
//! whose colours add up wins. If none or several do, or the winner leaves a doubt, the board is refused.
//!
//! | Module | Job |
//! | --- | --- |
//! | `lists` | The grammar of JSON and YAML |
//! | `grammars` | The grammars of free text |
//! | `remarks` | Which lines may be titles, and what they say of the board |
//! | `counts` | Padding, the capacity, and how far the colours are from adding up |
//! | `check` | Turns the winner into a board, or says what is wrong with it |

mod check;
mod counts;
mod error;
mod grammars;
mod lists;
#[cfg(test)]
mod properties;
mod remarks;
#[cfg(test)]
mod tests;

use serde_json::Value;

use super::board::Board;
use super::variant::Variant;
use crate::Setup;
use counts::Tally;
use error::{BoardError, Fault};
use remarks::Claims;

/// One stack as a grammar read it.
#[derive(Clone)]
struct Row {
    /// Its line in a typed text, from 1.
    line: Option<usize>,
    /// Colour names, and an empty string for each empty slot.
    slots: Vec<String>,
}

impl Row {
    fn colors(&self) -> impl Iterator<Item = &String> {
        self.slots.iter().filter(|slot| !slot.is_empty())
    }

    fn is_empty(&self) -> bool {
        self.colors().next().is_none()
    }
}

/// The whole board as one grammar read it.
#[derive(Clone, Default)]
struct Listing {
    rows: Vec<Row>,
    claims: Claims,
    /// The lines and numbers that were taken for no stack.
    skipped: Vec<String>,
    /// A blank or ruled line that may or may not be an empty stack.
    doubt: Option<Fault>,
    /// Its names are known to be whole colours, and none is padding.
    is_exact: bool,
    /// Only spaces divide its colours, so a name of two words would have been split.
    is_spaced: bool,
}

impl Variant {
    pub fn read_level(&self, level: Value) -> Result<Board, BoardError> {
        let is_own = level.as_object().is_some_and(|fields| fields.len() == 2);
        let own = level["tube_capacity"].as_u64().filter(|_| is_own);
        match own.and_then(|capacity| self.as_written(&level["tubes"], capacity)).filter(Board::has_room) {
            Some(board) => Ok(board),
            None => self.choose(lists::of_level(&level), &Setup::default()),
        }
    }

    /// `board` is lists of colour names, or text. `setup` says how to read it.
    pub fn read(&self, board: &Value, setup: &Setup) -> Result<Board, BoardError> {
        let own = setup.capacity.filter(|_| !setup.top_first && setup.empty.is_none());
        match own.and_then(|capacity| self.as_written(board, capacity.into())).filter(Board::has_room) {
            Some(board) => Ok(board),
            None => self.choose(lists::of_board(board), setup),
        }
    }

    fn choose(&self, listings: Result<Vec<Listing>, Fault>, setup: &Setup) -> Result<Board, BoardError> {
        let chosen = listings.and_then(|listings| {
            let tallies = Vec::from_iter(listings.into_iter().map(|listing| Tally::of(listing, setup)));
            // Where none adds up, the nearest has the fault that is worth naming.
            let rank = |tally: &&Tally| (tally.misfit, tally.listing.skipped.len());
            let best = tallies.iter().min_by_key(rank).ok_or(Fault::NoStacks)?;
            let mut rivals = tallies.iter().filter(|other| rank(other) == rank(&best));
            match rivals.find_map(|rival| best.difference(rival)) {
                Some(fault) if best.misfit == 0 || setup.uneven => Err(fault),
                _ => self.check(best, setup),
            }
        });
        chosen.map_err(|fault| BoardError { stack: self.stack, fault })
    }
}
