//! Which boards a `horizon` run plays next. Only its wins and losses decide.

use crate::{Fit, Rung, RungCount};

/// Tasks that are dealt together.
pub const WAVE: usize = 4;
const FIRST_RUNGS: [f64; WAVE] = [2.0, 5.0, 8.0, 11.0];
/// A later wave lies at these quantiles of the horizon so far.
const LEVELS: [f64; WAVE] = [0.15, 0.4, 0.6, 0.85];

/// One board among those of a seed. It is the same for every player who reaches it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Place {
    pub rung: Rung,
    /// How many boards of this rung came before it.
    pub index: usize,
}

/// The tasks that have ended, in whole waves: each one's rung, and whether it was won.
#[derive(Debug, Clone, Default)]
pub struct Staircase(pub Vec<(Rung, bool)>);

impl Staircase {
    pub fn counts(&self) -> Vec<RungCount> {
        RungCount::merged(self.0.iter().map(|&(rung, is_won)| RungCount::of_task(rung, is_won)))
    }

    pub fn next_wave(&self) -> [Place; WAVE] {
        let fit = (!self.0.is_empty()).then(|| Fit::of(&self.counts()));
        let rungs = fit.map_or(FIRST_RUNGS, |fit| LEVELS.map(|level| fit.quantile(level))).map(Rung::nearest);
        std::array::from_fn(|at| {
            let earlier = self.0.iter().map(|(rung, _)| rung).chain(&rungs[..at]);
            Place { rung: rungs[at], index: earlier.filter(|&&rung| rung == rungs[at]).count() }
        })
    }

    /// Goes on to `length` tasks, with a player that says whether it wins each.
    pub fn continued(mut self, length: usize, mut wins: impl FnMut(Place) -> bool) -> Self {
        while self.0.len() < length {
            self.0.extend(self.next_wave().map(|place| (place.rung, wins(place))));
        }
        self
    }

    /// Every board that the next wave may hold, however the `pending` tasks of this one end.
    pub fn possible_next(&self, pending: &[Rung]) -> Vec<Place> {
        let wave_after = |wins: u32| {
            let endings = (0..).zip(pending).map(|(bit, &rung)| (rung, wins >> bit & 1 == 1));
            Self(self.0.iter().copied().chain(endings).collect()).next_wave()
        };
        let mut places: Vec<Place> = (0..1 << pending.len()).flat_map(wave_after).collect();
        places.sort();
        places.dedup();
        places
    }
}

#[cfg(test)]
mod tests {
    use rayon::prelude::*;

    use super::*;
    use crate::{Bound, Dice, Horizon};

    fn horizon_of(wins: impl FnMut(Place) -> bool) -> Horizon {
        Horizon::of(Staircase::default().continued(32, wins).counts())
    }

    /// Coverage and the median half-width, for players whose horizons are spread over the scale.
    fn simulate(spread: f64, lapse: f64, players: u64) -> (f64, f64) {
        let play = |player: u64| {
            let mut dice = Dice::new("simulation", &[player]);
            let mut uniform = || dice.roll() as f64 / u64::MAX as f64;
            let centre = 3.0 + 12.0 * uniform();
            let chance =
                |rung: Rung| (1.0 - lapse) / (1.0 + f64::exp((f64::from(rung.number()) - centre) / spread));
            let planted = centre + spread * f64::ln(1.0 - 2.0 * lapse);
            let [low, high] = horizon_of(|place| uniform() < chance(place.rung)).horizon_ci95;
            ((low..=high).contains(&planted), (high - low) / 2.0)
        };
        let (covered, mut widths): (Vec<bool>, Vec<f64>) = (0..players).into_par_iter().map(play).unzip();
        widths.sort_by(f64::total_cmp);
        (covered.iter().filter(|&&covered| covered).count() as f64 / players as f64, widths[widths.len() / 2])
    }

    #[test]
    fn intervals_cover_a_planted_horizon_and_are_narrow() {
        for (spread, lapse, least_coverage, widest) in
            [(0.5, 0.0, 0.94, 1.0), (1.0, 0.05, 0.93, 1.5), (2.0, 0.1, 0.88, 2.5)]
        {
            let (coverage, half_width) = simulate(spread, lapse, 400);
            println!("spread {spread}, lapses {lapse}: coverage {coverage}, half-width {half_width:.2}");
            assert!(coverage >= least_coverage && half_width < widest);
        }
    }

    #[test]
    fn the_ends_of_the_scale_are_bounds() {
        let (best, worst) = (horizon_of(|_| true), horizon_of(|_| false));
        assert_eq!((best.horizon, best.horizon_bound), (17.0, Some(Bound::AtLeast)));
        assert_eq!((worst.horizon, worst.horizon_bound), (1.0, Some(Bound::Below)));
        assert_eq!([best.to_string(), worst.to_string()], ["at least 17", "below 1"]);
    }

    #[test]
    fn leaving_a_run_never_beats_finishing_it() {
        let wins = |place: Place| place.rung.number() <= 9;
        let full = horizon_of(wins).horizon;
        for played in (WAVE..32).step_by(WAVE) {
            let left = Staircase::default().continued(played, wins).continued(32, |_| false);
            assert!(Horizon::of(left.counts()).horizon < full, "{played}");
        }
    }

    #[test]
    fn the_staircase_is_pinned_and_never_meets_a_board_twice() {
        let mut places = Vec::new();
        let horizon = horizon_of(|place| {
            places.push(place);
            usize::from(place.rung.number()) + place.index % 3 <= 12
        });
        let rungs: Vec<_> = places.iter().map(|place| place.rung.number()).collect();
        insta::assert_snapshot!(format!("{rungs:?}\n{horizon} {:?}", horizon.horizon_ci95));
        places.sort();
        places.dedup();
        assert_eq!(places.len(), 32);
    }
}
