//! Where a store is, as `--database` says it.

use std::fmt::{self, Display};
use std::path::{Path, PathBuf};
use std::str::FromStr;

use percent_encoding::percent_decode_str;
use url::Url;

use super::memory::Memory;
use super::sql::Sql;
use super::{Result, Store, StoreError, postgres_url};

/// It has no `Debug`, because a URL may hold a password.
#[derive(Clone)]
pub enum Location {
    Memory,
    Sqlite(PathBuf),
    Postgres(Url),
}

impl Location {
    /// What `--database` says, or else the file that all commands share.
    pub fn given(database: Option<&str>) -> Result<Self> {
        database.map_or_else(Self::in_data_directory, str::parse)
    }

    fn in_data_directory() -> Result<Self> {
        let folders = directories::ProjectDirs::from("", "", "parlor");
        let folders =
            folders.ok_or_else(|| StoreError("there is no home directory; give --database".into()))?;
        Ok(Self::Sqlite(folders.data_local_dir().join("parlor.db")))
    }

    pub async fn open(&self) -> Result<Store> {
        let opened = match self {
            Self::Memory => return Memory::open().await,
            Self::Sqlite(path) => Sql::sqlite(path).await,
            Self::Postgres(url) => Sql::postgres(url).await,
        };
        Ok(opened.map_err(|cause| self.cannot_open(cause))?.into_store(|sql| sql))
    }

    /// For a command that looks something up, where opening a mistyped location would make a database there.
    pub async fn must_exist(&self) -> Result<()> {
        let exists = match self {
            Self::Memory => true,
            // Any other fault is for opening to report.
            Self::Sqlite(path) => match path.metadata() {
                Ok(file) => file.len() > 0,
                Err(error) => error.kind() != std::io::ErrorKind::NotFound,
            },
            Self::Postgres(url) => Sql::is_in_postgres(url).await.map_err(|cause| self.cannot_open(cause))?,
        };
        let missing = || StoreError(format!("there is no Parlor database at {self}; check --database"));
        exists.then_some(()).ok_or_else(missing)
    }

    fn cannot_open(&self, cause: StoreError) -> StoreError {
        StoreError(format!("cannot open the database {self}: {cause}"))
    }

    fn file(path: &str) -> Result<Self> {
        std::path::absolute(path).map(Self::Sqlite).map_err(|_| fault("is empty; give a file's path"))
    }

    /// What follows `sqlite:`, as sqlx and most other tools write it.
    fn sqlite_url(rest: &str) -> Result<Self> {
        let rest = rest.strip_prefix("//").unwrap_or(rest);
        match rest.split_once('?').unwrap_or((rest, "")) {
            (":memory:" | "/:memory:", _) | (_, "mode=memory") => Ok(Self::Memory),
            (path, "" | "mode=rwc") => Self::file(&percent_decode_str(path).decode_utf8_lossy()),
            _ => Err(fault("has options that Parlor does not take; give only the SQLite file's path")),
        }
    }
}

impl FromStr for Location {
    type Err = StoreError;

    /// No error repeats the text, which may hold a password.
    fn from_str(text: &str) -> Result<Self> {
        if text.eq_ignore_ascii_case("memory") || text == ":memory:" {
            return Ok(Self::Memory);
        }
        // A file that is there keeps its games, however much its name looks like a URL.
        let literal = text.strip_prefix("sqlite://").unwrap_or(text);
        if Path::new(literal).is_file() {
            return Self::file(literal);
        }
        // One letter is a drive on Windows.
        let is_scheme = |word: &str| word.len() > 1 && word.chars().all(|c| c.is_ascii_alphanumeric());
        let url = text.split_once(':').filter(|(scheme, rest)| is_scheme(scheme) || rest.starts_with("//"));
        match url.map(|(scheme, rest)| (scheme.to_ascii_lowercase(), rest)) {
            Some((scheme, rest)) if scheme == "sqlite" => Self::sqlite_url(rest),
            Some((scheme, rest))
                if matches!(&*scheme, "postgres" | "postgresql") && rest.starts_with("//") =>
            {
                let variable = |name: &str| std::env::var(name).ok();
                postgres_url::read(text, variable).map(Self::Postgres).map_err(fault)
            }
            None if !text.contains("password=") => Self::file(text),
            _ => Err(fault(
                "takes a file's path, a postgres:// URL, or the word memory; start a path that has a colon with ./",
            )),
        }
    }
}

fn fault(fault: impl Display) -> StoreError {
    StoreError(format!("--database {fault}"))
}

impl Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Memory => f.write_str("memory (nothing is kept)"),
            Self::Sqlite(path) => path.display().fmt(f),
            Self::Postgres(url) => {
                let mut url = url.clone();
                let _ = url.set_password(None);
                url.set_query(None);
                url.fmt(f)
            }
        }
    }
}
