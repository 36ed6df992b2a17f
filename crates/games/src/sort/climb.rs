//! Finding a board of some effort. Changing anything here changes boards that stored horizons rest on.
//!
//! Hard boards are rare among shuffles, and large. So a deal climbs: it swaps two items, keeps the result if it
//! is harder, and stops on reaching the rung. That finds hard boards that are still short to read.

use std::iter;
use std::ops::RangeInclusive;

use super::board::{Board, top_run};
use super::effort::{TRIES, Tries};
use super::fingerprint::fingerprint;
use super::generator::Shape;
use super::palette::Palette;
use crate::dealing::pace::{Pace, judge_in_order};
use crate::{Dice, Split};

/// Enough to tell whether a swap made a board harder.
const TRIES_ON_THE_WAY: usize = 3;
/// A swap is kept if it adds this much effort.
const LEAST_GAIN: f64 = 0.5;
/// Each swap that fails lowers the bar by this much, or a climb would stall on a board with a lucky estimate.
const EASING: f64 = 0.05;

pub struct Climb {
    pub shape: Shape,
    pub effort: RangeInclusive<f64>,
    pub split: Split,
}

/// A board that may be worth keeping, and where the climb stands once it has come to it.
struct Candidate {
    board: Board,
    bar: f64,
    dice: Dice,
}

impl Climb {
    /// The board and its effort, unless `pace` stops it.
    pub fn run(&self, dice: &mut Dice, pace: &dyn Pace) -> Option<(Board, f64)> {
        let (mut kept, mut bar) = (None, 0.0);
        loop {
            // Most swaps fail, so further cores can try the ones that would follow.
            let candidates = iter::repeat_with(|| {
                bar -= EASING;
                Candidate { board: self.next_board(kept.as_ref(), dice), bar, dice: dice.clone() }
            });
            let estimate =
                |candidate: Candidate, pace: &dyn Pace| Some((self.estimate(&candidate, pace)?, candidate));
            let ((mut tries, estimate), passed) = judge_in_order(pace, candidates, estimate, |found| found)?;
            (bar, *dice) = (passed.bar, passed.dice);
            if estimate < *self.effort.start() {
                (kept, bar) = (Some(passed.board), estimate + LEAST_GAIN);
            } else if let Some(effort) = tries.mean_within(TRIES, self.effort.clone(), pace) {
                return Some((passed.board, effort));
            }
        }
    }

    fn next_board(&self, kept: Option<&Board>, dice: &mut Dice) -> Board {
        loop {
            let board = match kept {
                Some(board) => swapped(board, dice),
                None => self.shape.draw(dice),
            };
            let is_begun = board.stacks().any(|stack| top_run(stack) == self.shape.capacity);
            if !is_begun && Split::of(fingerprint(&board)) == self.split {
                return board;
            }
        }
    }

    /// Unless the board is no harder than the bar, or far too hard.
    fn estimate(&self, Candidate { board, bar, .. }: &Candidate, pace: &dyn Pace) -> Option<(Tries, f64)> {
        let (mut tries, wanted) = (Tries::on(board), self.effort.start().min(*bar)..=self.effort.end() + 1.0);
        tries.mean_within(TRIES_ON_THE_WAY, wanted, pace).map(|estimate| (tries, estimate))
    }
}

/// `board` with two items of different colours exchanged.
fn swapped(board: &Board, dice: &mut Dice) -> Board {
    let mut items: Vec<u8> = board.stacks().flatten().copied().collect();
    let first = dice.below(items.len());
    let second = iter::repeat_with(|| dice.below(items.len())).find(|&at| items[at] != items[first]);
    items.swap(first, second.expect("a board has two colours"));
    let mut stacks: Vec<&[u8]> = items.chunks(board.capacity()).collect();
    stacks.resize(board.stack_count(), &[]);
    Board::new(board.capacity(), &stacks, Palette::default())
}
