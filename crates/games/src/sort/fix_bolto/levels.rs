//! Which board each level is. Changing anything here changes boards that players know.

use std::ops::RangeInclusive;

use super::{BOLTS, FixBolto};
use crate::Dice;
use crate::Game;
use crate::sort::board::Board;
use crate::sort::generator::Shape;
use crate::sort::palette::Palette;

/// The exact par of the first levels. Each pair shares a number of colours, and lies either side of the
/// median par of such boards.
const EARLY_PARS: [u32; 14] = [10, 10, 11, 13, 14, 16, 17, 19, 21, 23, 24, 26, 27, 29];

pub fn deal(level: u32, seed: Option<u64>) -> (Board, u32) {
    if (level, seed) == (1, None) {
        return first_level();
    }
    let shape = Shape::classic((3 + (level as usize - 1) / 2).min(10));
    BOLTS.generate(shape, par(level), &mut Dice::for_level(FixBolto::ABOUT.id, level, seed))
}

fn par(level: u32) -> RangeInclusive<u32> {
    let exact = match level {
        ..=14 => EARLY_PARS[level as usize - 1],
        15..=34 => 30 + (level - 15) / 5,
        // The hardest tenth of the ten-colour boards.
        _ => return 34..=u32::MAX,
    };
    exact..=exact
}

fn first_level() -> (Board, u32) {
    let (red, blue, yellow) = (0, 1, 2);
    let bolts: [&[u8]; 5] =
        [&[blue, yellow, red, blue], &[yellow, red, red, yellow], &[yellow, blue, red, blue], &[], &[]];
    BOLTS.with_par(Board::new(4, &bolts, Palette::default()))
}
