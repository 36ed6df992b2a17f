//! Finding a run by what the user calls it: a journal, a saved scorecard, or a run in a database or on a server.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use indicatif::ProgressBar;
use serde_json::Value;

use super::host::Host;
use super::journal::{Call, Contents, Player, Start};
use super::retry::RetryPolicy;
use crate::bench::Scorecard;
use crate::store::{Location, RunKey};
use crate::text_file::read_text;
use parlor_games::words::clipped;

pub struct Archive {
    pub server: Option<String>,
    pub database: Option<String>,
    pub journals: Option<PathBuf>,
}

/// All that is known of a run.
pub struct Record {
    pub card: Scorecard,
    /// One for each task, if they were asked for.
    pub replays: Vec<Value>,
    pub player: Option<Player>,
    pub calls: Vec<Call>,
}

impl Archive {
    pub(super) fn folder(&self) -> Result<PathBuf> {
        let default =
            || Some(directories::ProjectDirs::from("", "", "parlor")?.data_local_dir().join("runs"));
        self.journals.clone().or_else(default).context("there is no home directory; give --journals")
    }

    pub(super) fn path_of(&self, id: RunKey) -> Result<PathBuf> {
        Ok(self.folder()?.join(format!("{id}.jsonl")))
    }

    /// The journal of a run, by its public or its secret id.
    pub(super) fn journal_of(&self, id: &str) -> Result<Option<PathBuf>> {
        match id.parse() {
            Ok(key) => Ok(Some(self.path_of(key)?).filter(|path| path.exists())),
            Err(()) => self.latest(|contents| contents.start.run == id),
        }
    }

    /// The journal that was written last, among those that fit.
    pub(super) fn latest(&self, fits: impl Fn(&Contents) -> bool) -> Result<Option<PathBuf>> {
        let entries = self.folder()?.read_dir().into_iter().flatten().flatten();
        let mut paths: Vec<_> = entries.map(|entry| entry.path()).collect();
        paths.retain(|path| path.extension().is_some_and(|extension| extension == "jsonl"));
        paths.sort_by_cached_key(|path| path.metadata().and_then(|file| file.modified()).ok());
        Ok(paths.into_iter().rfind(|path| Contents::read(path).is_ok_and(|contents| fits(&contents))))
    }

    pub(super) fn database_file(&self) -> Option<String> {
        match Location::given(self.database.as_deref()) {
            Ok(Location::Sqlite(path)) if self.server.is_none() => path.to_str().map(str::to_owned),
            _ => None,
        }
    }

    /// Where the flags say, or else where the run began.
    pub(super) async fn host(&self, start: Option<&Start>, retry: RetryPolicy) -> Result<Host> {
        let server = self.server.as_deref().or_else(|| start?.server.as_deref());
        let database = self.database.clone().or_else(|| start?.database.clone());
        Host::open(server, database.as_deref(), retry).await
    }

    pub async fn find(&self, run: &str, with_replays: bool) -> Result<Record> {
        let is_file = Path::new(run).is_file();
        if is_file && !is_journal(Path::new(run)) {
            let card: Scorecard = serde_json::from_str(&read_text(Path::new(run))?).with_context(|| {
                format!("{run} is neither a journal nor the output of `parlor bench --json`")
            })?;
            let id = card.id.clone();
            return if with_replays {
                self.by_id(&id, true).await
            } else {
                Ok(Record { card, replays: Vec::new(), player: None, calls: Vec::new() })
            };
        }
        if !is_file {
            return self.by_id(run, with_replays).await;
        }
        let contents = Contents::read(Path::new(run))?;
        // A file may be a stranger's, and must not choose where a token is sent or a database is made.
        let start = Start { server: None, database: None, ..contents.start };
        self.complete(Contents { start, ..contents }, with_replays).await
    }

    async fn by_id(&self, id: &str, with_replays: bool) -> Result<Record> {
        match self.journal_of(id)? {
            Some(path) => self.complete(Contents::read(&path)?, with_replays).await,
            None => self.fetch(id, None, with_replays).await.with_context(|| {
                format!(
                    "\"{}\" is no file and no known run; check --journals, --database and --server",
                    clipped(id, 200)
                )
            }),
        }
    }

    async fn complete(&self, contents: Contents, with_replays: bool) -> Result<Record> {
        let Contents { start, calls, end, .. } = contents;
        let Record { card, replays, .. } = match end {
            Some(end) => {
                Record { card: end.scorecard, replays: end.replays, player: None, calls: Vec::new() }
            }
            None => self.fetch(&start.run, Some(&start), with_replays).await.with_context(|| {
                format!("run {} is unfinished, so give the --server or --database that holds it", start.id)
            })?,
        };
        Ok(Record { card, replays, player: Some(start.player), calls })
    }

    async fn fetch(&self, run: &str, start: Option<&Start>, with_replays: bool) -> Result<Record> {
        let retry = RetryPolicy { timeout: Duration::from_mins(2), retries: 3, bar: ProgressBar::hidden() };
        let host = self.host(start, retry).await?;
        let card = host.scorecard(run).await?;
        let replays = if with_replays { host.replays(&card).await? } else { Vec::new() };
        host.close().await;
        Ok(Record { card, replays, player: None, calls: Vec::new() })
    }
}

fn is_journal(path: &Path) -> bool {
    let mut opening = [0; 9];
    std::fs::File::open(path).and_then(|mut file| file.read_exact(&mut opening)).is_ok()
        && &opening == br#"{"start":"#
}
