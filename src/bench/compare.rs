//! Which pools of runs are set against which.

use serde::Serialize;

use super::comparable::{CompareError, check_all};
use super::lead::{Lead, Metric};
use super::pool::Pool;
use super::scorecard::Scorecard;

const ALPHA: f64 = 0.05;

/// What the user named, in the user's order.
pub enum Given {
    Run(Box<Scorecard>),
    Baseline(Pool),
}

impl Given {
    fn card(&self) -> Option<&Scorecard> {
        if let Self::Run(card) = self { Some(card) } else { None }
    }

    fn name(&self) -> Name<'_> {
        match self {
            Self::Run(card) => (&card.agent, false),
            Self::Baseline(pool) => name_of(pool),
        }
    }
}

/// With whether it is a baseline's, since a run may be named `greedy` too.
type Name<'a> = (&'a str, bool);

fn name_of(pool: &Pool) -> Name<'_> {
    (&pool.first().agent, pool.is_baseline)
}

pub struct Comparison {
    pub pools: Vec<Pool>,
    /// Never empty.
    pub differences: Vec<Difference>,
}

/// How much better pool `a` did than pool `b`.
#[derive(Debug, Serialize)]
pub struct Difference {
    /// Places in the list of pools, from 0.
    pub a: usize,
    pub b: usize,
    #[serde(flatten)]
    pub lead: Lead,
}

impl Comparison {
    pub fn of_every_pair(given: &[Given], metric: Metric) -> Result<Self, CompareError> {
        let pools = pooled(given)?;
        if pools.len() == 1 {
            return Self::of_last_run(given, metric);
        }
        Self::of(every_pair(pools.len()).collect(), pools, metric)
    }

    /// `name` is a pool's label, or else the name of any number of pools. They are the `b` of each difference.
    pub fn against(given: &[Given], name: &str, metric: Metric) -> Result<Self, CompareError> {
        let pools = pooled(given)?;
        let is_label = pools.iter().any(|pool| pool.label() == name);
        let is_meant = |place: usize| match &pools[place] {
            pool if is_label => pool.label() == name,
            // A baseline may be spelt in several ways.
            pool if pool.is_baseline => {
                name.parse().is_ok_and(|player: parlor_games::Baseline| player.to_string() == pool.name())
            }
            pool => pool.first().agent == name,
        };
        if !(0..pools.len()).any(is_meant) {
            return Err(CompareError::Unknown {
                name: name.to_owned(),
                known: pools.iter().map(Pool::label).collect(),
            });
        }
        if pools.len() == 1 {
            return Self::of_last_run(given, metric);
        }
        let pairs = every_pair(pools.len()).map(|(a, b)| if is_meant(b) { (a, b) } else { (b, a) });
        Self::of(pairs.filter(|&(_, b)| is_meant(b)).collect(), pools, metric)
    }

    /// Each pool of the last name against the first name's pool with the same settings, or else its first pool.
    pub fn gate(given: &[Given], metric: Metric) -> Result<Self, CompareError> {
        let pools = pooled(given)?;
        let (first, last) = (given[0].name(), given[given.len() - 1].name());
        if pools.iter().all(|pool| name_of(pool) == first) {
            return Self::of_last_run(given, metric);
        }
        if first == last {
            return Err(CompareError::SameEnds(first.0.to_owned()));
        }
        let places =
            |name: Name| (0..pools.len()).filter(|&at| name_of(&pools[at]) == name).collect::<Vec<_>>();
        let accepted = places(first);
        let counterpart = |judged: usize| {
            let is_alike = |&&at: &&usize| pools[at].first().settings == pools[judged].first().settings;
            (*accepted.iter().find(is_alike).unwrap_or(&accepted[0]), judged)
        };
        Self::of(places(last).into_iter().map(counterpart).collect(), pools, metric)
    }

    /// The last run against each pool of the earlier ones. It stays out of them, or it would hide its own fall.
    fn of_last_run(given: &[Given], metric: Metric) -> Result<Self, CompareError> {
        let cards = given.iter().filter_map(Given::card);
        let last = cards.clone().next_back().ok_or(CompareError::Alone)?;
        let mut pools = Pool::all(cards.filter(|card| card.id != last.id).cloned());
        for pool in &mut pools {
            pool.variant.insert_str(0, if pool.variant.is_empty() { "earlier" } else { "earlier, " });
        }
        let judged = pools.len();
        pools.push(Pool { variant: "last run".to_owned(), ..Pool::of(last.clone()) });
        Self::of((0..judged).map(|earlier| (earlier, judged)).collect(), pools, metric)
    }

    /// With Bonferroni's correction.
    fn of(pairs: Vec<(usize, usize)>, pools: Vec<Pool>, metric: Metric) -> Result<Self, CompareError> {
        if pairs.is_empty() {
            return Err(CompareError::Alone);
        }
        let alpha = ALPHA / pairs.len() as f64;
        let difference = |(a, b): (usize, usize)| {
            Ok(Difference { a, b, lead: Lead::of(&pools[a], &pools[b], metric, alpha)? })
        };
        Ok(Self { differences: pairs.into_iter().map(difference).collect::<Result<_, _>>()?, pools })
    }

    /// A difference in which `b` is clearly behind.
    pub fn fall(&self) -> Option<&Difference> {
        self.differences.iter().find(|pair| pair.lead.significant && pair.lead.difference > 0.0)
    }
}

fn every_pair(count: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..count).flat_map(move |a| (a + 1..count).map(move |b| (a, b)))
}

/// In the order in which their names were first given.
fn pooled(given: &[Given]) -> Result<Vec<Pool>, CompareError> {
    let cards = given.iter().filter_map(Given::card);
    check_all(cards.clone())?;
    let mut pools = Pool::all(cards.clone().cloned());
    for item in given {
        if let Given::Baseline(pool) = item
            && pools.iter().all(|known| name_of(known) != item.name())
        {
            let has_namesake = cards.clone().any(|card| card.agent == pool.first().agent);
            pools.push(Pool {
                variant: if has_namesake { "baseline" } else { "" }.to_owned(),
                ..pool.clone()
            });
        }
    }
    pools.sort_by_key(|pool| given.iter().position(|item| item.name() == name_of(pool)));
    Ok(pools)
}
