//! Finding a run by what the user calls it: a journal, a saved scorecard, or a run in a database or on a server.

use std::cmp::Reverse;
use std::fs::File;
use std::io::{BufReader, Read};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use indicatif::ProgressBar;
use serde_json::Value;

use super::contents::{Contents, header};
use super::host::Host;
use super::lines::{Call, Header, Player};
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
    /// From a database or a server: one for each task, if they were asked for.
    fetched_replays: Vec<Value>,
    journal: Option<Contents>,
}

/// Tasks count from 1.
impl Record {
    pub fn masked_player(&self) -> Option<Player> {
        self.journal.as_ref().map(|journal| journal.start.player.masked())
    }

    pub fn calls(&self, task: usize) -> impl Iterator<Item = Result<Call>> {
        self.journal.iter().flat_map(move |journal| journal.calls(task))
    }

    pub fn replay(&self, task: usize) -> Result<Value> {
        match (self.fetched_replays.get(task - 1), &self.journal) {
            (None, Some(journal)) => journal.replay(task),
            (fetched, _) => Ok(fetched.cloned().unwrap_or_default()),
        }
    }
}

impl Archive {
    pub(super) fn folder(&self) -> Result<PathBuf> {
        let default =
            || Some(directories::ProjectDirs::from("", "", "parlor")?.data_local_dir().join("runs"));
        self.journals.clone().or_else(default).context("there is no home directory; give --journals")
    }

    /// Makes the folder, and shows that it can hold a journal.
    pub(super) fn prepare_folder(&self) -> Result<()> {
        let folder = self.folder()?;
        let trial = folder.join(format!(".trial-{:016x}", rand::random::<u64>()));
        let written = std::fs::create_dir_all(&folder).and_then(|()| std::fs::write(&trial, "trial"));
        written
            .and(std::fs::remove_file(&trial))
            .with_context(|| format!("cannot write in {}; give another --journals", folder.display()))
    }

    pub(super) fn path_of(&self, id: RunKey) -> Result<PathBuf> {
        Ok(self.folder()?.join(format!("{id}.jsonl")))
    }

    /// The journal of a run, by its public or its secret id.
    pub(super) fn journal_of(&self, id: &str) -> Result<Option<PathBuf>> {
        if let Ok(key) = id.parse() {
            return Ok(Some(self.path_of(key)?).filter(|path| path.exists()));
        }
        // Only the first line, so that damage further on is reported when the journal is used.
        let start = |path: &Path| Some(header(&mut BufReader::new(File::open(path).ok()?)).ok()?.0);
        Ok(self.journals()?.into_iter().find(|path| start(path).is_some_and(|start| start.run == id)))
    }

    /// The journal that was written last, among those that fit. A damaged one might have, so it is an error.
    pub(super) fn latest(&self, fits: impl Fn(&Contents) -> bool) -> Result<Option<PathBuf>> {
        for path in self.journals()? {
            let advice = "repair that file or move it away, or name another run with --resume RUN";
            if fits(&Contents::read(&path).map_err(|cause| anyhow!("{cause:#}; {advice}"))?) {
                return Ok(Some(path));
            }
        }
        Ok(None)
    }

    /// The newest first. The folder may hold other files, such as exports.
    fn journals(&self) -> Result<Vec<PathBuf>> {
        let entries = self.folder()?.read_dir().into_iter().flatten().flatten();
        let mut paths: Vec<_> = entries.map(|entry| entry.path()).collect();
        paths.retain(|path| path.extension().is_some_and(|extension| extension == "jsonl"));
        paths.retain(|path| is_named_for_a_run(path) || is_journal(path));
        paths.sort_by_cached_key(|path| Reverse(path.metadata().and_then(|file| file.modified()).ok()));
        Ok(paths)
    }

    pub(super) fn database_file(&self) -> Option<String> {
        match Location::given(self.database.as_deref()) {
            Ok(Location::Sqlite(path)) if self.server.is_none() => path.to_str().map(str::to_owned),
            _ => None,
        }
    }

    /// Without a `start`, for a new run. Only that may make a database.
    pub(super) async fn host(&self, start: Option<&Header>, retry: RetryPolicy) -> Result<Host> {
        match start {
            None => Host::open(self.server.as_deref(), self.database.as_deref(), retry).await,
            Some(_) => self.existing_host(start, retry).await,
        }
    }

    /// Where the flags say, or else where the run began.
    async fn existing_host(&self, start: Option<&Header>, retry: RetryPolicy) -> Result<Host> {
        let server = self.server.as_deref().or_else(|| start?.server.as_deref());
        let database = self.database.as_deref().or_else(|| start?.database.as_deref());
        if server.is_none() {
            Location::given(database)?.must_exist().await?;
        }
        Host::open(server, database, retry).await
    }

    pub async fn find(&self, run: &str, with_replays: bool) -> Result<Record> {
        let is_file = Path::new(run).is_file();
        if is_file && !is_journal(Path::new(run)) {
            let saved = serde_json::from_str(&read_text(Path::new(run))?).map_err(anyhow::Error::from);
            let card = saved.and_then(super::upgrade::scorecard).with_context(|| {
                format!("{run} is neither a journal nor the output of `parlor bench --json`")
            })?;
            let id = card.id.clone();
            return if with_replays {
                self.by_id(&id, true).await
            } else {
                Ok(Record { card, fetched_replays: Vec::new(), journal: None })
            };
        }
        if !is_file {
            return self.by_id(run, with_replays).await;
        }
        let mut journal = Contents::read(Path::new(run))?;
        // A file may be a stranger's, and must not choose where a token is sent or which database is opened.
        (journal.start.server, journal.start.database) = (None, None);
        self.complete(journal, with_replays).await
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

    async fn complete(&self, mut journal: Contents, with_replays: bool) -> Result<Record> {
        let start = &journal.start;
        let mut record = match journal.end.take() {
            Some(card) => Record { card, fetched_replays: Vec::new(), journal: None },
            None => self.fetch(&start.run, Some(start), with_replays).await.with_context(|| {
                format!("run {} is unfinished, so give the --server or --database that holds it", start.id)
            })?,
        };
        if record.card.usage.is_none() {
            journal.tally.write_on(&mut record.card, start);
        }
        Ok(Record { journal: Some(journal), ..record })
    }

    async fn fetch(&self, run: &str, start: Option<&Header>, with_replays: bool) -> Result<Record> {
        let retry = RetryPolicy { timeout: Duration::from_mins(2), retries: 3, bar: ProgressBar::hidden() };
        let host = self.existing_host(start, retry).await?;
        let card = host.scorecard(run).await?;
        let fetched_replays = if with_replays { host.replays(&card).await? } else { Vec::new() };
        host.close().await;
        Ok(Record { card, fetched_replays, journal: None })
    }
}

fn is_named_for_a_run(path: &Path) -> bool {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    stem.parse::<RunKey>().is_ok_and(|key| key.to_string() == stem)
}

fn is_journal(path: &Path) -> bool {
    let mut opening = [0; 9];
    File::open(path).and_then(|mut file| file.read_exact(&mut opening)).is_ok() && &opening == br#"{"start":"#
}
