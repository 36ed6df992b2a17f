//! Opening SQLite and PostgreSQL. From here on, one body of SQL serves both.

use std::path::Path;
use std::time::Duration;

use futures_util::future::BoxFuture;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use sqlx::any::AnyPoolOptions;
use sqlx::pool::PoolConnectionMetadata;
use sqlx::{AnyConnection, AnyPool, AssertSqlSafe, Connection};
use url::Url;

use super::schema::{self, POSTGRES, SQLITE};
use super::{Sql, in_time, log_size};
use crate::store::{Result, StoreError};

/// How long a request waits for a database that is down, before it is answered 503.
const ACQUIRE_TIMEOUT: Duration = Duration::from_secs(3);

/// Each commit is synced, so a power cut loses no move that was acknowledged. Only macOS needs `fullfsync`.
const SQLITE_SETTINGS: &str = "PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA cache_size = -8192";

/// A server that froze in a transaction must not hold up the others. Under a stricter isolation, which a
/// database may have as its default, two servers could not add to one row of counts.
const POSTGRES_SETTINGS: &str =
    "SET statement_timeout = '10s'; SET idle_in_transaction_session_timeout = '10s';
    SET default_transaction_isolation = 'read committed'";

impl Sql {
    pub async fn sqlite(path: &Path) -> Result<Self> {
        sqlx::any::install_default_drivers();
        let name = path.to_str().ok_or_else(|| StoreError("its path is not UTF-8".to_owned()))?;
        let url = format!("sqlite:{}", utf8_percent_encode(name, NON_ALPHANUMERIC));
        create_private(path).map_err(|error| StoreError(error.to_string()))?;
        refuse_foreign(path, &url).await?;
        // The pool replaces its connection from time to time, so the log's size follows the room on the disk.
        let file = path.to_owned();
        let settings = move || format!("{SQLITE_SETTINGS}; {}", log_size::settings(&file));
        // SQLite takes one writer at a time, and queueing here is cheaper than its sleeping retries.
        let writing = pool(1, settings).test_before_acquire(false).connect(&url).await?;
        schema::migrate(&mut *writing.acquire().await?, &SQLITE).await?;
        use_write_ahead_log(&writing).await?;
        let reading = pool(4, || SQLITE_SETTINGS.into()).test_before_acquire(false).connect_lazy(&url)?;
        Ok(Self::new(reading, writing))
    }

    /// The database lives as long as the returned connection, whatever becomes of the pool's.
    pub async fn in_memory() -> Result<(Self, AnyConnection)> {
        sqlx::any::install_default_drivers();
        let url = format!("sqlite:file:parlor-{}?mode=memory", rand::random::<u64>());
        let mut keeper = AnyConnection::connect(&url).await?;
        schema::migrate(&mut keeper, &SQLITE).await?;
        let pool = pool(1, || SQLITE_SETTINGS.into()).test_before_acquire(false).connect_lazy(&url)?;
        Ok((Self::new(pool.clone(), pool), keeper))
    }

    pub async fn postgres(url: &Url) -> Result<Self> {
        let mut connection = connect_once(url).await?;
        refuse_other_encodings(&mut connection).await?;
        schema::migrate(&mut connection, &POSTGRES).await?;
        connection.close().await?;
        let open = |size| {
            pool(size, || POSTGRES_SETTINGS.into()).after_release(check_for_life).connect_lazy(url.as_str())
        };
        Ok(Self::new(open(8)?, open(2)?))
    }

    /// Whether Parlor has made its tables there.
    pub async fn is_in_postgres(url: &Url) -> Result<bool> {
        let mut connection = connect_once(url).await?;
        let format = schema::format(&mut connection, &POSTGRES).await?;
        connection.close().await?;
        Ok(format > 0)
    }
}

