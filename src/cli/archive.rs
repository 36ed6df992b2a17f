//! The flags that say where benchmark runs are kept.

use std::path::PathBuf;

use clap::Args;

use crate::runner::Archive;

#[derive(Args)]
#[command(next_help_heading = "Where runs are kept")]
pub struct ArchiveFlags {
    /// A Parlor server, in place of the database. Its token, if any, is read from PARLOR_TOKEN
    #[arg(long, value_name = "URL")]
    server: Option<String>,
    /// A SQLite file, a postgres:// URL, or "memory" to keep nothing [default: a file in your data directory]
    #[arg(long, env = "PARLOR_DATABASE", hide_env_values = true, value_name = "WHERE")]
    database: Option<String>,
    /// The folder of journals [default: "runs" in your data directory]
    #[arg(long, env = "PARLOR_JOURNALS", value_name = "DIR")]
    journals: Option<PathBuf>,
}

impl ArchiveFlags {
    pub fn open(&self) -> Archive {
        Archive {
            server: self.server.clone(),
            database: self.database.clone(),
            journals: self.journals.clone(),
        }
    }
}
