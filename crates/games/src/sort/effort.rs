//! Measuring a board's effort, with no more tries than it takes to rule the board out.

use std::ops::RangeInclusive;

use super::backtracker::Backtracker;
use super::board::Board;
use super::fingerprint::fingerprint;
use crate::Dice;
use crate::dealing::pace::{Pace, judge_in_order};

/// An effort is the mean of this many tries.
pub const TRIES: usize = 16;

/// The backtracker's tries on one board.
pub struct Tries {
    player: Backtracker,
    lucks: [u64; TRIES],
    /// The positions that each try so far has visited.
    visited: Vec<u64>,
}

impl Tries {
    pub fn on(board: &Board) -> Self {
        let mut dice = Dice::new("effort", &[fingerprint(board)]);
        Self {
            player: Backtracker::on(board),
            lucks: std::array::from_fn(|_| dice.roll()),
            visited: Vec::new(),
        }
    }

    /// The mean of the first `count`, if it is `wanted`. It stops early once that looks unlikely, and on a
    /// board that has no win.
    pub fn mean_within(&mut self, count: usize, wanted: RangeInclusive<f64>, pace: &dyn Pace) -> Option<f64> {
        let (known, (least, most)) = (std::mem::take(&mut self.visited), wanted.into_inner());
        let (budget, mut sum) = (4 << most.floor() as u32, 0.0);
        let make = |index: usize, pace: &dyn Pace| match known.get(index) {
            Some(&visited) => (visited <= budget).then_some(visited),
            None => Some(self.player.search(self.lucks[index], budget, pace)?.visited),
        };
        let judge = |visited: Option<u64>| {
            let Some(visited) = visited else { return Some(None) };
            self.visited.push(visited);
            sum += log2(visited);
            let done = self.visited.len();
            let (mean, doubt) = (sum / done as f64, if done < count { 1.0 / done as f64 } else { 0.0 });
            let is_unlikely = mean < least - doubt || mean > most + 3.0 * doubt;
            if is_unlikely { Some(None) } else { (done == count).then_some(Some(mean)) }
        };
        judge_in_order(pace, 0..count, make, judge).flatten()
    }
}

/// Rounded to 1/256, which hides the last digit, in which the logarithms of different systems may differ.
fn log2(count: u64) -> f64 {
    ((count as f64).log2() * 256.0).round() / 256.0
}
