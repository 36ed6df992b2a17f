//! The flags that every command with sessions takes.

use std::path::PathBuf;

use anyhow::{Result, anyhow};
use clap::Args;

use crate::config::Config;
use crate::services::{Access, Services};
use crate::store::Location;
use crate::text_file::read_text;
use parlor_games::Catalog;

#[derive(Args, Default)]
pub struct Storage {
    /// A SQLite file, a postgres:// URL, or "memory" to keep nothing [default: a file in your data directory]
    // It stays text here, because clap would repeat a value that it cannot parse, password and all.
    #[arg(long, env = "PARLOR_DATABASE", hide_env_values = true, value_name = "WHERE")]
    pub database: Option<String>,
    /// Replace a game's built-in levels with a level file (repeatable)
    #[arg(long, env = "PARLOR_LEVELS", value_name = "FILE", value_delimiter = ',')]
    pub levels: Vec<PathBuf>,
}

impl Storage {
    pub fn location(&self) -> Result<Location> {
        Ok(Location::given(self.database.as_deref())?)
    }

    pub async fn open(&self, config: Config) -> Result<Services> {
        self.open_for(None, config, Access::default()).await
    }

    /// Refuses level files of any but the `only` game.
    pub async fn open_for(&self, only: Option<&str>, config: Config, access: Access) -> Result<Services> {
        let (catalog, location) = (self.catalog(only)?, self.location()?);
        let config = Config { has_database: !matches!(location, Location::Memory), ..config };
        Ok(Services::with_access(catalog, location.open().await?, config, access))
    }

    fn catalog(&self, only: Option<&str>) -> Result<Catalog> {
        let (mut catalog, mut loaded) = (Catalog::default(), Vec::new());
        for path in &self.levels {
            let game = catalog.load_levels(&read_text(path)?);
            let game = game.map_err(|fault| anyhow!("cannot use {}: {fault}", path.display()))?;
            if let Some(only) = only.filter(|&only| only != game) {
                anyhow::bail!("{} holds levels of {game}, not of {only}", path.display());
            }
            anyhow::ensure!(
                !loaded.contains(&game),
                "two level files are for {game}; join them, or leave one out"
            );
            loaded.push(game);
        }
        Ok(catalog)
    }
}
