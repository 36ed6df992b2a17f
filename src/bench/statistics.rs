//! Error bars for scores between 0 and 1.

use std::collections::BTreeMap;

use statrs::function::beta::beta_reg;

/// What an interval needs to know of a sample.
#[derive(Debug, Clone, Copy, Default)]
pub struct Sample {
    pub count: f64,
    pub sum: f64,
    pub squares: f64,
}

impl Sample {
    /// The unit is a distinct board: scores on the same board are averaged first.
    pub fn of_boards<B: Ord>(scores: impl IntoIterator<Item = (B, f64)>) -> Self {
        let mut boards: BTreeMap<B, Self> = BTreeMap::new();
        for (board, score) in scores {
            let repeats = boards.entry(board).or_default();
            *repeats = repeats.with(score);
        }
        boards.values().map(Self::mean).fold(Self::default(), Self::with)
    }

    fn with(self, value: f64) -> Self {
        Self { count: self.count + 1.0, sum: self.sum + value, squares: self.squares + value * value }
    }

    pub fn mean(&self) -> f64 {
        self.sum / self.count.max(1.0)
    }

    /// An interval that misses the true mean with a chance of about `alpha` at most.
    ///
    /// Each end allows for one more score at that extreme, and is a quantile of the sample's mean under
    /// uniformly random weights (Gaffke's bound), taken from the beta distribution of the same mean and
    /// variance. For scores of only 0 and 1 this is exactly the Clopper-Pearson interval.
    pub fn interval(&self, alpha: f64) -> [f64; 2] {
        [self.with(0.0).quantile(alpha / 2.0), self.with(1.0).quantile(1.0 - alpha / 2.0)]
    }

    fn quantile(&self, level: f64) -> f64 {
        let mean = self.mean();
        let variance = (self.squares / self.count - mean * mean) / (self.count + 1.0);
        if variance < 1e-14 {
            return mean.clamp(0.0, 1.0);
        }
        // The cap keeps the beta function accurate, and can only widen the interval.
        let size = (mean * (1.0 - mean) / variance - 1.0).min(1e5);
        let halve = |(low, high): (f64, f64), _| {
            let middle = low.midpoint(high);
            if beta_reg(mean * size, (1.0 - mean) * size, middle) < level {
                (middle, high)
            } else {
                (low, middle)
            }
        };
        (0..30).fold((0.0, 1.0), halve).0
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use parlor_games::Dice;

    fn uniform(dice: &mut Dice) -> f64 {
        dice.roll() as f64 / u64::MAX as f64
    }

    #[test]
    fn wins_and_losses_give_the_clopper_pearson_interval() {
        let interval =
            |wins| Sample::of_boards((0..10).map(|board| (board, f64::from(board < wins)))).interval(0.05);
        for (wins, expected) in [(0, [0.0, 0.3085]), (3, [0.0667, 0.6525]), (10, [0.6915, 1.0])] {
            assert!(
                interval(wins).iter().zip(expected).all(|(end, known)| (end - known).abs() < 1e-4),
                "{wins}"
            );
        }
        assert_eq!(Sample::default().interval(0.05), [0.0, 1.0]);
    }

    #[test]
    fn repeats_of_a_board_add_no_certainty() {
        let repeated = Sample::of_boards([("a", 1.0), ("a", 0.0), ("b", 1.0), ("b", 1.0)]);
        assert_eq!(repeated.interval(0.05), Sample::of_boards([("a", 0.5), ("b", 1.0)]).interval(0.05));
    }

    #[test]
    fn intervals_cover_the_truth_with_few_tasks_and_near_the_ends() {
        let mut dice = Dice::new("coverage", &[]);
        for tasks in [3, 10, 40, 160] {
            for win_rate in [0.01, 0.1, 0.5, 0.9, 0.99, 1.0] {
                // A win scores evenly between `worst` and 1, and a loss 0.
                for worst in [1.0, 0.9, 1.0 / 3.0] {
                    let truth = win_rate * f64::midpoint(worst, 1.0);
                    let mut score = || {
                        f64::from(uniform(&mut dice) <= win_rate)
                            * (worst + (1.0 - worst) * uniform(&mut dice))
                    };
                    let mut coverage = |trials: u32| {
                        let samples = (0..trials)
                            .map(|_| (0..tasks).map(|_| score()).fold(Sample::default(), Sample::with));
                        let covered = samples
                            .map(|sample| sample.interval(0.05))
                            .filter(|[low, high]| (low..=high).contains(&&truth));
                        covered.count() as f64 / f64::from(trials)
                    };
                    // A quick look settles most cases, and a close one gets enough trials to tell.
                    if coverage(200) < 0.97 {
                        let share = coverage(4_000);
                        assert!(share >= 0.95, "{share}: {tasks} tasks, {win_rate}, {worst}");
                    }
                }
            }
        }
    }
}
