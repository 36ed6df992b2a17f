//! The exact solver of the sort puzzles: the fewest moves, or a proof that there is no way.
//!
//! A move concerns one colour, and colours affect each other in only two ways: one uncovers another, and
//! they share the empty tubes. So a position is stored as one small number per colour, the rules run once for
//! each way that a colour can lie, and one A* search for all rule sets mostly follows links between numbers.
//!
//! | Module | Job |
//! | --- | --- |
//! | `bound` | The textbook lower bound |
//! | `tube` | A tube in four bytes, and the starting board |
//! | `spread` | How one colour lies, and what the rule sets share |
//! | `pour`, `ball` | A colour's steps that are worth trying, and why the others are not |
//! | `gather` | What changes for balls when each colour must end in one tube |
//! | `graph` | Numbers the spreads and remembers where their steps lead |
//! | `queue`, `index` | The open and the closed set |
//! | `search` | A* |

mod ball;
mod bound;
mod gather;
mod graph;
mod index;
mod pour;
mod queue;
mod search;
mod spread;
#[cfg(test)]
mod tests;
mod tube;

pub use bound::lower_bound;
use search::AStar;
use tube::Layout;

/// What a move carries, and when a board is won.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Rules {
    /// A move pours as much of the top run as fits. Won when each tube is empty or full of one colour.
    Pour,
    /// A move carries one ball. Won when no tube is mixed, even if a colour lies in two tubes.
    Ball,
    /// A move carries one ball. Won when no tube is mixed, and each colour lies in as few tubes as hold it.
    Gather,
}

/// 24 and one extra.
pub const MAX_TUBES: usize = 25;
/// The most that a tube holds.
pub const MAX_CAPACITY: usize = 16;
/// Colours are ids below this, not necessarily dense.
pub const MAX_COLORS: usize = 24;

/// What a search proved.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Verdict {
    /// A shortest win as (from, to), counted from 0 in the caller's tube order. For balls, one ball each.
    Solved(Vec<(u8, u8)>),
    /// No sequence of moves wins.
    Unsolvable,
    /// The budget ran out first.
    Unknown,
}

/// A verdict and what it cost.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Search {
    pub verdict: Verdict,
    /// The positions queued, plus the spreads and steps remembered. Any budget of at least this many gives
    /// the same verdict, and it never exceeds the budget.
    pub states: u64,
}

/// Finds a shortest win. Tubes are listed bottom first, and the same input always gives the same answer.
///
/// The search gives up once it has used `budget` states, or about 2³⁰, where its numbers run out. A state
/// costs at most 320 bytes, and growing vectors may reserve as much again; about 50 is usual.
/// All of it is freed on return.
///
/// For pours, each colour's count must be a multiple of the capacity.
///
/// # Panics
///
/// If the board exceeds [`MAX_TUBES`], [`MAX_CAPACITY`] or [`MAX_COLORS`], or a tube is overfull.
pub fn solve(rules: Rules, capacity: usize, tubes: &[&[u8]], budget: u64) -> Search {
    assert!(tubes.len() <= MAX_TUBES && (1..=MAX_CAPACITY).contains(&capacity), "the board is too large");
    assert!(tubes.iter().all(|tube| tube.len() <= capacity), "a tube is overfull");
    let bound = lower_bound(rules, capacity, tubes) as u16;
    if bound == 0 {
        return Search { verdict: Verdict::Solved(Vec::new()), states: 0 };
    }
    let layout = Layout::new(capacity as u8, tubes);
    // A position has a lane per colour, and a narrow one is quicker to copy and compare.
    match layout.tubes_needed.len() {
        0..=12 => AStar::<12>::new(rules, &layout, bound).run(budget),
        13..=16 => AStar::<16>::new(rules, &layout, bound).run(budget),
        17..=20 => AStar::<20>::new(rules, &layout, bound).run(budget),
        _ => AStar::<MAX_COLORS>::new(rules, &layout, bound).run(budget),
    }
}
