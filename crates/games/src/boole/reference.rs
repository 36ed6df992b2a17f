//! The reference player: expectimax over a move, every spawn that may follow it, and the best reply.
//!
//! Benchmark scores are measured against its games, so its choices must never change. It counts in integers,
//! and is given a [`Position`], which knows nothing of the coming spawns.

use std::cmp::Reverse;

use super::grid::{Direction, Tile};
use super::position::Position;
use super::spawn::{CERTAIN, odds};
use crate::{Outlook, Search};

/// Worth is counted in hundredths of a point.
const POINT: i64 = 100;

pub fn estimate(position: &Position) -> Search<Direction> {
    let (position, mut states) = (Position { score: 0, ..*position }, 0);
    let mut worths: Vec<(Direction, i64)> = Direction::ALL
        .into_iter()
        .filter_map(|direction| Some((direction, expected(&position.slid(direction)?, &mut states))))
        .collect();
    worths.sort_by_key(|&(_, worth)| Reverse(worth));
    let points = worths.into_iter().map(|(direction, worth)| (direction, worth as f64 / POINT as f64));
    Search { outlook: Outlook::Estimate(points.collect()), states }
}

/// The mean, over all spawns, of what the best reply is worth.
fn expected(slid: &Position, states: &mut u64) -> i64 {
    let empty = slid.grid.holding(Tile::EMPTY);
    let mut total = 0;
    for (tile, chance) in odds(slid) {
        for cell in empty.iter() {
            let mut spawned = *slid;
            spawned.grid[cell] = tile;
            let replies = Direction::ALL.into_iter().filter_map(|direction| spawned.slid(direction));
            let best = replies.inspect(|_| *states += 1).map(|reply| worth(&reply)).max();
            total += chance * best.unwrap_or(spawned.score as i64 * POINT);
        }
    }
    total / (CERTAIN * i64::from(empty.len()))
}

/// The points made so far, and a guess at those to come.
fn worth(position: &Position) -> i64 {
    // By empty cells, in hundredths of the ceiling. The last few keep the game alive, so they count most.
    const ROOM: [i64; 17] =
        [0, 200, 350, 460, 540, 600, 645, 680, 705, 725, 740, 750, 760, 770, 780, 790, 800];
    // The wider the numbers, the rarer equal ones are, and the more a gate is needed to clear them.
    let per_gate = 12 * i64::from(position.width.bits() - 2);
    let gates = position.grid.rows().as_flattened().iter().filter(|tile| tile.is_gate()).count() as i64;
    let prospects = ROOM[position.room() as usize] + gates * per_gate;
    position.score as i64 * POINT + prospects * i64::from(position.width.ceiling())
}
