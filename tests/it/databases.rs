//! A database for one test: a SQLite file, or a whole PostgreSQL cluster of its own.

use std::path::{Path, PathBuf};
use std::process::Command;

use sqlx::{AnyConnection, AssertSqlSafe, Connection};
use tempfile::TempDir;

use crate::harness::Server;

pub const PASSWORD: &str = "correct-horse-battery";

pub struct Database {
    folder: TempDir,
    /// PostgreSQL's, if it is that.
    port: Option<u16>,
}

impl Database {
    pub fn sqlite() -> Self {
        Self { folder: TempDir::new().unwrap(), port: None }
    }

    pub fn postgres() -> Self {
        let port = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
        let database = Self { folder: TempDir::new().unwrap(), port: Some(port) };
        #[cfg(unix)]
        std::os::unix::fs::chown(database.folder.path(), database.stand_in_for_root(), None).unwrap();
        assert!(
            database.run("initdb", &["--username=parlor", "--auth=trust", "--no-sync", "--encoding=UTF8"])
        );
        database.start();
        database
    }

    /// PostgreSQL refuses to run as root.
    #[cfg(unix)]
    fn stand_in_for_root(&self) -> Option<u32> {
        const NOBODY: u32 = 65_534;
        let owner = std::os::unix::fs::MetadataExt::uid(&self.folder.path().metadata().unwrap());
        matches!(owner, 0 | NOBODY).then_some(NOBODY)
    }

    fn run(&self, program: &str, arguments: &[&str]) -> bool {
        let programs =
            std::env::var("PARLOR_TEST_POSTGRES").expect("PARLOR_TEST_POSTGRES names the folder of initdb");
        let mut command = Command::new(Path::new(&programs).join(program));
        #[cfg(unix)]
        if let Some(user) = self.stand_in_for_root() {
            std::os::unix::process::CommandExt::uid(&mut command, user);
        }
        let output = command.current_dir(&self.folder).args(["-D", "data"]).args(arguments).output().unwrap();
        eprint!("{}", String::from_utf8_lossy(&output.stderr));
        output.status.success()
    }

    pub fn start(&self) {
        let options = format!("-h 127.0.0.1 -p {} -k ''", self.port.unwrap());
        assert!(self.run("pg_ctl", &["start", "--wait", "--log=log", "-o", &options]));
    }

    /// As abrupt as a crash.
    pub fn stop(&self) {
        self.run("pg_ctl", &["stop", "--wait", "--mode=immediate"]);
    }

    pub fn file(&self) -> PathBuf {
        self.folder.path().join("parlor.db")
    }

    pub fn location(&self) -> String {
        match self.port {
            Some(port) => format!("postgres://parlor:{PASSWORD}@127.0.0.1:{port}/postgres"),
            None => self.file().display().to_string(),
        }
    }

    /// The location of another database in the same cluster.
    pub fn sibling(&self, name: &str) -> String {
        format!("{}{name}", self.location().trim_end_matches("postgres"))
    }

    pub fn serve(&self, flags: &[&str]) -> Server {
        Server::with(&[&["--database", &self.location()], flags].concat())
    }

    async fn connect(&self) -> AnyConnection {
        sqlx::any::install_default_drivers();
        let url = if self.port.is_some() {
            self.location()
        } else {
            format!("sqlite:{}?mode=rwc", self.location())
        };
        AnyConnection::connect(&url).await.unwrap()
    }

    pub async fn execute(&self, sql: &str) {
        let mut connection = self.connect().await;
        sqlx::raw_sql(AssertSqlSafe(sql)).execute(&mut connection).await.unwrap();
        connection.close().await.unwrap();
    }

    /// Fills it from a SQLite file that a release wrote. PostgreSQL gets that release's tables and the same rows.
    pub async fn restore(&self, file: &[u8]) {
        if self.port.is_none() {
            return std::fs::write(self.file(), file).unwrap();
        }
        let source = Self::sqlite();
        std::fs::write(source.file(), file).unwrap();
        let (mut from, mut to) = (source.connect().await, self.connect().await);
        let format: i64 =
            sqlx::query_scalar("SELECT * FROM parlor_format").fetch_one(&mut from).await.unwrap();
        for number in 1..=format {
            let path = format!("{}/src/store/sql/schema_{number}.sql", env!("CARGO_MANIFEST_DIR"));
            let sql = std::fs::read_to_string(path)
                .unwrap()
                .replace("{ROW_KEY}", "BIGINT")
                .replace("{CLUSTERED}", "");
            self.execute(&sql.replace("{BYTEWISE_TEXT}", r#"TEXT COLLATE "C""#)).await;
        }
        self.execute("CREATE TABLE parlor_format (version BIGINT NOT NULL)").await;
        // In the order of their making, so that each row finds those that it refers to.
        let tables = sqlx::query_scalar("SELECT name FROM sqlite_schema WHERE type = 'table' ORDER BY rowid");
        for table in tables.fetch_all(&mut from).await.unwrap() as Vec<String> {
            let sql =
                "SELECT group_concat('quote(' || name || ')', ' || '','' || ') FROM pragma_table_info($1)";
            let cells: String = sqlx::query_scalar(sql).bind(&table).fetch_one(&mut from).await.unwrap();
            let rows = sqlx::query_scalar(AssertSqlSafe(format!("SELECT {cells} FROM {table}")));
            for row in rows.fetch_all(&mut from).await.unwrap() as Vec<String> {
                sqlx::raw_sql(AssertSqlSafe(format!("INSERT INTO {table} VALUES ({row})")))
                    .execute(&mut to)
                    .await
                    .unwrap();
            }
        }
    }

    /// Makes it look as if that many hours had passed.
    pub async fn age(&self, hours: u64) {
        self.execute(&format!("UPDATE sessions SET seen = seen - {}", hours * 3_600_000)).await;
    }

    pub async fn rows_in(&self, table: &str) -> i64 {
        let query = sqlx::query_scalar(AssertSqlSafe(format!("SELECT count(*) FROM {table}")));
        query.fetch_one(&mut self.connect().await).await.unwrap()
    }
}

impl Drop for Database {
    fn drop(&mut self) {
        if self.port.is_some() {
            self.stop();
        }
    }
}

/// Makes a test on each database of every named `async fn(Database)`.
macro_rules! on_both_databases {
    ($($test:ident),* $(,)?) => {
        mod sqlite {
            $(#[tokio::test]
            async fn $test() {
                super::$test(crate::databases::Database::sqlite()).await;
            })*
        }
        mod postgres {
            $(#[tokio::test]
            #[ignore = "needs PostgreSQL; .ci/run runs it"]
            async fn $test() {
                super::$test(crate::databases::Database::postgres()).await;
            })*
        }
    };
}
pub(crate) use on_both_databases;
