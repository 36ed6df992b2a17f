//! Which boards each rung holds. Changing anything here changes boards that stored horizons rest on.
//!
//! Hard boards are rare among shuffles, and large. So a deal climbs: it swaps two items, keeps the result if it
//! is harder, and stops on reaching the rung. That finds hard boards that are still short to read.

use super::backtracker::{Backtracker, Win};
use super::board::{Board, top_run};
use super::fingerprint::fingerprint;
use super::generator::Shape;
use super::palette::Palette;
use super::transfer::Transfer;
use super::variant::Variant;
use crate::{Dice, Outlook, Rated, Rung, Split};

/// For each rung: the colours and the capacity of its shapes. Each has two empty stacks.
const SHAPES: [[(usize, usize); 2]; Rung::TOP.number() as usize] = [
    [(2, 4), (3, 4)],
    [(2, 4), (3, 4)],
    [(3, 4), (4, 4)],
    [(4, 5), (5, 4)],
    [(5, 6), (6, 5)],
    [(6, 6), (7, 5)],
    [(7, 6), (8, 5)],
    [(8, 6), (9, 5)],
    [(8, 6), (9, 5)],
    [(9, 6), (10, 5)],
    [(10, 6), (11, 5)],
    [(10, 6), (12, 5)],
    [(11, 6), (13, 5)],
    [(12, 6), (14, 5)],
    [(13, 6), (15, 5)],
    [(12, 8), (14, 6)],
    [(14, 8), (16, 6)],
];

/// An effort is the mean of this many tries.
const TRIES: u32 = 16;
/// Enough to tell whether a swap made a board harder.
const TRIES_ON_THE_WAY: u32 = 3;
/// A board is taken between these distances from its rung. A climb arrives from below, and is helped by
/// lucky tries, so a lower limit of a half would leave each rung easier than its number.
const BELOW: f64 = 0.3;
const ABOVE: f64 = 0.5;
/// A swap is kept if it adds this much effort.
const LEAST_GAIN: f64 = 0.5;
/// Each swap that fails lowers the bar by this much, or a climb would stall on a board with a lucky estimate.
const EASING: f64 = 0.05;

impl Variant {
    /// Only the backtracker and the fingerprint decide which board is taken, so the solver is free to change.
    pub fn deal_rung(&self, rung: Rung, split: Split, dice: &mut Dice) -> Rated<Board, Transfer> {
        let shapes = SHAPES[usize::from(rung.number() - 1)];
        let (colors, capacity) = shapes[dice.below(shapes.len())];
        let shape = Shape { capacity, ..Shape::classic(colors) };
        let (board, effort) = match rung.has_few_boards() {
            true => self.part_played(shape, rung.number().into(), dice),
            false => climb(shape, rung.number().into(), split, dice),
        };
        let Outlook::Win(path) = self.search(&board, u64::MAX).outlook else {
            unreachable!("the backtracker has won this board")
        };
        Rated { board, path, effort }
    }

    /// The first position on the backtracker's way through a shuffle that is easy enough.
    fn part_played(&self, shape: Shape, rung: f64, dice: &mut Dice) -> (Board, f64) {
        loop {
            let mut board = shape.draw(dice);
            for transfer in self.backtrack(&board, dice.roll(), u64::MAX).unwrap_or_default() {
                if let Some(effort) = effort_within(&board, TRIES, rung - BELOW, rung + ABOVE) {
                    return (board, effort);
                }
                self.play(&mut board, transfer).expect("the backtracker's moves are legal");
            }
        }
    }

    /// The backtracker's win, if it finds one within `budget` positions.
    pub fn backtrack(&self, board: &Board, luck: u64, budget: u64) -> Option<Vec<Transfer>> {
        let Win { line, .. } = backtracker(board).search(luck, budget)?;
        Some(line.into_iter().map(|(from, to)| self.transfer(from.into(), to.into())).collect())
    }
}

fn climb(shape: Shape, rung: f64, split: Split, dice: &mut Dice) -> (Board, f64) {
    let (least, most) = (rung - BELOW, rung + ABOVE);
    let (mut kept, mut bar) = (None, 0.0);
    loop {
        let board = match &kept {
            Some(board) => swapped(board, dice),
            None => shape.draw(dice),
        };
        if Split::of(fingerprint(&board)) != split || board.stacks().any(|s| top_run(s) == shape.capacity) {
            continue;
        }
        bar -= EASING;
        match effort_within(&board, TRIES_ON_THE_WAY, least.min(bar), most + 1.0) {
            Some(estimate) if estimate < least => (kept, bar) = (Some(board), estimate + LEAST_GAIN),
            Some(_) if let Some(effort) = effort_within(&board, TRIES, least, most) => {
                return (board, effort);
            }
            _ => {}
        }
    }
}

/// `board` with two items of different colours exchanged.
fn swapped(board: &Board, dice: &mut Dice) -> Board {
    let mut items: Vec<u8> = board.stacks().flatten().copied().collect();
    let first = dice.below(items.len());
    let second = std::iter::repeat_with(|| dice.below(items.len())).find(|&at| items[at] != items[first]);
    items.swap(first, second.expect("a board has two colours"));
    let mut stacks: Vec<&[u8]> = items.chunks(board.capacity()).collect();
    stacks.resize(board.stack_count(), &[]);
    Board::new(board.capacity(), &stacks, Palette::default())
}

fn backtracker(board: &Board) -> Backtracker {
    Backtracker::new(board.capacity(), &board.stacks().collect::<Vec<_>>())
}

/// The mean over `tries`, if it lies from `least` to `most`. It stops early once that looks unlikely, and on a
/// board that has no win.
fn effort_within(board: &Board, tries: u32, least: f64, most: f64) -> Option<f64> {
    let (mut player, mut dice) = (backtracker(board), Dice::new("effort", &[fingerprint(board)]));
    let (budget, mut sum) = (4 << most.floor() as u32, 0.0);
    for done in 1..=tries {
        sum += log2(player.search(dice.roll(), budget)?.visited);
        let (mean, doubt) = (sum / f64::from(done), if done < tries { 1.0 / f64::from(done) } else { 0.0 });
        if mean < least - doubt || mean > most + 3.0 * doubt {
            return None;
        }
    }
    Some(sum / f64::from(tries))
}

/// Rounded to 1/256, which hides the last digit, in which the logarithms of different systems may differ.
fn log2(count: u64) -> f64 {
    ((count as f64).log2() * 256.0).round() / 256.0
}
