//! Which boards a `horizon` run plays next. Only its wins and losses decide.

use std::cmp::Reverse;

use crate::{Fit, Horizon, Rung, RungCount, Scale};

/// Tasks that are dealt together.
pub const WAVE: usize = 4;
const FIRST_RUNGS: [f64; WAVE] = [2.0, 5.0, 8.0, 11.0];
/// A later wave lies at these quantiles of the horizon so far. The lowest is cheap to play, and shows whether the
/// player has lapses.
const LEVELS: [f64; WAVE] = [0.06, 0.37, 0.63, 0.88];
/// Each task lies at most so far above the highest win. A loss further up would take the most thinking, and tell
/// no more than one nearby.
const REACH: [f64; WAVE] = [1.0, 2.0, 3.0, 4.0];

/// One board among those of a seed. It is the same for every player who reaches it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Place {
    pub rung: Rung,
    /// How many boards of this rung came before it.
    pub index: usize,
}

#[derive(Clone)]
pub struct Staircase<'a> {
    pub scale: &'a Scale,
    /// The tasks that have ended: each one's rung, and whether it was won.
    pub results: Vec<(Rung, bool)>,
}

impl<'a> Staircase<'a> {
    pub fn new(scale: &'a Scale) -> Self {
        Self { scale, results: Vec::new() }
    }

    pub fn counts(&self) -> Vec<RungCount> {
        RungCount::merged(self.results.iter().map(|&(rung, is_won)| RungCount::of_task(rung, is_won)))
    }

    pub fn horizon(&self) -> Horizon {
        Horizon::of(self.scale, self.counts())
    }

    pub fn next_wave(&self) -> [Place; WAVE] {
        let efforts = if self.results.is_empty() { FIRST_RUNGS } else { self.round_the_estimate() };
        self.places(efforts)
    }

    fn round_the_estimate(&self) -> [f64; WAVE] {
        let wins = self.results.iter().filter(|(_, is_won)| *is_won);
        let highest_win = wins.map(|(rung, _)| f64::from(rung.number())).fold(0.0, f64::max);
        let quantiles = Fit::of(self.scale, &self.counts()).quantiles(LEVELS);
        std::array::from_fn(|at| quantiles[at].min(highest_win + REACH[at]))
    }

    fn places(&self, efforts: [f64; WAVE]) -> [Place; WAVE] {
        let rungs = efforts.map(|effort| Rung::nearest(self.scale.hold(effort)));
        std::array::from_fn(|at| {
            let earlier = self.results.iter().map(|(rung, _)| rung).chain(&rungs[..at]);
            Place { rung: rungs[at], index: earlier.filter(|&&rung| rung == rungs[at]).count() }
        })
    }

    /// Goes on to `length` tasks, with a player that says whether it wins each.
    pub fn continued(mut self, length: usize, mut wins: impl FnMut(Place) -> bool) -> Self {
        while self.results.len() < length {
            self.results.extend(self.next_wave().map(|place| (place.rung, wins(place))));
        }
        self
    }

    /// At most a wave of boards: those that follow from the most ways in which the `pending` tasks can end.
    pub fn likely_next(&self, pending: &[Rung]) -> Vec<Place> {
        let wave_after = |wins: u32| {
            let mut after = self.clone();
            after.results.extend((0..).zip(pending).map(|(bit, &rung)| (rung, wins >> bit & 1 == 1)));
            after.next_wave()
        };
        let mut places: Vec<Place> = (0..1 << pending.len()).flat_map(wave_after).collect();
        places.sort();
        let mut alike: Vec<_> = places.chunk_by(|a, b| a == b).collect();
        alike.sort_by_key(|alike| Reverse(alike.len()));
        alike.iter().take(WAVE).map(|alike| alike[0]).collect()
    }
}

#[cfg(test)]
mod tests {
    use rayon::prelude::*;

    use super::*;
    use crate::{Bound, Dice, Suite};

