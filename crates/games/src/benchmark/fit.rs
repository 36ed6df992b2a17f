//! What wins and losses say about a player's horizon.
//!
//! The chance of a win is taken to fall along a logistic curve, with an unknown spread and an unknown share of
//! lapses on any rung. Every curve on a grid is weighed by how likely it makes the results. The weights choose
//! the next boards, so stored runs rest on every number here.

use std::sync::OnceLock;

use serde::Deserialize;

use crate::{Rung, RungCount};

/// The grid reaches this many rungs past both ends of the scale, so that a player may be placed beyond them.
const MARGIN: f64 = 3.0;
const LOWEST: f64 = 1.0 - MARGIN;
const STEP: f64 = 0.1;
/// A curve with less weight cannot show in a rounded chance.
const LEAST_WEIGHT: f64 = 1e-9;

/// The rungs of an adaptive suite, and the kinds of player that its fit allows for.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Scale {
    /// Only a retired suite names one.
    top: Option<Rung>,
    /// In rungs.
    spreads: Vec<f64>,
    lapses: Vec<f64>,
    #[serde(skip)]
    curves: OnceLock<Vec<Vec<[f64; 2]>>>,
}

impl Scale {
    pub fn top(&self) -> Rung {
        self.top.unwrap_or(Rung::TOP)
    }

    pub fn rungs(&self) -> impl Iterator<Item = Rung> {
        Rung::all().take(self.top().number().into())
    }

    /// The nearest value that lies on the scale.
    pub fn hold(&self, horizon: f64) -> f64 {
        horizon.clamp(1.0, self.top().number().into())
    }

    fn points(&self) -> usize {
        ((f64::from(self.top().number()) + MARGIN - LOWEST) / STEP) as usize + 1
    }

    /// For each curve, in order of horizon: the logarithms of the chance to win and to lose on this rung.
    fn curves_at(&self, rung: Rung) -> &[[f64; 2]] {
        let at = |rung: Rung| {
            let mut curves = Vec::new();
            for horizon in (0..self.points()).map(grid) {
                for (spread, lapse) in self
                    .spreads
                    .iter()
                    .flat_map(|spread| self.lapses.iter().map(move |lapse| (spread, lapse)))
                {
                    // The factor puts the chance of one half at the horizon, whatever the lapses.
                    let odds_against =
                        (1.0 - 2.0 * lapse) * f64::exp((f64::from(rung.number()) - horizon) / spread);
                    curves.push(
                        [1.0 - lapse, lapse + odds_against].map(|share| (share / (1.0 + odds_against)).ln()),
                    );
                }
            }
            curves
        };
        &self.curves.get_or_init(|| self.rungs().map(at).collect())
            [usize::from(rung.min(self.top()).number() - 1)]
    }
}

fn grid(point: usize) -> f64 {
    LOWEST + STEP * point as f64
}

pub struct Fit<'a> {
    scale: &'a Scale,
    /// Of each curve. They add up to 1.
    weights: Vec<f64>,
}

impl<'a> Fit<'a> {
    pub fn of(scale: &'a Scale, counts: &[RungCount]) -> Self {
        let mut weights = vec![0.0; scale.curves_at(scale.top()).len()];
        for &RungCount { rung, wins, losses } in counts {
            for (log_likelihood, [win, loss]) in weights.iter_mut().zip(scale.curves_at(rung)) {
                *log_likelihood += f64::from(wins) * win + f64::from(losses) * loss;
            }
        }
        let best = weights.iter().copied().fold(f64::MIN, f64::max);
        weights.iter_mut().for_each(|weight| *weight = (*weight - best).exp());
        let total: f64 = weights.iter().sum();
        weights.iter_mut().for_each(|weight| *weight /= total);
        Self { scale, weights }
    }

    /// The weight of each horizon on the grid.
    fn by_horizon(&self) -> Vec<f64> {
        self.weights
            .chunks(self.weights.len() / self.scale.points())
            .map(|curves| curves.iter().sum())
            .collect()
    }

    /// The horizons that the player's lies below with each of these chances. They may be off the scale.
    pub fn quantiles<const N: usize>(&self, levels: [f64; N]) -> [f64; N] {
        let weights = self.by_horizon();
        levels.map(|level| LOWEST + quantile(&weights, level))
    }

    pub fn chance(&self, rung: Rung) -> f64 {
        let curves = self.scale.curves_at(rung).iter().zip(&self.weights);
        curves
            .filter(|&(_, &weight)| weight > LEAST_WEIGHT)
            .map(|([win, _], weight)| win.exp() * weight)
            .sum()
    }

    /// An interval for this horizon less another, both held to the scale, that misses with a chance of `alpha`.
    pub fn lead_over(&self, other: &Self, alpha: f64) -> [f64; 2] {
        let on_scale = |point: usize| ((self.scale.hold(grid(point)) - LOWEST) / STEP).round() as usize;
        let (points, theirs) = (self.scale.points(), other.by_horizon());
        let mut leads = vec![0.0; 2 * points];
        for (own, own_weight) in self.by_horizon().into_iter().enumerate() {
            for (their, their_weight) in theirs.iter().enumerate() {
                leads[points + on_scale(own) - on_scale(their)] += own_weight * their_weight;
            }
        }
        [alpha / 2.0, 1.0 - alpha / 2.0].map(|level| quantile(&leads, level) - STEP * points as f64)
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
