//! The exact solver of the sort puzzles: the fewest moves, or a proof that there is no way.

use foldhash::{HashMap, HashMapExt};

/// What a move carries, and when a board is won.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Rules {
    /// A move pours as much of the top run as fits. Won when each tube is empty or full of one colour.
    Pour,
    /// A move carries one ball. Won when no tube is mixed.
    Ball,
}

/// 24 and one extra.
pub const MAX_TUBES: usize = 25;
pub const MAX_CAPACITY: usize = 16;
pub const MAX_COLORS: usize = 24;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Verdict {
    /// A shortest win as (from, to), counted from 0 in the caller's tube order.
    Solved(Vec<(u8, u8)>),
    Unsolvable,
    /// The budget ran out first.
    Unknown,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Search {
    pub verdict: Verdict,
    /// How much of the budget was used.
    pub states: u64,
}

/// Finds a shortest win. Tubes are listed bottom first.
pub fn solve(rules: Rules, capacity: usize, tubes: &[&[u8]], budget: u64) -> Search {
    let bound = |board: &[Vec<u8>]| {
        lower_bound(rules, capacity, &board.iter().map(Vec::as_slice).collect::<Vec<_>>()) as usize
    };
    let start: Vec<Vec<u8>> = tubes.iter().map(|tube| tube.to_vec()).collect();
    let mut open = vec![Vec::new(); bound(&start) + 1];
    open[bound(&start)].push((start, Vec::new()));
    let mut seen = HashMap::new();
    let mut cost = 0;
    while cost < open.len() {
        let Some((board, path)) = open[cost].pop() else {
            cost += 1;
            continue;
        };
        let states = seen.len() as u64;
        if path.len() == cost {
            return Search { verdict: Verdict::Solved(path), states };
        }
        if states >= budget {
            return Search { verdict: Verdict::Unknown, states };
        }
        let mut key = board.clone();
        key.sort_unstable();
        if seen.insert(key, ()).is_some() {
            continue;
        }
        for (from, source) in board.iter().enumerate() {
            let Some(&color) = source.last() else { continue };
            for (to, target) in board.iter().enumerate() {
                if from == to || target.len() == capacity || target.last().is_some_and(|&top| top != color) {
                    continue;
                }
                let run = source.iter().rev().take_while(|&&cell| cell == color).count();
                let count = if rules == Rules::Ball { 1 } else { run.min(capacity - target.len()) };
                let (mut next, mut path) = (board.clone(), path.clone());
                next[from].truncate(source.len() - count);
                next[to].resize(target.len() + count, color);
                path.push((from as u8, to as u8));
                let estimate = path.len() + bound(&next);
                open.resize(open.len().max(estimate + 1), Vec::new());
                open[estimate].push((next, path));
            }
        }
    }
    Search { verdict: Verdict::Unsolvable, states: seen.len() as u64 }
}

/// The textbook bound on the moves left. It never changes, because a baseline player minimises it.
pub fn lower_bound(rules: Rules, capacity: usize, tubes: &[&[u8]]) -> u32 {
    let bound: usize = match rules {
        Rules::Ball => {
            tubes.iter().map(|tube| tube.iter().skip_while(|&&ball| ball == tube[0]).count()).sum()
        }
        Rules::Pour => {
            let (mut cells, mut bottoms) = ([0usize; MAX_COLORS], [0usize; MAX_COLORS]);
            tubes.iter().copied().flatten().for_each(|&color| cells[usize::from(color)] += 1);
            tubes.iter().filter_map(|tube| tube.first()).for_each(|&color| bottoms[usize::from(color)] += 1);
            let boundaries = tubes.iter().flat_map(|tube| tube.windows(2)).filter(|w| w[0] != w[1]).count();
            let surplus =
                bottoms.iter().zip(cells).map(|(tubes, cells)| tubes.saturating_sub(cells / capacity));
            boundaries + surplus.sum::<usize>()
        }
    };
    bound as u32
}
