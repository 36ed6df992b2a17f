//! The horizon: the rung at which a player wins half the time.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Fit, Rung, Scale};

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
    /// The fitted chance of a win on each rung of the scale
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
    pub fn of(scale: &Scale, counts: impl IntoIterator<Item = RungCount>) -> Self {
        let (by_rung, top) = (RungCount::merged(counts), f64::from(scale.top().number()));
        let fit = Fit::of(scale, &by_rung);
        let [low, median, high] = match by_rung.is_empty() {
            // The middle of the scale would pass for a score.
            true => [1.0, 1.0, top],
            false => fit.quantiles([0.025, 0.5, 0.975]).map(|horizon| (horizon * 100.0).round() / 100.0),
        };
        let point = |rung| CurvePoint { rung, chance: (fit.chance(rung) * 1e3).round() / 1e3 };
        Self {
            horizon: scale.hold(median),
            horizon_ci95: [low, high].map(|end| scale.hold(end)),
            horizon_bound: (median >= top)
                .then_some(Bound::AtLeast)
                .or((median < 1.0).then_some(Bound::Below)),
            curve: scale.rungs().map(point).collect(),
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
