//! `parlor report`.

mod entry;
mod losses;
mod page;
mod results;

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Args;

use self::entry::{Entry, Reported};
use super::archive::ArchiveFlags;
use crate::runner::Archive;

#[derive(Args)]
pub struct Report {
    /// Run ids, journals, or scorecards saved from `parlor bench --json`
    #[arg(required = true, num_args = 1..=200, value_name = "RUN")]
    runs: Vec<String>,
    /// The HTML file to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    #[command(flatten)]
    archive: ArchiveFlags,
}

impl Report {
    pub async fn run(self) -> Result<()> {
        let (archive, out) = (self.archive.open(), self.out.display());
        ensure!(may_replace(&self.out), "{out} exists and is no report of Parlor's; give another --out");
        let mut runs = Vec::new();
        for run in &self.runs {
            runs.push(find(&archive, run).await?);
        }
        std::fs::write(&self.out, page::html(&Entry::all(&runs)))
            .with_context(|| format!("cannot write {out}; give --out a file in a folder that exists"))
    }
}

async fn find(archive: &Archive, run: &str) -> Result<Reported> {
    if !Path::new(run).is_file() {
        let record = archive.find(run, true).await?;
        return Reported::of(record.card.clone(), Some(&record));
    }
    // A saved scorecard is worth a report even where its games are not at hand.
    let card = archive.find(run, false).await?.card;
    let record = archive.find(run, true).await.ok();
    if record.is_none() {
        eprintln!(
            "warning: found no replays for {run}, so its losses are not drawn; give its journal, --database or --server"
        );
    }
    Reported::of(card, record.as_ref())
}

fn may_replace(path: &Path) -> bool {
    let mut opening = Vec::new();
    let mut read = || File::open(path)?.take(page::OPENING_BYTES).read_to_end(&mut opening);
    !path.is_file() || (read().is_ok() && (opening.is_empty() || page::opens_a_report(&opening)))
}
