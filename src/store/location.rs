//! Where a store is, as `--database` says it.

use std::fmt::{self, Display};
use std::path::PathBuf;
use std::str::FromStr;
use std::sync::Arc;

use url::Url;

use super::{Memory, Result, Sql, Store, StoreError};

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

    pub async fn open(&self) -> Result<Arc<dyn Store>> {
        let opened = match self {
            Self::Memory => return Ok(Arc::new(Memory::open().await?)),
            Self::Sqlite(path) => Sql::sqlite(path).await,
            Self::Postgres(url) => Sql::postgres(url).await,
        };
        Ok(Arc::new(opened.map_err(|cause| StoreError(format!("cannot open the database {self}: {cause}")))?))
    }
}

impl FromStr for Location {
    type Err = StoreError;

    /// No error repeats the text, which may hold a password.
    fn from_str(text: &str) -> Result<Self> {
        let fault = |fault: &str| StoreError(format!("--database {fault}"));
        if text.eq_ignore_ascii_case("memory") || text == ":memory:" {
            return Ok(Self::Memory);
        }
        let path = match text.split_once("://") {
            Some(("postgres" | "postgresql", _)) => {
                let url =
                    Url::parse(text).ok().filter(|url| !url.path().contains('@') && url.fragment().is_none());
                let url = url.ok_or_else(|| {
                    fault("is no valid URL; name one host, and percent-encode the password")
                })?;
                return match skips_its_certificate(&url) {
                    true => Err(fault(
                        "has an sslrootcert that is checked only with sslmode=verify-full or verify-ca",
                    )),
                    false => Ok(Self::Postgres(url)),
                };
            }
            Some(("sqlite", path)) => path,
            None if !text.contains("password=") => text,
            _ => return Err(fault("takes a file's path, a postgres:// URL, or the word memory")),
        };
        std::path::absolute(path).map(Self::Sqlite).map_err(|_| fault("is empty; give a file's path"))
    }
}

/// libpq checks the server against a given root under `sslmode=require` too, and sqlx does not.
fn skips_its_certificate(url: &Url) -> bool {
    let setting = |name| url.query_pairs().find(|(key, _)| key == name).map(|(_, value)| value);
    setting("sslrootcert").is_some() && setting("sslmode").is_some_and(|mode| mode == "require")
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
