//! The horizon: the rung at which a player wins half the time, fitted to its wins and losses.
//!
//! The chance of a win is taken to fall along a logistic curve, with an unknown spread and an unknown small
//! share of lapses on any rung. Every curve on a grid is weighed by how likely it makes the results. The
//! weights choose the next boards, so stored runs rest on every number here.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Rung;

const TOP: f64 = Rung::TOP.number() as f64;
/// The grid reaches past both ends of the scale, so that a player may be placed beyond them.
const LOWEST: f64 = -2.0;
const STEP: f64 = 0.1;
const POINTS: usize = ((TOP + 3.0 - LOWEST) / STEP) as usize + 1;
/// In rungs.
const SPREADS: [f64; 7] = [0.25, 0.4, 0.6, 0.9, 1.3, 1.8, 2.5];
const LAPSES: [f64; 4] = [0.0, 0.02, 0.05, 0.1];

/// For each curve, in order of horizon: the logarithms of the chance to win and to lose on each rung.
static CURVES: LazyLock<Vec<[[f64; 2]; Rung::TOP.number() as usize]>> = LazyLock::new(|| {
    let curve = |horizon: f64, spread: f64, lapse: f64| {
        std::array::from_fn(|index| {
            // The factor puts the chance of one half at the horizon, whatever the lapses.
            let odds_against = (1.0 - 2.0 * lapse) * f64::exp((index as f64 + 1.0 - horizon) / spread);
            [1.0 - lapse, lapse + odds_against].map(|share| (share / (1.0 + odds_against)).ln())
        })
    };
    let at = |point| {
        SPREADS.into_iter().flat_map(move |spread| LAPSES.map(|lapse| curve(grid(point), spread, lapse)))
    };
    (0..POINTS).flat_map(at).collect()
});

fn grid(point: usize) -> f64 {
    LOWEST + STEP * point as f64
}

/// The results on one rung.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct RungCount {
    pub rung: Rung,
    pub wins: u32,
    pub losses: u32,
}

impl RungCount {
    pub fn of_task(rung: Rung, is_won: bool) -> Self {
        Self { rung, wins: is_won.into(), losses: (!is_won).into() }
    }

    /// Takes away what `counts` have on this rung.
    pub fn take_away(&mut self, counts: &[Self]) {
        for count in counts.iter().filter(|count| count.rung == self.rung) {
            self.wins = self.wins.saturating_sub(count.wins);
            self.losses = self.losses.saturating_sub(count.losses);
        }
    }

    /// One count for each rung that was played, from the lowest.
    pub fn merged(counts: impl IntoIterator<Item = Self>) -> Vec<Self> {
        let mut sums = BTreeMap::new();
        for Self { rung, wins, losses } in counts {
            let sum = sums.entry(rung).or_insert(Self { rung, wins: 0, losses: 0 });
            (sum.wins, sum.losses) = (sum.wins.saturating_add(wins), sum.losses.saturating_add(losses));
        }
        sums.into_values().filter(|sum| sum.wins > 0 || sum.losses > 0).collect()
    }
}

/// What some results say about a player's horizon.
pub struct Fit {
    /// Of each of [`CURVES`]. They add up to 1.
    weights: Vec<f64>,
}

impl Fit {
    pub fn of(counts: &[RungCount]) -> Self {
        let log_likelihood = |curve: &[[f64; 2]; _]| {
            let of_rung = |&RungCount { rung, wins, losses }: &RungCount| {
                let [win, loss] = curve[usize::from(rung.number() - 1)];
                f64::from(wins) * win + f64::from(losses) * loss
            };
            counts.iter().map(of_rung).sum::<f64>()
        };
        let mut weights: Vec<f64> = CURVES.iter().map(log_likelihood).collect();
        let best = weights.iter().copied().fold(f64::MIN, f64::max);
        weights.iter_mut().for_each(|weight| *weight = (*weight - best).exp());
        let total: f64 = weights.iter().sum();
        weights.iter_mut().for_each(|weight| *weight /= total);
        Self { weights }
    }

