//! `parlor compare`.

use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};
use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use serde_json::json;

use super::archive::ArchiveFlags;
use super::table::columns;
use crate::bench::{Difference, Metric, Scorecard, compare};
use parlor_games::Baseline;
use parlor_games::words::{clipped, wire_name};

#[derive(Args)]
pub struct Compare {
    /// Run ids, journals, or scorecards saved from `parlor bench --json`; or a baseline, such as greedy
    #[arg(required = true, num_args = 2..=50, value_name = "RUN")]
    runs: Vec<String>,
    /// What to compare. Progress is how near each task came to a win, for models that seldom win
    #[arg(long, default_value = "score", value_parser = metric())]
    metric: Metric,
    /// Exit with status 1 if the last run is worse than the first, beyond the interval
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
        let cards = self.cards().await?;
        let differences =
            compare(&cards, self.metric).map_err(|fault| anyhow!(clipped(&fault.to_string(), 400)))?;
        let fall = differences.iter().find(|pair| (pair.a, pair.b) == (0, cards.len() - 1));
        let fall = fall.filter(|pair| pair.significant && pair.difference > 0.0);
        let text = if self.json {
            let run = |card @ Scorecard { id, agent, tools, overall, .. }: &Scorecard| {
                let horizon = card.horizon().map(|fit| fit.horizon);
                let score = horizon.is_none().then(|| overall.measure.value());
                json!({ "id": id, "agent": agent, "score": score, "horizon": horizon, "tools": tools, "progress": overall.progress })
            };
            let runs: Vec<_> = cards.iter().map(run).collect();
            let (suite, metric, worse) = (&cards[0].suite, self.metric, fall.is_some());
            json!({ "suite": suite, "runs": runs, "differences": differences, "metric": metric, "worse": worse }).to_string() + "\n"
        } else {
            table(&cards, &differences, self.metric)
        };
        // A closed pipe counts as success, so the verdict goes first.
        let written = std::io::stdout().write_all(text.as_bytes());
        if let Some(Difference { difference, ci95: [low, high], .. }) = fall.filter(|_| self.fail_if_worse) {
            bail!(
                "the last run is worse than the first, by {difference:.3} (95% interval {low:.3} to {high:.3})"
            );
        }
        Ok(written?)
    }

    /// A baseline's name stands for its play on the boards of the first run.
    async fn cards(&self) -> Result<Vec<Scorecard>> {
        let baseline = |run: &str| run.parse::<Baseline>().ok().filter(|_| !Path::new(run).is_file());
        let (archive, mut cards) = (self.archive.open(), Vec::new());
        for run in self.runs.iter().filter(|run| baseline(run).is_none()) {
            cards.push(archive.find(run, false).await?.card);
        }
        let first = cards.first().context("name a run as well as the baselines")?.clone();
        for (place, player) in
            self.runs.iter().enumerate().filter_map(|(place, run)| Some((place, baseline(run)?)))
        {
            ensure!(
                self.metric == Metric::Score,
                "a run holds no progress of {player}; play it with `parlor bench --agent {player}` and the same --seed"
            );
            let card = first.of_baseline(player).with_context(|| {
                format!("this run has no scores of {player}; play it with `parlor bench --agent {player}` and the same --seed")
            })?;
            cards.insert(place, card);
        }
        Ok(cards)
    }
}

fn table(cards: &[Scorecard], differences: &[Difference], metric: Metric) -> String {
    let name = |place: usize| {
        let Scorecard { agent, id, .. } = &cards[place];
        let is_shared = cards.iter().filter(|card| card.agent == *agent).count() > 1;
        if is_shared { format!("{agent} ({id})") } else { agent.clone() }
    };
    let row = |&Difference { a, b, difference, ci95: [low, high], significant, .. }: &Difference| {
        let better =
            if significant { name(if difference > 0.0 { a } else { b }) } else { "unclear".to_owned() };
        vec![name(a), name(b), format!("{difference:+.3}"), format!("{low:+.3} to {high:+.3}"), better]
    };
    let mut rows = vec![["A", "B", "A - B", "95% interval", "Better"].map(str::to_owned).into()];
    rows.extend(differences.iter().map(row));
    let correction = match differences.len() {
        1 => String::new(),
        count => format!(" The intervals are widened for {count} comparisons."),
    };
    let measure = match cards[0].horizon() {
        _ if metric == Metric::Progress => {
            let mut counts: Vec<_> =
                differences.iter().flat_map(|pair| pair.boards).map(|n| n.to_string()).collect();
            if counts.iter().all(|count| *count == counts[0]) {
                counts.truncate(1);
            }
            format!("The differences are in progress. Paired boards: {}.", counts.join(", "))
        }
        Some(_) => "The differences are between horizons, in rungs.".to_owned(),
        None => format!("Paired tasks: {}.", cards[0].tasks.len()),
    };
    let tools =
        cards.iter().enumerate().map(|(place, card)| format!("{} {}", name(place), wire_name(card.tools)));
    let tools = match cards.iter().all(|card| card.tools == cards[0].tools) {
        true => String::new(),
        false => {
            clipped(&format!("The tools differ: {}.", tools.collect::<Vec<_>>().join(", ")), 2_000) + "\n"
        }
    };
    format!("{}\n{measure}{correction}\n{tools}", columns(&rows))
}
