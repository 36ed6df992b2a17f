//! What changes for balls when each colour must also end in as few tubes as hold it.
//!
//! The steps are those of [`super::ball`]. A ball stays put only in one of its colour's longest bottom runs, so
//! the bound also counts the others: the strays. A pure tube that no other colour needs can wait to be emptied
//! until all of its colour is in pure tubes.

use super::spread::{Facts, Spread, Step};
use super::tube::Layout;

/// The balls of one colour's bottom runs, beyond the `needed` longest.
pub fn strays(mut bottom_runs: Vec<u8>, needed: usize) -> usize {
    bottom_runs.sort_unstable();
    bottom_runs.iter().rev().skip(needed).map(|&run| usize::from(run)).sum()
}

/// Notes in each colour's facts the tubes in which it starts as a covered bottom run.
pub fn mark_covered_bottoms(layout: &Layout, colors: &mut [Facts]) {
    for place in 0..layout.tops.len() {
        if let Some(bottom) = layout.covered_bottom(place) {
            colors[usize::from(bottom.color)].covered_bottoms |= 1 << place;
        }
    }
}

/// The covered bottoms once a run of this length has come to light. Runs of one length are interchangeable.
pub fn uncover_bottom(layout: &Layout, facts: Facts, run: u8) -> u32 {
    let uncovered = covered_bottoms(layout, facts).find(|&(_, length)| length == run);
    facts.covered_bottoms & !uncovered.map_or(0, |(place, _)| 1 << place)
}

fn covered_bottoms(layout: &Layout, facts: Facts) -> impl Iterator<Item = (usize, u8)> {
    let places = (0..layout.tops.len()).filter(move |place| facts.covered_bottoms >> place & 1 == 1);
    places.filter_map(|place| Some((place, layout.covered_bottom(place)?.tube.run())))
}

/// Once all of a colour is in pure tubes, any win moves its strays, and doing so at once frees their tubes.
pub fn forced_merge(layout: &Layout, spread: Spread) -> Option<Step> {
    let pure = spread.by_purity().1;
    let sorted: u16 = pure.iter().map(|tube| u16::from(tube.run())).sum();
    if spread.facts.surplus <= 0 || sorted < layout.cells[usize::from(spread.facts.color)] {
        return None;
    }
    let (&source, fuller) = pure.split_last()?;
    let &target = fuller.iter().find(|tube| tube.room() > 0)?;
    let count = source.run().min(target.room());
    Some(Step { source, target: Some(target), count, detour: count })
}

/// `step` with its detour measured against the bound that counts strays.
pub fn counting_strays(layout: &Layout, spread: Spread, step: Step) -> Step {
    let shown = spread.by_purity().1.iter().map(|tube| tube.run());
    let before: Vec<u8> = shown.chain(covered_bottoms(layout, spread.facts).map(|(_, run)| run)).collect();
    // The zero is an empty tube.
    let mut after = [&before[..], &[0]].concat();
    let mut change = |old: u8, new: u8| {
        *after.iter_mut().find(|run| **run == old).expect("a step joins tubes of its spread") = new;
    };
    if step.source.is_pure() {
        change(step.source.run(), step.source.run() - step.count);
    }
    let filled = step.filled(layout.capacity);
    if filled.is_pure() {
        change(filled.run() - step.count, filled.run());
    }
    let needed = layout.tubes_needed[usize::from(spread.facts.color)].into();
    Step { detour: (usize::from(step.detour) + strays(after, needed) - strays(before, needed)) as u8, ..step }
}