    fn start() -> Staircase<'static> {
        Staircase::new(Suite::find("horizon").unwrap().scale().unwrap())
    }

    fn horizon_of(wins: impl FnMut(Place) -> bool) -> Horizon {
        start().continued(32, wins).horizon()
    }

    #[derive(Debug)]
    struct Figures {
        coverage: f64,
        half_width: f64,
        error: f64,
        /// If each rung takes a third more than the one below, and a task at the horizon takes 1.
        thinking: f64,
    }

    /// Plays runs for players whose horizons are spread over the scale.
    fn simulate(
        spread: f64,
        lapse: f64,
        players: u64,
        next_wave: impl Fn(&Staircase) -> [Place; WAVE] + Sync,
    ) -> Figures {
        let play = |player: u64| {
            let mut dice = Dice::new("simulation", &[player]);
            let mut uniform = || dice.roll() as f64 / u64::MAX as f64;
            let (centre, mut run) = (3.0 + 12.0 * uniform(), start());
            let planted = run.scale.hold(centre + spread * f64::ln(1.0 - 2.0 * lapse));
            let chance =
                |rung: Rung| (1.0 - lapse) / (1.0 + f64::exp((f64::from(rung.number()) - centre) / spread));
            while run.results.len() < 32 {
                run.results.extend(next_wave(&run).map(|place| (place.rung, uniform() < chance(place.rung))));
            }
            let [low, median, high] = Fit::of(run.scale, &run.counts())
                .quantiles([0.025, 0.5, 0.975])
                .map(|end| run.scale.hold(end));
            let thinking =
                run.results.iter().map(|(rung, _)| (4.0_f64 / 3.0).powf(f64::from(rung.number()) - planted));
            [
                (low..=high).contains(&planted).into(),
                (high - low) / 2.0,
                (median - planted).powi(2),
                thinking.sum(),
            ]
        };
        let runs: Vec<[f64; 4]> = (0..players).into_par_iter().map(play).collect();
        let [coverage, half_width, square, thinking] =
            [0, 1, 2, 3].map(|at| runs.iter().map(|run| run[at]).sum::<f64>() / players as f64);
        Figures { coverage, half_width, error: square.sqrt(), thinking }
    }

    #[test]
    fn a_steady_players_interval_is_narrow() {
        let figures = simulate(0.5, 0.0, 100, |run| run.next_wave());
        assert!(figures.coverage >= 0.95 && figures.half_width < 1.3, "{figures:?}");
    }

    #[test]
    #[ignore = "plays 20,000 runs; .ci/run runs it"]
    fn slow_intervals_hold_for_noisy_players_and_short_steps_cost_no_accuracy() {
        let without_reach = |run: &Staircase| match run.results.is_empty() {
            true => run.next_wave(),
            false => run.places(Fit::of(run.scale, &run.counts()).quantiles(LEVELS)),
        };
        let mut errors = [0.0; 2];
        for (spread, lapse) in [(0.5, 0.0), (1.0, 0.05), (3.0, 0.0), (0.5, 0.25), (3.0, 0.25)] {
            let (now, bold) = (
                simulate(spread, lapse, 2000, |run| run.next_wave()),
                simulate(spread, lapse, 2000, without_reach),
            );
            println!("spread {spread}, lapses {lapse}: {now:.3?}; with steps of any size {bold:.3?}");
            assert!(now.coverage >= 0.92 && now.thinking < bold.thinking);
            errors = [errors[0] + now.error, errors[1] + bold.error];
        }
        assert!(errors[0] <= errors[1], "{errors:?}");
    }

    #[test]
    fn the_ends_of_the_scale_are_bounds() {
        let (best, worst) = (horizon_of(|_| true), horizon_of(|_| false));
        assert_eq!((best.horizon_bound, worst.horizon_bound), (Some(Bound::AtLeast), Some(Bound::Below)));
        assert_eq!(
            [best.to_string(), worst.to_string()],
            [format!("at least {}", Rung::TOP), "below 1".to_owned()]
        );
    }

    #[test]
    fn version_1_keeps_its_top() {
        let run = Staircase::new(Suite::find("horizon@1").unwrap().scale().unwrap()).continued(32, |_| true);
        assert_eq!((run.horizon().to_string(), run.horizon().curve.len()), ("at least 17".to_owned(), 17));
        assert!(run.results.iter().all(|(rung, _)| rung.number() <= 17));
    }

    #[test]
    fn four_wins_lead_at_most_four_rungs_up() {
        let wave = start().continued(WAVE, |_| true).next_wave();
        assert_eq!(wave.map(|place| place.rung.number()), [11, 13, 14, 15]);
    }

    #[test]
    fn leaving_a_run_never_beats_finishing_it() {
        let wins = |place: Place| place.rung.number() <= 9;
        let full = horizon_of(wins).horizon;
        for played in (WAVE..32).step_by(WAVE) {
            let left = start().continued(played, wins).continued(32, |_| false);
            assert!(left.horizon().horizon < full, "{played}");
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
