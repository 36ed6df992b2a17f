//! What anyone may see of finished runs.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::baselines::BaselineScore;
use super::runs::stored_scorecard;
use super::scorecard::{Scorecard, Settings};
use super::statistics::Sample;
use super::summary::{ParBand, ci95};
use crate::sessions::{Error, Players, Result, tidy_name};
use crate::store::{RunFilter, Standing, Store};
use parlor_games::Suite;

const ROWS_PER_SETTINGS: usize = 100;

fn default_suite() -> String {
    "core".to_owned()
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct LeaderboardQuery {
    #[serde(default = "default_suite")]
    suite: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct AgentQuery {
    /// The agent's name
    name: String,
    #[serde(default = "default_suite")]
    suite: String,
}

#[derive(Serialize, JsonSchema)]
pub struct Leaderboard {
    suite: String,
    /// Grouped by settings, and the best first within each group
    rows: Vec<Row>,
    baselines: Vec<BaselineScore>,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "LeaderboardRow")]
pub struct Row {
    /// Among the rows of the same settings, from 1
    rank: usize,
    agent: String,
    settings: Settings,
    runs: i64,
    /// The mean of all its ranked runs, abandoned ones included
    score: f64,
    ci95: [f64; 2],
    /// The name has a key, and the server gives no hints or solutions
    verified: bool,
}

#[derive(Serialize, JsonSchema)]
pub struct AgentRecord {
    agent: String,
    suite: String,
    /// Its wins against par, in those of `runs` that have the settings of the latest
    by_par: Vec<ParBand>,
    baselines: Vec<BaselineScore>,
    /// Its latest 50 finished runs, the latest first
    runs: Vec<Scorecard>,
}

pub struct Rankings {
    store: Arc<dyn Store>,
    players: Arc<Players>,
}

impl Rankings {
    pub fn new(store: Arc<dyn Store>, players: Arc<Players>) -> Self {
        Self { store, players }
    }

    pub async fn leaderboard(&self, query: &LeaderboardQuery) -> Result<Leaderboard> {
        let suite = Suite::find(&query.suite)?;
        let standings = self.store.runs().standings(&suite.id(), ROWS_PER_SETTINGS).await?;
        let groups = standings.chunk_by(|a, b| a.settings == b.settings);
        let rows = groups.flat_map(|group| (1..).zip(group)).map(|(rank, standing)| self.row(rank, standing));
        Ok(Leaderboard {
            suite: suite.id(),
            rows: rows.collect::<Result<_>>()?,
            baselines: BaselineScore::of(suite),
        })
    }

    fn row(&self, rank: usize, standing: &Standing) -> Result<Row> {
        let &Standing { ref agent, ref settings, runs, verified, score, boards, sum, squares } = standing;
        Ok(Row {
            rank,
            agent: agent.clone(),
            settings: serde_json::from_str(settings).map_err(Error::internal)?,
            runs,
            score,
            ci95: ci95(Sample { count: boards as f64, sum, squares }, score),
            verified: verified && self.players.is_verified(agent),
        })
    }

    pub async fn agent_record(&self, query: &AgentQuery) -> Result<AgentRecord> {
        let (suite, agent) = (Suite::find(&query.suite)?, tidy_name(&query.name)?);
        let runs = self.store.runs().runs(RunFilter::OfAgent { agent: &agent, suite: &suite.id() }).await?;
        let runs: Vec<Scorecard> = runs.iter().map(stored_scorecard).collect::<Result<_>>()?;
        let alike = runs.iter().filter(|run| run.settings == runs[0].settings);
        let by_par = ParBand::of(&alike.flat_map(|run| run.tasks.clone()).collect::<Vec<_>>());
        Ok(AgentRecord {
            agent,
            suite: suite.id(),
            by_par,
            baselines: BaselineScore::with_par_bands(suite),
            runs,
        })
    }
}