/// A pool would retry until its timeout and then hide the cause.
async fn connect_once(url: &Url) -> Result<AnyConnection> {
    sqlx::any::install_default_drivers();
    let connect = async { Ok(AnyConnection::connect(url.as_str()).await) };
    in_time(connect).await?.map_err(|error| match error {
        // This is how rustls refuses a certificate.
        sqlx::Error::Io(cause) if cause.kind() == std::io::ErrorKind::InvalidData => StoreError(format!(
            "{cause}; give the certificate's signer as sslrootcert and a name on it as the host, \
             with hostaddr=IP if that name does not lead to the server"
        )),
        other => other.into(),
    })
}

fn pool(size: u32, settings: impl Fn() -> String + Send + Sync + 'static) -> AnyPoolOptions {
    let options = AnyPoolOptions::new().max_connections(size).acquire_timeout(ACQUIRE_TIMEOUT);
    options.after_connect(move |connection, _| {
        let settings = sqlx::raw_sql(AssertSqlSafe(settings()));
        Box::pin(async move { settings.execute(connection).await.map(drop) })
    })
}

/// sqlx pings a returned connection without a time limit, so one that fell silent would keep its place for ever.
fn check_for_life(
    connection: &mut AnyConnection,
    _: PoolConnectionMetadata,
) -> BoxFuture<'_, sqlx::Result<bool>> {
    Box::pin(async {
        let answer = tokio::time::timeout(ACQUIRE_TIMEOUT, connection.ping()).await;
        answer.map_err(|_| sqlx::Error::PoolTimedOut)?.map(|()| true)
    })
}

/// Names and colours may be in any script. `SQL_ASCII` stores bytes as they come.
async fn refuse_other_encodings(connection: &mut AnyConnection) -> Result<()> {
    let query = sqlx::query_scalar::<_, String>("SELECT current_setting('server_encoding')");
    match &*query.fetch_one(connection).await? {
        "UTF8" | "SQL_ASCII" => Ok(()),
        other => Err(StoreError(format!("its encoding is {other}; create it with ENCODING 'UTF8'"))),
    }
}

/// The file holds session ids, so only its owner may read it. SQLite gives its side files the same rights.
fn create_private(path: &Path) -> std::io::Result<()> {
    if path.is_file() {
        return Ok(());
    }
    path.parent().map(std::fs::create_dir_all).transpose()?;
    let mut options = std::fs::File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.create(true).append(true).open(path).map(drop)
}

/// Looks through a read-only connection, so that a file which is refused stays untouched.
async fn refuse_foreign(path: &Path, url: &str) -> Result<()> {
    const NOT_A_DATABASE: &str = "26";
    let foreign =
        || StoreError("it is not a Parlor database, and was left untouched; give another --database".into());
    // SQLite takes a file of one byte for an empty one.
    if path.metadata().is_ok_and(|file| file.len() == 1) {
        return Err(foreign());
    }
    let mut connection = AnyConnection::connect(&format!("{url}?mode=ro")).await?;
    let tables = match sqlx::query_scalar::<_, i64>("SELECT count(*) FROM sqlite_schema")
        .fetch_one(&mut connection)
        .await
    {
        Err(sqlx::Error::Database(error)) if error.code().as_deref() == Some(NOT_A_DATABASE) => {
            return Err(foreign());
        }
        other => other?,
    };
    let format = schema::format(&mut connection, &SQLITE).await?;
    connection.close().await?;
    if format == 0 && tables > 0 { Err(foreign()) } else { Ok(()) }
}

/// SQLite does not wait for the lock that this switch needs, and two processes may start together.
async fn use_write_ahead_log(pool: &AnyPool) -> Result<()> {
    let switch = async || sqlx::raw_sql("PRAGMA journal_mode = WAL").execute(pool).await.map(drop);
    for _ in 0..50 {
        if switch().await.is_ok() {
            return Ok(());
        }
        tokio::time::sleep(Duration::from_millis(20)).await;
    }
    Ok(switch().await?)
}
