//! Games and wins per agent name.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::limits;
use crate::store::{Count, Store, Tally};

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct StatsQuery {
    /// Start at this name; `next` of the page before
    from: String,
    /// Agents per page; default 100
    #[schemars(range(min = 1, max = limits::AGENTS_PER_PAGE))]
    limit: Option<usize>,
}

#[derive(Serialize, JsonSchema)]
pub struct Stats {
    /// In order of name
    agents: Vec<AgentStats>,
    /// The `from` of the next page
    next: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct AgentStats {
    name: String,
    #[serde(flatten)]
    overall: Figures,
    by_game: BTreeMap<String, Figures>,
}

/// Over first, unassisted attempts at dealt levels.
#[derive(Serialize, JsonSchema)]
pub struct Figures {
    games: i64,
    wins: i64,
    /// Wins ÷ games. A game for points is never won
    win_rate: Option<f64>,
    /// The mean of par ÷ moves over the wins
    efficiency: Option<f64>,
    /// The share of the moves sent that were refused
    refused_rate: Option<f64>,
}

impl From<Tally> for Figures {
    fn from(Tally { games, wins, efficiency, accepted, refused }: Tally) -> Self {
        let per = |sum: f64, count: i64| (count > 0).then(|| sum / count as f64);
        Self {
            games,
            wins,
            win_rate: per(wins as f64, games),
            efficiency: per(efficiency, wins),
            refused_rate: per(refused as f64, accepted + refused),
        }
    }
}

impl Stats {
    pub async fn read(store: &Store, query: &StatsQuery) -> Result<Self> {
        let limit = query.limit.unwrap_or(100);
        if !(1..=limits::AGENTS_PER_PAGE).contains(&limit) {
            return Err(Error::Invalid(format!("`limit` must be from 1 to {}", limits::AGENTS_PER_PAGE)));
        }
        let counts = store.logs.tallies(&super::names::tidy(&query.from)?, limit + 1).await?;
        let mut agents = counts.chunk_by(|a, b| a.agent == b.agent).map(AgentStats::of);
        Ok(Self {
            agents: agents.by_ref().take(limit).collect(),
            next: agents.next().map(|agent| agent.name),
        })
    }
}

impl AgentStats {
    fn of(counts: &[Count]) -> Self {
        let mut overall = Tally::default();
        counts.iter().for_each(|count| overall += count.tally);
        let by_game = counts.iter().map(|count| (count.game.to_string(), count.tally.into())).collect();
        Self { name: counts[0].agent.to_string(), overall: overall.into(), by_game }
    }
}
