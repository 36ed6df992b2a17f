//! What anyone may see of finished runs.

use std::collections::HashMap;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::baselines::BaselineScore;
use super::plan::{PlannedRun, read, write};
use super::run_task::{RunTask, staircase};
use super::scorecard::Scorecard;
use super::settings::{Settings, Tools};
use super::statistics::Sample;
use super::summary::{Measure, ParBand};
use crate::clock::Clock;
use crate::error::Result;
use crate::players::{Players, tidy_name};
use crate::store::{Contribution, Run, RunFilter, Standing, Store};
use parlor_games::{Horizon, RungCount, Suite};

const ROWS_PER_BRACKET: usize = 100;

fn default_suite() -> String {
    "horizon".to_owned()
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
    /// Grouped by settings other than those that make up the player, such as `max_tokens`, and the best first within each group
    rows: Vec<Row>,
    baselines: Vec<BaselineScore>,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "LeaderboardRow")]
pub struct Row {
    /// Among the rows of its group, from 1
    rank: usize,
    agent: String,
    settings: Settings,
    tools: Tools,
    /// False if `tools` is only the player's word
    tools_enforced: bool,
    runs: i64,
    /// Over all its ranked runs, abandoned ones included
    #[serde(flatten)]
    measure: Measure,
    /// The name has a key, and the server gives no hints or solutions
    verified: bool,
    /// A server's solver was on during at least one of its runs, and could have solved a copy of any task
    solver_on: bool,
    /// Its ranked runs that are unfinished, and so not counted yet
    open_runs: i64,
    /// Its runs that began as ranked and were left past their deadline, and are not counted
    lapsed_runs: i64,
}

#[derive(Serialize, JsonSchema)]
pub struct AgentRecord {
    agent: String,
    suite: String,
    /// Each of `runs` is in one. The ranked groups come first, and then those with the latest run
    groups: Vec<RunGroup>,
    baselines: Vec<BaselineScore>,
    /// Its latest 50 finished runs, the latest first
    runs: Vec<Scorecard>,
}

/// Runs that may be pooled: they have the same settings, and are all ranked or all unranked.
#[derive(Serialize, JsonSchema)]
pub struct RunGroup {
    settings: Settings,
    ranked: bool,
    /// Their public ids
    runs: Vec<String>,
    /// Their wins against par
    by_par: Vec<ParBand>,
    /// In an adaptive suite: one fit to them all
    #[serde(flatten)]
    horizon: Option<Horizon>,
}

impl RunGroup {
    fn all_of(mut runs: Vec<&Scorecard>, suite: &Suite) -> Vec<Self> {
        runs.sort_by_key(|run| !run.ranked);
        let mut groups = Vec::new();
        while let Some(&Scorecard { ref settings, ranked, .. }) = runs.first().copied() {
            let alike: Vec<_> =
                runs.extract_if(.., |run| run.settings == *settings && run.ranked == ranked).collect();
            let tasks: Vec<_> = alike.iter().flat_map(|run| run.tasks.clone()).collect();
            groups.push(Self {
                settings: settings.clone(),
                ranked,
                runs: alike.iter().map(|run| run.id.clone()).collect(),
                by_par: ParBand::of(&tasks),
                horizon: suite.scale().map(|scale| staircase(scale, &tasks).horizon()),
            });
        }
        groups
    }
}

pub struct Rankings {
    store: Store,
    players: Arc<Players>,
    clock: Clock,
}

impl Rankings {
    pub fn new(store: Store, players: Arc<Players>, clock: Clock) -> Self {
        Self { store, players, clock }
    }

