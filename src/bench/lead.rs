//! How far one pool of runs is ahead of another, and how sure that is.

use std::collections::BTreeMap;

use parlor_games::Fit;
use serde::Serialize;

use super::comparable::CompareError;
use super::pool::Pool;
use super::statistics::Sample;

/// A smaller gap is only rounding.
const LEAST_GAP: f64 = 1e-9;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Metric {
    /// In an adaptive suite, the horizon.
    Score,
    /// How near each task came to a win, which tells apart players that seldom win.
    Progress,
}

#[derive(Debug, Serialize)]
pub struct Lead {
    /// From -1 to 1; or in rungs, between horizons.
    pub difference: f64,
    /// All the intervals of a comparison hold together with a chance of 95%.
    pub ci95: [f64; 2],
    /// The interval leaves out 0.
    pub significant: bool,
    /// About how many more tasks each side needs to show a gap of this size. `None` if it is shown, or is 0.
    pub more_tasks: Option<u64>,
    /// Horizons pair no boards.
    #[serde(flatten)]
    pub pairing: Option<Pairing>,
}

/// Counts of distinct boards.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Pairing {
    /// Played by both sides.
    pub boards: usize,
    /// Played by one side only, and counted all the same.
    pub unpaired_boards: usize,
}

impl Lead {
    /// The interval misses with a chance of `alpha`.
    pub fn of(a: &Pool, b: &Pool, metric: Metric, alpha: f64) -> Result<Self, CompareError> {
        let is_adaptive = a.first().horizon().is_some();
        if let (Some(scale), Metric::Score) = (a.first().scale(), metric) {
            let counts = [a, b].map(Pool::by_rung);
            let sizes = counts
                .each_ref()
                .map(|all| all.iter().map(|on| f64::from(on.wins) + f64::from(on.losses)).sum());
            let [ours, theirs] = counts.map(|counts| Fit::of(scale, &counts));
            let gap = a.summary().measure.value() - b.summary().measure.value();
            return Ok(Self::new(gap, ours.lead_over(&theirs, alpha), sizes, None));
        }
        let (mut ours, mut theirs) = (by_board(a, metric)?, by_board(b, metric)?);
        // An adaptive run's boards follow its skill, and a baseline has the boards of every run.
        if is_adaptive || a.is_baseline || b.is_baseline {
            ours.retain(|board, _| theirs.contains_key(board));
            theirs.retain(|board, _| ours.contains_key(board));
        }
        if ours.is_empty() {
            return Err(CompareError::Boards { players: [a.label(), b.label()] });
        }
        Ok(Self::on_boards(&ours, &theirs, alpha))
    }

    /// Boards fall into groups by how often each side played them. The groups are independent, so their
    /// margins add as squares. With the same boards on both sides there is one group, of plain differences.
    fn on_boards(ours: &Plays, theirs: &Plays, alpha: f64) -> Self {
        let are_same = ours.keys().eq(theirs.keys());
        // Else each task weighs alike, or a board that every seed deals would count for less in the larger pool.
        let weight = |values: &Vec<f64>| if are_same { 1 } else { values.len() };
        let totals = [ours, theirs].map(|plays| plays.values().map(weight).sum::<usize>() as f64);
        let mut groups: BTreeMap<[usize; 2], Vec<[f64; 2]>> = BTreeMap::new();
        for board in ours.keys().chain(theirs.keys().filter(|board| !ours.contains_key(*board))) {
            let sides = [ours, theirs].map(|plays| plays.get(board));
            let mean = |values: &Vec<f64>| values.iter().sum::<f64>() / values.len() as f64;
            let group = groups.entry(sides.map(|side| side.map_or(0, weight))).or_default();
            group.push(sides.map(|side| side.map_or(0.0, mean)));
        }
        let (mut gap, mut squares) = (0.0, [0.0; 2]);
        for (weights, boards) in &groups {
            let [up, down] = [0, 1].map(|side| (weights[side] * boards.len()) as f64 / totals[side]);
            // An interval takes values from 0 to 1.
            let folded = boards.iter().map(|[own, other]| (up * own + down * (1.0 - other)) / (up + down));
            let sample = Sample::of_boards(folded.enumerate());
            gap +=
                boards.iter().map(|[own, other]| up * own - down * other).sum::<f64>() / boards.len() as f64;
            for (square, end) in squares.iter_mut().zip(sample.interval(alpha)) {
                *square += ((end - sample.mean()) * (up + down)).powi(2);
            }
        }
        let boards = ours.keys().filter(|board| theirs.contains_key(*board)).count();
        let pairing = Pairing { boards, unpaired_boards: ours.len() + theirs.len() - 2 * boards };
        let ci95 = [gap - squares[0].sqrt(), gap + squares[1].sqrt()];
        Self::new(gap, ci95, [ours.len() as f64, theirs.len() as f64], Some(pairing))
    }

