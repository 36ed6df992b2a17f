//! `parlor compare`.

use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};
use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use indicatif::HumanCount;
use serde_json::{Value, json};

use super::archive::ArchiveFlags;
use super::table::columns;
use crate::bench::{Comparison, Difference, Given, Lead, Metric, Pairing, Pool};
use parlor_games::Baseline;
use parlor_games::words::clipped;

#[derive(Args)]
pub struct Compare {
    /// Run ids, journals, or scorecards saved from `parlor bench --json`; or a baseline, such as greedy.
    /// Runs with the same name and settings are pooled
    #[arg(required = true, num_args = 1..=1000, value_name = "RUN")]
    runs: Vec<String>,
    /// What to compare. Progress is how near each task came to a win, for models that seldom win
    #[arg(long, default_value = "score", value_parser = metric())]
    metric: Metric,
    /// Compare only with this name, label or baseline, which keeps the intervals narrow
    #[arg(long, value_name = "NAME", conflicts_with = "fail_if_worse")]
    against: Option<String>,
    /// Exit with status 1 if the last name is clearly worse than the first; with one name, the last run than the earlier ones
    #[arg(long)]
    fail_if_worse: bool,
    /// Print the differences as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    archive: ArchiveFlags,
}

fn metric() -> impl TypedValueParser<Value = Metric> {
    PossibleValuesParser::new(["score", "progress"])
        .map(|name| if name == "score" { Metric::Score } else { Metric::Progress })
}

impl Compare {
    pub async fn run(self) -> Result<()> {
        let given = self.given().await?;
        let gate = || Comparison::gate(&given, self.metric);
        let comparison = match &self.against {
            Some(name) => Comparison::against(&given, name, self.metric),
            None if self.fail_if_worse => gate(),
            None => Comparison::of_every_pair(&given, self.metric),
        };
        let comparison = comparison.map_err(|fault| anyhow!(clipped(&fault.to_string(), 600)))?;
        let text = if self.json {
            let Comparison { pools, differences } = &comparison;
            let entries: Vec<_> = pools.iter().map(entry).collect();
            let (suite, worse) = (&pools[0].first().suite, gate().ok().map(|gate| gate.fall().is_some()));
            json!({ "suite": suite, "entries": entries, "differences": differences, "metric": self.metric, "worse": worse }).to_string() + "\n"
        } else {
            [differences(&comparison), notes(&comparison, self.metric), entries(&comparison.pools)].join("\n")
        };
        // A closed pipe counts as success, so the verdict goes first.
        let written = std::io::stdout().write_all(text.as_bytes());
        if let Some(Difference { a, b, lead }) = comparison.fall().filter(|_| self.fail_if_worse) {
            let ([a, b], [low, high]) = ([a, b].map(|&place| comparison.pools[place].label()), lead.ci95);
            bail!("{b} is worse than {a}, by {:.3} (95% interval {low:.3} to {high:.3})", lead.difference);
        }
        Ok(written?)
    }

    async fn given(&self) -> Result<Vec<Given>> {
        let baseline = |run: &str| run.parse::<Baseline>().ok().filter(|_| !Path::new(run).is_file());
        let (archive, mut cards) = (self.archive.open(), Vec::new());
        for run in self.runs.iter().filter(|run| baseline(run).is_none()) {
            cards.push(archive.find(run, false).await?.card);
        }
        ensure!(!cards.is_empty(), "name a run as well as the baselines");
        let against = self.against.iter().filter(|name| cards.iter().all(|card| card.agent != **name));
        let named = self.runs.iter().map(|run| baseline(run)).chain(against.map(|name| name.parse().ok()));
        let mut given: Vec<_> = cards.iter().cloned().map(|card| Given::Run(card.into())).collect();
        for (place, player) in named.enumerate().filter_map(|(place, player)| Some((place, player?))) {
            let advice = format!("play it with `parlor bench --agent {player}` and the same --seed");
            ensure!(self.metric == Metric::Score, "a run holds no progress of {player}; {advice}");
            let pool = Pool::of_baseline(player, &cards)
                .with_context(|| format!("these runs have no scores of {player}; {advice}"))?;
            given.insert(place, Given::Baseline(pool));
        }
        Ok(given)
    }
}