    pub async fn leaderboard(&self, query: &LeaderboardQuery) -> Result<Leaderboard> {
        let suite = Suite::find(&query.suite)?;
        let standings = self.store.runs.standings(suite.id(), ROWS_PER_BRACKET).await?;
        let open = self.store.runs.uncounted_runs(suite.id(), self.clock.now()).await?;
        let open: HashMap<_, _> = open
            .iter()
            .map(|(settings, agent, open, lapsed)| ((settings, agent), (*open, *lapsed)))
            .collect();
        let uncounted = |row: &Standing| open.get(&(&row.settings, &row.agent)).copied().unwrap_or_default();
        let groups = standings.chunk_by(|a, b| a.bracket == b.bracket);
        let rows = groups
            .flat_map(|group| (1..).zip(group))
            .map(|(rank, standing)| self.row(suite, rank, standing, uncounted(standing)));
        Ok(Leaderboard {
            suite: suite.id().to_owned(),
            rows: rows.collect::<Result<_>>()?,
            baselines: BaselineScore::of(suite),
        })
    }

    fn row(
        &self,
        suite: &Suite,
        rank: usize,
        standing: &Standing,
        (open_runs, lapsed_runs): (i64, i64),
    ) -> Result<Row> {
        let &Standing { ref agent, runs, verified_runs, score, boards, sum, squares, .. } = standing;
        let (settings, rungs): (Settings, Vec<RungCount>) =
            (read(&standing.settings)?, read(&standing.rungs)?);
        let measure = match suite.scale() {
            Some(scale) => Measure::Horizon(Horizon::of(scale, rungs)),
            None => Measure::score(score, Sample { count: boards as f64, sum, squares }),
        };
        let verified = verified_runs == runs && self.players.conditions_of(agent).verified;
        Ok(Row {
            rank,
            agent: agent.clone(),
            tools: settings.tools,
            tools_enforced: settings.tools_enforced,
            settings,
            runs,
            measure,
            verified,
            solver_on: standing.runs_with_solver > 0,
            open_runs,
            lapsed_runs,
        })
    }

    pub async fn agent_record(&self, query: &AgentQuery) -> Result<AgentRecord> {
        let (suite, agent) = (Suite::find(&query.suite)?, tidy_name(&query.name)?);
        let runs = self.store.runs.runs(RunFilter::OfAgent { agent: &agent, suite: suite.id() }).await?;
        let runs: Vec<Scorecard> = runs.into_iter().map(stored_scorecard).collect::<Result<_>>()?;
        Ok(AgentRecord {
            agent,
            suite: suite.id().to_owned(),
            groups: RunGroup::all_of(runs.iter().collect(), suite),
            baselines: BaselineScore::with_par_bands(suite),
            runs,
        })
    }
}

fn stored_scorecard(run: Run) -> Result<Scorecard> {
    let tasks = read(run.card.as_deref().unwrap_or("[]"))?;
    Scorecard::of(&PlannedRun::of(run)?, tasks)
}

/// What a finished run adds to its row.
pub(super) fn contribution(run: &PlannedRun, results: &[RunTask]) -> Result<Contribution> {
    let bracket = write(&read::<Settings>(&run.run.settings)?.bracket())?;
    let Some(scale) = run.suite.scale() else {
        let scores = run.plan.tasks.iter().zip(results).map(|(task, result)| (task.board, result.score()));
        let rescore =
            |row: &mut Standing, _| row.score = (row.points / row.tasks.max(1) as f64).clamp(0.0, 1.0);
        return Ok(Contribution { bracket, scores: scores.collect(), rescore: Box::new(rescore) });
    };
    let counts = staircase(scale, results).counts();
    let rescore = move |row: &mut Standing, sign: i64| {
        let mut rungs: Vec<RungCount> = read(&row.rungs).unwrap_or_default();
        if sign > 0 {
            rungs.extend(&counts);
        } else {
            rungs.iter_mut().for_each(|sum| sum.take_away(&counts));
        }
        let horizon = Horizon::of(scale, rungs);
        (row.score, row.rungs) = (horizon.horizon, serde_json::json!(horizon.by_rung).to_string());
    };
    Ok(Contribution { bracket, scores: Vec::new(), rescore: Box::new(rescore) })
}
