//! Which boards each rung holds. Changing anything here changes boards that stored horizons rest on.

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::backtracker::{Backtracker, Win};
use super::board::Board;
use super::climb::Climb;
use super::effort::{TRIES, Tries};
use super::fingerprint::fingerprint;
use super::generator::Shape;
use super::transfer::Transfer;
use super::variant::Variant;
use crate::dealing::pace::{self, Unhindered};
use crate::{Dice, Outlook, Rated, Rung, Split};

/// For the lowest rungs: the colours, capacity and empty stacks that a board may have. A shape has only a few
/// boards that are one move from a win, so rung 1 needs many shapes.
const LOW_SHAPES: [[RangeInclusive<usize>; 3]; 3] =
    [[2..=6, 3..=8, 1..=3], [2..=4, 4..=5, 2..=2], [3..=4, 4..=4, 2..=2]];

/// For each further rung: the colours and the capacity of its shapes. Each has two empty stacks.
const SHAPES: [[(usize, usize); 2]; Rung::TOP.number() as usize - LOW_SHAPES.len()] = [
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
    // Tall stacks reach these efforts in half the time that more colours do.
    [(13, 10), (15, 8)],
    [(14, 10), (15, 10)],
    [(16, 10), (17, 10)],
];

/// A board is taken between these distances from its rung. A climb arrives from below, and is helped by
/// lucky tries, so a lower limit of a half would leave each rung easier than its number.
const BELOW: f64 = 0.3;
const ABOVE: f64 = 0.5;

impl Variant {
    /// Only the backtracker and the fingerprint decide which board is taken, so the solver is free to change.
    pub fn deal_rung(&self, rung: Rung, split: Split, dice: &mut Dice) -> Rated<Board, Transfer> {
        let index = usize::from(rung.number() - 1);
        let effort = f64::from(rung.number()) - BELOW..=f64::from(rung.number()) + ABOVE;
        let (board, effort) = match LOW_SHAPES.get(index) {
            Some(shapes) => self.part_played(shapes, effort, split, dice),
            None => {
                let (colors, capacity) = SHAPES[index - LOW_SHAPES.len()][dice.below(2)];
                let shape = Shape { capacity, ..Shape::classic(colors) };
                // Starting threads would cost more than a quick deal does.
                let pace = if rung.is_slow_to_deal() { pace::current() } else { Arc::new(Unhindered(1)) };
                Climb { shape, effort, split }.run(dice, &*pace).unwrap_or_else(|| pace::stop())
            }
        };
        let Outlook::Win(path) = self.search(&board, u64::MAX).outlook else {
            unreachable!("the backtracker has won this board")
        };
        Rated { board, path, effort }
    }

    /// The first position on the backtracker's way through a shuffle that is easy enough.
    fn part_played(
        &self,
        shapes: &[RangeInclusive<usize>; 3],
        effort: RangeInclusive<f64>,
        split: Split,
        dice: &mut Dice,
    ) -> (Board, f64) {
        loop {
            let [colors, capacity, empty] =
                shapes.clone().map(|range| *range.start() + dice.below(range.count()));
            let mut board = Shape { colors, capacity, empty, is_uneven: false }.draw(dice);
            for transfer in self.backtrack(&board, dice.roll(), u64::MAX).unwrap_or_default() {
                // A try visits at least a position for each move that the board needs.
                let may_fit = -self.heuristic(&board) as f64 <= effort.end().exp2();
                if may_fit
                    && Split::of(fingerprint(&board)) == split
                    && let Some(effort) = Tries::on(&board).mean_within(TRIES, effort.clone(), &Unhindered(1))
                {
                    return (board, effort);
                }
                self.play(&mut board, transfer).expect("the backtracker's moves are legal");
            }
        }
    }

    /// The backtracker's win, if it finds one within `budget` positions.
    pub fn backtrack(&self, board: &Board, luck: u64, budget: u64) -> Option<Vec<Transfer>> {
        let Win { line, .. } = Backtracker::on(board).search(luck, budget, &Unhindered(1))?;
        Some(line.into_iter().map(|(from, to)| self.transfer(from.into(), to.into())).collect())
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;
    use std::sync::atomic::{AtomicUsize, Ordering};

    use super::*;
    use crate::sort::solver::Rules;
    use crate::{Pace, paced};

    fn deal(rung: u32, split: Split, seed: u64) -> Board {
        let pours = Variant { rules: Rules::Pour, stack: "tube", item: "layer", first: 0 };
        pours.deal_rung(rung.try_into().unwrap(), split, &mut Dice::new("rungs", &[seed])).board
    }

    #[test]
    fn the_lowest_rungs_keep_to_their_split_and_have_30_boards_in_each() {
        for (rung, split) in (1..=3).flat_map(|rung| [(rung, Split::Test), (rung, Split::Train)]) {
            let boards: HashSet<_> = (0..200).map(|seed| fingerprint(&deal(rung, split, seed))).collect();
            assert!(boards.iter().all(|&board| Split::of(board) == split));
            assert!(boards.len() >= 30, "rung {rung} has {}", boards.len());
        }
    }

    #[test]
    fn a_deal_is_the_same_on_any_number_of_cores() {
        for seed in 0..3 {
            let on = |cores| paced(Arc::new(Unhindered(cores)), || deal(13, Split::Test, seed)).unwrap();
            assert_eq!([on(2), on(5)], [on(1), on(1)]);
        }
    }

    #[test]
    fn a_deal_of_the_top_rung_stops_when_it_is_told_to() {
        struct Impatient(AtomicUsize);
        impl Pace for Impatient {
            fn goes_on(&self) -> bool {
                self.0.fetch_add(1, Ordering::Relaxed) < 20
            }

            fn cores(&self) -> usize {
                2
            }
        }
        assert_eq!(
            paced(Arc::new(Impatient(0.into())), || deal(Rung::TOP.number().into(), Split::Test, 1)),
            None
        );
    }
}
