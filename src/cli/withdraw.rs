//! `parlor withdraw`.

use std::io::Write;

use anyhow::Result;
use clap::Args;

use super::storage::Storage;
use crate::config::Config;

#[derive(Args)]
pub struct Withdraw {
    /// The run's public id, as /agents lists it, or its secret one
    run: String,
    #[command(flatten)]
    storage: Storage,
}

impl Withdraw {
    pub async fn run(self) -> Result<()> {
        self.storage.location()?.must_exist().await?;
        let services = self.storage.open(Config::default()).await?;
        let withdrawn = services.runs.withdraw(&self.run).await;
        services.close().await;
        let run = withdrawn?;
        Ok(writeln!(std::io::stdout(), "Withdrew run {} of {} on {}.", run.key, run.agent, run.suite)?)
    }
}
