//! `parlor bench`.

use std::io::Write;
use std::time::Duration;

use anyhow::{Result, anyhow, ensure};
use clap::Args;

use super::archive::ArchiveFlags;
use super::bench_flags::NewRun;
use super::duration::duration;
use super::{progress, signals, table};
use crate::bench::Scorecard;
use crate::runner::{Forecast, NeedsNewRun, Price, Resumed, RetryPolicy, RunOptions, Runner};

#[derive(Args)]
pub struct Bench {
    /// Go on with a run [default: the latest unfinished one]
    #[arg(long, value_name = "RUN")]
    resume: Option<Option<String>>,
    /// An OpenAI-compatible endpoint, such as http://localhost:11434/v1
    #[arg(long, value_name = "URL")]
    base_url: Option<String>,
    /// The limit on each reply. One that is cut off there scores 0
    #[arg(long, value_name = "N")]
    max_tokens: Option<u64>,
    /// Make no more calls once the run has used this many tokens
    #[arg(long, value_name = "N")]
    token_budget: Option<u64>,
    /// What a million prompt tokens and a million completion tokens cost, such as 1.25,10
    #[arg(long, value_name = "IN,OUT")]
    price: Option<Price>,
    /// Tasks to play at once
    #[arg(long, value_name = "N", default_value_t = 4, value_parser = clap::value_parser!(u16).range(1..=400))]
    concurrency: u16,
    /// The longest silence to wait through. A reply that keeps coming may take any time
    #[arg(long, value_name = "TIME", default_value = "10m", value_parser = duration)]
    timeout: Duration,
    /// Further tries of a request that failed
    #[arg(long, value_name = "N", default_value_t = 8)]
    retries: u32,
    /// Ask for each reply in one piece
    #[arg(long)]
    no_stream: bool,
    /// Print the scorecard as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    new_run: NewRun,
    #[command(flatten)]
    archive: ArchiveFlags,
}

impl Bench {
    pub async fn run(self) -> Result<()> {
        let retry =
            RetryPolicy { timeout: self.timeout, retries: self.retries, bar: progress::bar(0, "tasks") };
        if self.new_run.dry_run {
            let forecast = Forecast::of(&self.new_run.request(), self.new_run.protocol(), retry).await?;
            return self.print(&forecast, forecast.to_string());
        }
        let archive = self.archive.open();
        let options = RunOptions {
            concurrency: self.concurrency.into(),
            streams: !self.no_stream,
            token_budget: self.token_budget,
            price: self.price,
            open_port: crate::server::mcp::open_port,
        };
        let runner = match &self.resume {
            None => {
                let player = self.new_run.player(self.base_url.clone(), self.max_tokens)?;
                let name = self.new_run.name(&player)?;
                Runner::begin(&archive, player, &name, &self.new_run.request(), options, retry).await?
            }
            Some(id) => {
                match Runner::resume(
                    &archive,
                    id.as_deref(),
                    self.base_url.as_deref(),
                    self.max_tokens,
                    options,
                    retry,
                )
                .await?
                {
                    Resumed::Unfinished(runner) => *runner,
                    Resumed::Finished(card) => return self.print_card(&card),
                }
            }
        };
        let (id, stop) = (runner.id(), signals::stop_token()?);
        let played = stop.run_until_cancelled(runner.play()).await;
        runner.close().await;
        let played = played.unwrap_or_else(|| Err(anyhow!("interrupted")));
        self.print_card(&played.map_err(|cause| match cause.is::<NeedsNewRun>() {
            true => cause,
            false => anyhow!("{cause:#}; go on with `parlor bench --resume {id}`"),
        })?)
    }

    fn print_card(&self, card: &Scorecard) -> Result<()> {
        self.print(card, table::scorecard(card))?;
        let expired = card.expired_tasks();
        ensure!(
            expired == 0,
            "the run expired, so {expired} of its tasks count as lost without being played"
        );
        Ok(())
    }

    fn print(&self, value: &impl serde::Serialize, text: String) -> Result<()> {
        let text = if self.json { serde_json::to_string(value)? + "\n" } else { text };
        Ok(std::io::stdout().write_all(text.as_bytes())?)
    }
}