    fn new(gap: f64, ci95 @ [low, high]: [f64; 2], sizes: [f64; 2], pairing: Option<Pairing>) -> Self {
        let difference = if gap.abs() < LEAST_GAP { 0.0 } else { gap };
        let significant = low > 0.0 || high < 0.0;
        let margin = if gap > 0.0 { gap - low } else { high - gap };
        let more_tasks = (!significant && difference != 0.0).then(|| more_tasks(margin / gap.abs(), sizes));
        Self { difference, ci95, significant, more_tasks, pairing }
    }
}

/// What to add to both sizes to divide the margin by `excess`. Its square goes with 1/a + 1/b.
fn more_tasks(excess: f64, [a, b]: [f64; 2]) -> u64 {
    let target = (1.0 / a + 1.0 / b) / excess.powi(2);
    let more = ((1.0 + (1.0 + (target * (a - b) / 2.0).powi(2)).sqrt()) / target - a.midpoint(b)).max(1.0);
    // Two figures are more than is known.
    let step = 10_f64.powf((more.log10().floor() - 1.0).max(1.0));
    ((more / step).ceil() * step) as u64
}

/// The values of the tasks on each board, by its game and its fingerprint.
type Plays<'a> = BTreeMap<(&'a str, &'a str), Vec<f64>>;

fn by_board(pool: &Pool, metric: Metric) -> Result<Plays<'_>, CompareError> {
    let mut plays = Plays::new();
    for task in pool.tasks() {
        let value = match metric {
            Metric::Score => Some(task.score()),
            Metric::Progress => task.progress,
        };
        if let Some(value) = value {
            plays.entry((&task.game, &task.board)).or_default().push(value);
        }
    }
    if plays.is_empty() { Err(CompareError::NoProgress(pool.first().id.clone())) } else { Ok(plays) }
}

#[cfg(test)]
mod tests {
    use parlor_games::Dice;

    use super::*;

    #[test]
    fn intervals_cover_the_truth_however_many_boards_are_shared() {
        let mut dice = Dice::new("leads", &[]);
        let mut uniform = || dice.roll() as f64 / u64::MAX as f64;
        let names: Vec<_> = (0..120).map(|board| board.to_string()).collect();
        for (own, other) in [(0..40, 40..80), (0..80, 40..120), (0..120, 0..20), (0..40, 39..79)] {
            let is_covered = |_: &u32| {
                let hardness: Vec<_> = names.iter().map(|_| uniform()).collect();
                let plays = |boards: &std::ops::Range<usize>, skill: f64| -> Plays {
                    boards
                        .clone()
                        .map(|at| (("game", &*names[at]), vec![f64::from(hardness[at] < skill)]))
                        .collect()
                };
                let [low, high] = Lead::on_boards(&plays(&own, 0.6), &plays(&other, 0.4), 0.05).ci95;
                assert!(high - low < 0.7, "{low} to {high}");
                (low..=high).contains(&0.2)
            };
            let covered = (0..400).filter(is_covered).count();
            assert!(covered >= 380, "{covered} of 400: {own:?}, {other:?}");
        }
    }
}
