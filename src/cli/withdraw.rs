//! `parlor withdraw`.

use anyhow::Result;
use clap::Args;

use super::storage::Storage;
use crate::sessions::Config;

#[derive(Args)]
pub struct Withdraw {
    /// The run's public id, as /agents lists it, or its secret one
    run: String,
    #[command(flatten)]
    storage: Storage,
}

impl Withdraw {
    pub async fn run(self) -> Result<()> {
        let services = self.storage.open(Config::default()).await?;
        let run = services.runs.withdraw(&self.run).await?;
        println!("Withdrew run {} of {} on {}.", run.key, run.agent, run.suite);
        services.close().await;
        Ok(())
    }
}
