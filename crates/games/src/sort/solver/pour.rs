//! The pours of one colour that are worth trying.
//!
//! A pour that leaves part of its run behind uncovers nothing and touches no empty tube, so it can wait until
//! just before the next pour of its colour. The search therefore stays with a colour until a run is cleared.

use super::spread::{Spread, Step, Vacancy};

/// A pour that some shortest win starts with, if one is known.
pub fn forced(spread: Spread) -> Option<Step> {
    let home = spread.home()?;
    let &source = spread.tubes.get(usize::from(spread.tubes[0] == home))?;
    Some(Step::homeward(source, home))
}

pub fn steps(spread: Spread, vacancy: Vacancy, mut offer: impl FnMut(Step)) {
    let Spread { tubes, facts } = spread;
    let has_empty = vacancy != Vacancy::NoEmptyTube;
    // Partial pours must lead up to clearing a run, and between two tubes alone they cannot help with that.
    let partial_may_help = has_empty || tubes.len() > 2 && tubes.iter().any(|&tube| spread.can_absorb(tube));
    for (from, &source) in tubes.iter().enumerate() {
        // A pure tube poured into an empty one is the same position.
        if has_empty && !source.is_pure() {
            offer(Step { source, target: None, count: source.run(), detour: u8::from(facts.surplus >= 0) });
        }
        for (to, &target) in tubes.iter().enumerate() {
            let whole = source.run() <= target.room();
            // Two pure tubes merge into the same position either way round.
            let mirrored = source.is_pure() && from < to;
            if to != from && if whole { !mirrored } else { partial_may_help && target.room() > 0 } {
                let gains = whole && (!source.is_pure() || facts.surplus > 0);
                let count = source.run().min(target.room());
                offer(Step { source, target: Some(target), count, detour: u8::from(!gains) });
            }
        }
    }
}
