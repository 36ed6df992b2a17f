//! Color Sort and Ball Sort: the sort rules with nothing added.

mod ball_sort;
mod color_sort;
#[cfg(test)]
mod tests;

use std::fmt::{self, Display};
use std::marker::PhantomData;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::board::{Board, Notes};
use super::fingerprint::fingerprint;
use super::solver::Rules;
use super::transfer::Transfer;
use super::variant::{Moved, Variant};
use crate::{
    About, Deal, DealContext, DealError, Dice, Draw, Game, GameError, Illegal, Outlook, PlayOptions, Rated,
    Recipe, RecipeError, Rung, Search, Setup, Split, Status, Undo,
};

pub type ColorSort = Tubes<color_sort::Liquid>;
pub type BallSort = Tubes<ball_sort::Balls>;

/// What tells one game of tubes from another.
pub trait Filling: 'static {
    const ABOUT: &'static About;
    const VARIANT: Variant;
    const LEVEL_FILE: Option<&'static str> = None;

    /// A board and its par. Changing it changes boards that players know.
    fn level(level: u32, seed: Option<u64>) -> (Board, u32);
}

pub struct Tubes<F>(PhantomData<F>);

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "type")]
pub enum Move {
    #[serde(rename = "move", alias = "pour")]
    Between(Transfer),
}

impl<F: Filling> Game for Tubes<F> {
    type Board = Board;
    type State = Board;
    type Move = Move;
    type Event = Moved;

    const ABOUT: &'static About = F::ABOUT;
    const LEVEL_FILE: Option<&'static str> = F::LEVEL_FILE;

    fn deal(setup: &Setup, context: DealContext) -> Result<Deal<Board>, DealError> {
        let Some(board) = &setup.board else {
            let (board, par) = F::level(setup.level.unwrap_or(1), setup.seed);
            return Ok(Deal::of_level(setup, board, Some(par)));
        };
        let board = F::VARIANT.read(board, setup).map_err(DealError::refused)?;
        match F::VARIANT.search(&board, context.budget).outlook {
            Outlook::Lost => Err(DealError::Unsolvable),
            outlook => Ok(Deal::custom(board, outlook.distance())),
        }
    }

    fn start(deal: &Deal<Board>, _: Option<&Board>) -> Board {
        deal.board.clone()
    }

    fn legal_moves(board: &Board) -> Vec<Move> {
        F::VARIANT.legal_moves(board).into_iter().map(Move::Between).collect()
    }

    fn play(board: &mut Board, Move::Between(transfer): Move) -> Result<Moved, Illegal> {
        F::VARIANT.play(board, transfer)
    }

    fn status(board: &Board) -> Status {
        F::VARIANT.status(board)
    }

    fn text(board: &Board) -> String {
        F::VARIANT.text(board)
    }

    fn picture(board: &Board) -> String {
        F::VARIANT.picture(board)
    }

    fn fields(board: &Board, _: PlayOptions) -> impl Serialize {
        #[derive(Serialize)]
        struct Fields<'a, T> {
            tubes: T,
            capacity: usize,
            colors: u32,
            #[serde(flatten)]
            notes: Option<&'a Notes>,
        }
        Fields {
            tubes: board.named(),
            capacity: board.capacity(),
            colors: board.color_count(),
            notes: board.notes(),
        }
    }

    fn undo(_: &Deal<Board>) -> Undo {
        Undo::Free
    }

    fn cost(Move::Between(transfer): Move) -> u32 {
        transfer.count.get().into()
    }

    fn search(board: &Board, budget: u64) -> Search<Move> {
        F::VARIANT.search(board, budget).map(Move::Between)
    }

    fn heuristic(board: &Board) -> i64 {
        F::VARIANT.heuristic(board)
    }

    fn state_from_json(state: &Value) -> Option<Board> {
        F::VARIANT.board_from_json(state)
    }

    fn read_level(level: Value) -> Result<Board, GameError> {
        Ok(F::VARIANT.read_level(level)?)
    }

    fn write_level(board: &Board) -> Value {
        Variant::write_level(board)
    }

    fn draw(recipe: &Recipe, dice: &mut Dice) -> Result<Draw<Board, Move>, RecipeError> {
        Ok(F::VARIANT.draw(recipe, dice).map_err(RecipeError::refused)?.map(Move::Between))
    }

    fn deal_rung(rung: Rung, split: Split, dice: &mut Dice) -> Option<Rated<Board, Move>> {
        (F::VARIANT.rules == Rules::Pour).then(|| F::VARIANT.deal_rung(rung, split, dice).map(Move::Between))
    }

    fn action_cap(board: &Board) -> Option<u32> {
        Some(Variant::action_cap(board))
    }

    fn fingerprint(board: &Board) -> u64 {
        fingerprint(board)
    }
}

impl Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self::Between(transfer) = self;
        transfer.fmt(f)
    }
}

impl FromStr for Move {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        text.parse().map(Self::Between)
    }
}
