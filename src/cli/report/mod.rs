//! `parlor report`.

mod losses;
mod page;
mod results;

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Args;
use serde::Serialize;

use self::losses::{Loss, losses};
use super::archive::ArchiveFlags;
use crate::bench::Scorecard;
use crate::runner::{Archive, Record};
use parlor_games::words::clipped;

#[derive(Args)]
pub struct Report {
    /// Run ids, journals, or scorecards saved from `parlor bench --json`
    #[arg(required = true, num_args = 1..=50, value_name = "RUN")]
    runs: Vec<String>,
    /// The HTML file to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    #[command(flatten)]
    archive: ArchiveFlags,
}

/// What the page is told of a run: `Reported` in `web/report/types.d.ts`.
#[derive(Serialize)]
struct Reported {
    /// The agent's, with the run's id if another run has the same agent.
    name: String,
    card: Scorecard,
    losses: Vec<Loss>,
}

impl Report {
    pub async fn run(self) -> Result<()> {
        let (archive, out, mut runs) = (self.archive.open(), self.out.display(), Vec::new());
        ensure!(may_replace(&self.out), "{out} exists and is no report of Parlor's; give another --out");
        for run in &self.runs {
            runs.push(Reported::find(&archive, run).await?);
        }
        let agents: Vec<_> = runs.iter().map(|run| run.card.agent.clone()).collect();
        for Reported { name, card, .. } in &mut runs {
            if agents.iter().filter(|agent| **agent == card.agent).count() > 1 {
                *name = format!("{name} ({})", clipped(&card.id, 40));
            }
        }
        std::fs::write(&self.out, page::html(&runs))
            .with_context(|| format!("cannot write {out}; give --out a file in a folder that exists"))
    }
}

impl Reported {
    async fn find(archive: &Archive, run: &str) -> Result<Self> {
        if !Path::new(run).is_file() {
            let record = archive.find(run, true).await?;
            return Self::of(record.card.clone(), Some(&record));
        }
        // A saved scorecard is worth a report even where its games are not at hand.
        let card = archive.find(run, false).await?.card;
        let record = archive.find(run, true).await.ok();
        if record.is_none() {
            eprintln!(
                "warning: found no replays for {run}, so its losses are not drawn; give its journal, --database or --server"
            );
        }
        Self::of(card, record.as_ref())
    }

    fn of(card: Scorecard, record: Option<&Record>) -> Result<Self> {
        Ok(Self { name: clipped(&card.agent, 100), losses: losses(&card, record)?, card })
    }
}

fn may_replace(path: &Path) -> bool {
    let mut opening = Vec::new();
    let mut read = || File::open(path)?.take(page::OPENING_BYTES).read_to_end(&mut opening);
    !path.is_file() || (read().is_ok() && (opening.is_empty() || page::opens_a_report(&opening)))
}
