//! What the players without a model score on each suite. `baselines.json` is written by the test below.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::summary::{Par50, ParBand};
use parlor_games::{Baseline, Suite};

static MEASURED: LazyLock<BTreeMap<String, Vec<BaselineScore>>> =
    LazyLock::new(|| serde_json::from_str(include_str!("baselines.json")).expect("the baselines are sound"));

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct BaselineScore {
    pub agent: Baseline,
    pub score: f64,
    pub ci95: [f64; 2],
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub par50: Option<Par50>,
    /// On an agent's page
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    by_par: Vec<ParBand>,
}

impl BaselineScore {
    pub fn with_par_bands(suite: &Suite) -> Vec<Self> {
        MEASURED.get(&suite.id()).cloned().unwrap_or_default()
    }

    pub fn of(suite: &Suite) -> Vec<Self> {
        Self::with_par_bands(suite).into_iter().map(|score| Self { by_par: Vec::new(), ..score }).collect()
    }
}

#[cfg(test)]
mod tests {
    use rayon::prelude::*;

    use super::*;
    use crate::bench::summary::{Summary, TaskResult};
    use parlor_games::{Catalog, PlayOptions, Task};

    const SEEDS: u64 = 10;

    fn measure(suite: &Suite, seeds: u64) -> Vec<BaselineScore> {
        let catalog = Catalog::default();
        let deal = |seed: u64| suite.deal(&catalog, seed.into(), suite.size());
        let dealt: Vec<_> = (1..=seeds).into_par_iter().flat_map_iter(deal).collect();
        let score = |agent: Baseline| {
            let attempts = dealt.par_iter().map(|task| {
                let play =
                    catalog.find(task.game).unwrap().begin(&task.deal, PlayOptions::SINGLE_ATTEMPT).unwrap();
                let played = agent.attempt(Task::new(play, task.goal));
                TaskResult::of(&played, task.fingerprint, task.is_trap, String::new())
            });
            let tasks: Vec<_> = attempts.collect();
            let (Summary { score, ci95, .. }, round) =
                (Summary::of(tasks.iter()), |x: f64| (x * 1e3).round() / 1e3);
            let par50 = suite.fits_par50.then(|| Par50::of(&tasks));
            BaselineScore {
                agent,
                score: round(score),
                ci95: ci95.map(round),
                par50,
                by_par: ParBand::of(&tasks),
            }
        };
        [Baseline::Optimal, Baseline::Greedy, Baseline::Random].map(score).into()
    }

    #[test]
    #[ignore = "plays every suite 30 times; .ci/run runs it"]
    fn slow_the_recorded_baselines_are_the_measured_ones() {
        let measured: BTreeMap<_, _> =
            Suite::all().iter().map(|suite| (suite.id(), measure(suite, SEEDS))).collect();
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
        assert_eq!(optimal.score, 1.0);
        assert!(optimal.ci95[0] > greedy.ci95[1] && greedy.ci95[0] > random.ci95[1]);
    }
}