fn entry(pool: &Pool) -> Value {
    let (card, summary) = (pool.first(), pool.summary());
    let horizon = summary.measure.horizon().map(|fit| fit.horizon);
    json!({
        "label": pool.label(),
        "agent": card.agent,
        "runs": pool.runs.iter().filter(|_| !pool.is_baseline).map(|run| &run.id).collect::<Vec<_>>(),
        "score": horizon.is_none().then(|| summary.measure.value()),
        "horizon": horizon,
        "progress": summary.progress.filter(|_| !pool.is_baseline),
        "tools": card.tools,
        "tools_enforced": card.tools_enforced,
    })
}

fn differences(Comparison { pools, differences }: &Comparison) -> String {
    let row = |Difference { a, b, lead }: &Difference| {
        let (&Lead { difference, ci95: [low, high], .. }, a, b) =
            (lead, pools[*a].label(), pools[*b].label());
        let better = match lead.more_tasks {
            _ if lead.significant => (if difference > 0.0 { &a } else { &b }).clone(),
            None => "unclear: no gap".to_owned(),
            Some(10_001..) => "unclear: over 10,000 more tasks each".to_owned(),
            Some(more) => format!("unclear: about {} more tasks each", HumanCount(more)),
        };
        let boards = lead
            .pairing
            .map(|Pairing { boards, unpaired_boards }| format!("{boards} of {}", boards + unpaired_boards));
        let figures = [a, b, format!("{difference:+.3}"), format!("{low:+.3} to {high:+.3}")];
        figures.into_iter().chain(boards).chain([better]).collect()
    };
    let boards = differences[0].lead.pairing.map(|_| "Paired boards");
    let heads = ["A", "B", "A - B", "95% interval"].into_iter().chain(boards).chain(["Better"]);
    let mut rows = vec![heads.map(str::to_owned).collect()];
    rows.extend(differences.iter().map(row));
    columns(&rows)
}

fn notes(Comparison { pools, differences }: &Comparison, metric: Metric) -> String {
    let any = |holds: fn(&Lead) -> bool| differences.iter().any(|pair| holds(&pair.lead));
    let measure = match (metric, pools[0].first().horizon()) {
        (Metric::Progress, _) => "The differences are in progress.",
        (Metric::Score, Some(_)) => "The differences are between horizons, in rungs.",
        (Metric::Score, None) => "The differences are in score.",
    };
    let (count, hint) = (differences.len(), "; --against NAME makes fewer");
    let hint = if count >= pools.len() && count == pools.len() * (pools.len() - 1) / 2 { hint } else { "" };
    let notes = [
        Some(measure.to_owned()),
        (count > 1).then(|| format!("The intervals are widened for {count} comparisons{hint}.")),
        any(|lead| lead.pairing.is_some_and(|pairing| pairing.unpaired_boards > 0)).then(|| {
            "Boards that only one side played widen an interval; the same --seed pairs them all.".to_owned()
        }),
        any(|lead| lead.more_tasks.is_some()).then(|| {
            "More tasks settle a gap only if it stays this large. Play them with new seeds.".to_owned()
        }),
    ];
    notes.into_iter().flatten().map(|note| note + "\n").collect()
}

fn entries(pools: &[Pool]) -> String {
    let row = |pool: &Pool| {
        let measure = pool.summary().measure;
        let count = |count: usize| if pool.is_baseline { "-".to_owned() } else { count.to_string() };
        let (runs, tasks) = (count(pool.runs.len()), count(pool.tasks().count()));
        vec![
            pool.label(),
            measure.to_string(),
            measure.interval(),
            runs,
            tasks,
            pool.first().tools_in_words(),
        ]
    };
    let measure = if pools[0].first().horizon().is_some() { "Horizon" } else { "Score" };
    let mut rows = vec![["", measure, "95% interval", "Runs", "Tasks", "Tools"].map(str::to_owned).into()];
    rows.extend(pools.iter().map(row));
    columns(&rows)
}
