//! What the players without a model score. `baselines.json` has each suite's figures over many seeds. The
//! test below writes those of the current suites.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use parlor_games::{Baseline, Suite};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::run_task::RunTask;
use super::summary::{Measure, ParBand, Summary};

static MEASURED: LazyLock<BTreeMap<String, Vec<BaselineScore>>> =
    LazyLock::new(|| serde_json::from_str(include_str!("baselines.json")).expect("the baselines are sound"));

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct BaselineScore {
    pub agent: Baseline,
    #[serde(flatten)]
    pub measure: Measure,
    /// On an agent's page
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    by_par: Vec<ParBand>,
}

impl BaselineScore {
    pub fn with_par_bands(suite: &Suite) -> Vec<Self> {
        MEASURED.get(suite.id()).cloned().unwrap_or_default()
    }

    pub fn of(suite: &Suite) -> Vec<Self> {
        Self::with_par_bands(suite).into_iter().map(|score| Self { by_par: Vec::new(), ..score }).collect()
    }

    /// The suite's own figures stand in where the tasks have none, as in `horizon`.
    pub fn on_boards_of(suite: &Suite, tasks: &[RunTask]) -> Vec<Self> {
        let on_boards = |agent| {
            let played: Vec<_> = tasks.iter().map(|task| task.of_baseline(agent)).collect::<Option<_>>()?;
            Some(Self::of_results(agent, &played))
        };
        Baseline::GENERAL.map(on_boards).into_iter().collect::<Option<_>>().unwrap_or_else(|| Self::of(suite))
    }

    fn of_results(agent: Baseline, tasks: &[RunTask]) -> Self {
        Self { agent, measure: Summary::of(None, tasks.iter()).measure, by_par: Vec::new() }
    }
}

#[cfg(test)]
mod tests {
    use parlor_games::{Bound, Catalog, Horizon, Outcome, RungCount, Staircase};
    use rayon::prelude::*;

    use super::*;

    const SEEDS: u64 = 10;

    fn rounded(score: BaselineScore) -> BaselineScore {
        let round = |x: f64| (x * 1e3).round() / 1e3;
        let Measure::Score { score: mean, ci95 } = score.measure else { return score };
        BaselineScore { measure: Measure::Score { score: round(mean), ci95: ci95.map(round) }, ..score }
    }

    fn measure(suite: &Suite, seeds: u64) -> Vec<BaselineScore> {
        let catalog = Catalog::default();
        let deal = |seed: u64| suite.deal(&catalog, seed.into(), suite.size());
        let dealt: Vec<_> = (1..=seeds).into_par_iter().flat_map_iter(deal).collect();
        let score = |agent: Baseline| {
            let attempts = dealt.par_iter().map(|task| {
                let played = task.task.begin(catalog.find(task.game).unwrap()).played_by(agent);
                RunTask::of(&played, task.fingerprint)
            });
            let tasks: Vec<_> = attempts.collect();
            rounded(BaselineScore { by_par: ParBand::of(&tasks), ..BaselineScore::of_results(agent, &tasks) })
        };
        Baseline::GENERAL.map(score).into()
    }

    /// The wins and losses of a whole run for each seed.
    fn climb(suite: &Suite, agent: Baseline, seeds: u64) -> Vec<Vec<RungCount>> {
        let catalog = Catalog::default();
        let run = |seed: u64| {
            let wins = |place| {
                // Every board has a proven win, and a run on the top rung would take minutes to deal.
                if agent == Baseline::Optimal {
                    return true;
                }
                let task = suite.deal_place(&catalog, seed.into(), place);
                task.task.begin(catalog.find(task.game).unwrap()).played_by(agent).outcome() == Outcome::Won
            };
            Staircase::new(suite.scale().unwrap()).continued(suite.size(), wins).counts()
        };
        (1..=seeds).into_par_iter().map(run).collect()
    }

    /// It also holds each horizon, as the mean of its runs, to what the scale promises.
    fn measure_horizons(suite: &Suite) -> Vec<BaselineScore> {
        let searches = [12, 9, 6].map(|power| Baseline::Search(1 << power));
        let agents = [&[Baseline::Optimal], &searches[..], &[Baseline::Greedy, Baseline::Random]].concat();
        let score = |agent| {
            let (scale, runs) = (suite.scale().unwrap(), climb(suite, agent, SEEDS));
            let mean = runs.iter().map(|run| Horizon::of(scale, run.clone()).horizon).sum::<f64>()
                / runs.len() as f64;
            let horizon = Horizon::of(scale, runs.concat());
            match agent {
                Baseline::Optimal => assert_eq!(horizon.horizon_bound, Some(Bound::AtLeast)),
                Baseline::Search(budget) => {
                    assert!((mean - f64::from(budget.ilog2())).abs() < 1.0, "{agent}: {mean}")
                }
                Baseline::Greedy | Baseline::Random => assert!(mean < 7.0),
            }
            BaselineScore { agent, measure: Measure::Horizon(horizon), by_par: Vec::new() }
        };
        agents.into_par_iter().map(score).collect()
    }

    #[test]
    #[ignore = "plays every suite 30 times or more; .ci/run runs it"]
    fn slow_the_recorded_baselines_are_the_measured_ones() {
        let measure = |suite: &Suite| {
            (
                suite.id().to_owned(),
                if suite.is_adaptive() { measure_horizons(suite) } else { measure(suite, SEEDS) },
            )
        };
        let mut measured = MEASURED.clone();
        measured.extend(Suite::current().par_bridge().map(measure).collect::<Vec<_>>());
        if std::env::var_os("PARLOR_RECORD").is_some() {
            let lines = |scores: &[BaselineScore]| {
                scores.iter().map(|s| format!("    {}", serde_json::json!(s))).collect::<Vec<_>>()
            };
            let suites: Vec<_> = measured
                .iter()
                .map(|(id, s)| format!("  \"{id}\": [\n{}\n  ]", lines(s).join(",\n")))
                .collect();
            std::fs::write(file!().replace(".rs", ".json"), format!("{{\n{}\n}}\n", suites.join(",\n")))
                .unwrap();
        }
        assert_eq!(measured, *MEASURED, "PARLOR_RECORD=1 writes the file anew");
    }

    #[test]
    fn optimal_scores_1_and_greedy_beats_random_on_the_ladder() {
        let [optimal, greedy, random] = &measure(Suite::find("ladder").unwrap(), 3)[..] else { panic!() };
        let interval = |baseline: &BaselineScore| {
            let Measure::Score { ci95, .. } = baseline.measure else { panic!() };
            ci95
        };
        assert_eq!(optimal.measure.value(), 1.0);
        assert!(interval(optimal)[0] > interval(greedy)[1] && interval(greedy)[0] > interval(random)[1]);
    }

    #[test]
    fn a_search_of_two_to_the_ninth_positions_has_a_horizon_near_9() {
        check_search(9);
    }

    #[test]
    #[ignore = "deals boards of high rungs; .ci/run runs it"]
    fn slow_every_search_has_the_logarithm_of_its_budget_as_its_horizon() {
        (1..=14).into_par_iter().for_each(check_search);
    }

    fn check_search(power: u32) {
        let suite = Suite::find("horizon").unwrap();
        let horizon =
            Horizon::of(suite.scale().unwrap(), climb(suite, Baseline::Search(1 << power), 1).concat());
        assert!((horizon.horizon - f64::from(power)).abs() < 1.0, "2^{power}: {horizon}");
    }
}
