//! `parlor compare`.

use std::io::Write;

use anyhow::{Result, anyhow};
use clap::Args;
use serde_json::json;

use super::archive::ArchiveFlags;
use super::table::columns;
use crate::bench::{Difference, Scorecard, compare};
use parlor_games::words::clipped;

#[derive(Args)]
pub struct Compare {
    /// Run ids, journals, or scorecards saved from `parlor bench --json`
    #[arg(required = true, num_args = 2..=50, value_name = "RUN")]
    runs: Vec<String>,
    /// Print the differences as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    archive: ArchiveFlags,
}

impl Compare {
    pub async fn run(self) -> Result<()> {
        let (archive, mut cards) = (self.archive.open(), Vec::new());
        for run in &self.runs {
            cards.push(archive.find(run, false).await?.card);
        }
        let differences = compare(&cards).map_err(|fault| anyhow!(clipped(&fault.to_string(), 400)))?;
        let text = if self.json {
            let run =
                |card: &Scorecard| json!({ "id": card.id, "agent": card.agent, "score": card.overall.score });
            let runs: Vec<_> = cards.iter().map(run).collect();
            json!({ "suite": cards[0].suite, "runs": runs, "differences": differences }).to_string() + "\n"
        } else {
            table(&cards, &differences)
        };
        Ok(std::io::stdout().write_all(text.as_bytes())?)
    }
}

fn table(cards: &[Scorecard], differences: &[Difference]) -> String {
    let name = |place: usize| {
        let Scorecard { agent, id, .. } = &cards[place];
        let is_shared = cards.iter().filter(|card| card.agent == *agent).count() > 1;
        if is_shared { format!("{agent} ({id})") } else { agent.clone() }
    };
    let row = |&Difference { a, b, difference, ci95: [low, high], significant }: &Difference| {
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
    format!("{}\nPaired tasks: {}.{correction}\n", columns(&rows), cards[0].tasks.len())
}
