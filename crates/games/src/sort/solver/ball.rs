//! The ball moves of one colour that are worth trying.
//!
//! Any ball can wait until just before its run is cleared, so the search finishes one run before it starts on
//! another. Likewise a pure tube is emptied only when no tube is empty, and just before a run goes into it.

use super::spread::{Facts, Spread, Step, Vacancy, room};
use super::tube::{Layout, Tube};

/// The tubes that the colours stand in or still need, less the tubes there are.
///
/// Where this is positive, that many bottom runs must move, and the textbook bound counts none of them.
pub fn crowding(layout: &Layout, colors: &[Facts]) -> i8 {
    let claims =
        colors.iter().zip(&layout.tubes_needed).map(|(facts, &needed)| needed as i8 + facts.surplus.max(0));
    claims.sum::<i8>() - layout.tops.len() as i8
}

/// How `step` changes the [`crowding`].
pub fn crowding_change(facts: Facts, step: Step) -> i8 {
    (facts.surplus - step.empties()).max(0) - facts.surplus.max(0)
}

/// A step that some shortest win starts with, if one is known.
pub fn forced(spread: Spread) -> Option<Step> {
    // If a longer bottom run may yet show, it could be cheaper to gather the colour there.
    let home = spread.home().filter(|home| home.run() >= spread.facts.longest_covered_bottom)?;
    // Pure tubes are left alone, since a win need not merge them.
    let &source = spread.by_purity().0.first()?;
    Some(Step::homeward(source, home))
}

pub fn steps(spread: Spread, vacancy: Vacancy, mut offer: impl FnMut(Step)) {
    // Of two pure tubes, the one that is emptied last may as well take a ball, as long as it has room. So an
    // empty tube is opened only when the colour's pure tubes are full, and a run never opens two.
    let pure_room = room(spread.by_purity().1);
    let has_empty = vacancy != Vacancy::NoEmptyTube;
    for (from, &source) in spread.tubes.iter().enumerate() {
        let worth_clearing = match vacancy {
            Vacancy::NoEmptyTube => spread.can_absorb(source),
            Vacancy::EmptyTube => !source.is_pure(),
            Vacancy::JustEmptied => !source.is_pure() && pure_room < source.run().into(),
        };
        if !worth_clearing || spread.facts.unfinished.is_some_and(|unfinished| unfinished != source) {
            continue;
        }
        if has_empty && pure_room == 0 {
            offer(Step { source, target: None, count: source.run(), detour: 0 });
        }
        // A run that is shared out visits its targets in order, so the later ones must hold what is left.
        let mut left_over = if has_empty { 0 } else { source.run() };
        for (to, &target) in spread.tubes.iter().enumerate().rev() {
            if to == from || target.room() == 0 {
                continue;
            }
            let most = source.run().min(target.room());
            let least = if target.is_pure() { most } else { left_over.max(1) };
            left_over = left_over.saturating_sub(target.room());
            // Of two pure tubes that merge, moving the emptier one is cheaper and gives the same position.
            let may_finish = vacancy != Vacancy::JustEmptied && !(source.is_pure() && from < to);
            for count in (least..most + 1).filter(|&count| may_finish || count < source.run()) {
                offer(carry(source, target, count));
            }
        }
    }
}

/// A ball costs a detour for leaving a bottom run, and one for landing where it cannot stay.
fn carry(source: Tube, target: Tube, count: u8) -> Step {
    let detour = count * (u8::from(source.is_pure()) + u8::from(!target.is_pure()));
    Step { source, target: Some(target), count, detour }
}