    /// The weight of each horizon on the grid.
    fn by_horizon(&self) -> Vec<f64> {
        self.weights.chunks(SPREADS.len() * LAPSES.len()).map(|curves| curves.iter().sum()).collect()
    }

    /// The horizon that the player's lies below with a chance of `level`. It may be off the scale.
    pub fn quantile(&self, level: f64) -> f64 {
        LOWEST + quantile(&self.by_horizon(), level)
    }

    fn chance(&self, rung: Rung) -> f64 {
        let chances = CURVES.iter().map(|curve| curve[usize::from(rung.number() - 1)][0].exp());
        chances.zip(&self.weights).map(|(chance, weight)| chance * weight).sum()
    }

    /// An interval for this horizon less another, both held to the scale, that misses with a chance of `alpha`.
    pub fn lead_over(&self, other: &Self, alpha: f64) -> [f64; 2] {
        let on_scale = |point: usize| ((grid(point).clamp(1.0, TOP) - LOWEST) / STEP).round() as usize;
        let (mut leads, theirs) = (vec![0.0; 2 * POINTS], other.by_horizon());
        for (own, own_weight) in self.by_horizon().into_iter().enumerate() {
            for (their, their_weight) in theirs.iter().enumerate() {
                leads[POINTS + on_scale(own) - on_scale(their)] += own_weight * their_weight;
            }
        }
        [alpha / 2.0, 1.0 - alpha / 2.0].map(|level| quantile(&leads, level) - STEP * POINTS as f64)
    }
}

/// Measured from the first of some points that lie [`STEP`] apart, each with its weight spread evenly round it.
fn quantile(weights: &[f64], level: f64) -> f64 {
    let mut left = level;
    for (point, &weight) in weights.iter().enumerate() {
        if left < weight {
            return STEP * (point as f64 + left / weight - 0.5);
        }
        left -= weight;
    }
    STEP * weights.len() as f64
}

/// A fit, as it is reported.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Horizon {
    /// The rung at which the chance of a win is one half, held to the scale
    pub horizon: f64,
    pub horizon_ci95: [f64; 2],
    /// Where the horizon lies off the scale
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub horizon_bound: Option<Bound>,
    /// What was fitted
    pub by_rung: Vec<RungCount>,
    /// The fitted chance of a win on each rung
    pub curve: Vec<CurvePoint>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Bound {
    AtLeast,
    Below,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct CurvePoint {
    rung: Rung,
    chance: f64,
}

impl Horizon {
    pub fn of(counts: impl IntoIterator<Item = RungCount>) -> Self {
        let by_rung = RungCount::merged(counts);
        let fit = Fit::of(&by_rung);
        let [low, median, high] =
            [0.025, 0.5, 0.975].map(|level| (fit.quantile(level) * 100.0).round() / 100.0);
        // With no results the middle of the scale would pass for a score.
        let (low, median, high) = if by_rung.is_empty() { (1.0, 1.0, TOP) } else { (low, median, high) };
        let point = |rung| CurvePoint { rung, chance: (fit.chance(rung) * 1e3).round() / 1e3 };
        Self {
            horizon: median.clamp(1.0, TOP),
            horizon_ci95: [low, high].map(|end| end.clamp(1.0, TOP)),
            horizon_bound: match median {
                TOP.. => Some(Bound::AtLeast),
                ..1.0 => Some(Bound::Below),
                _ => None,
            },
            curve: Rung::all().map(point).collect(),
            by_rung,
        }
    }
}

impl std::fmt::Display for Horizon {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self.horizon_bound {
            Some(Bound::AtLeast) => write!(f, "at least {}", self.horizon),
            Some(Bound::Below) => write!(f, "below {}", self.horizon),
            None => write!(f, "{:.1}", self.horizon),
        }
    }
}
