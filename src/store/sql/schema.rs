//! Recognising a database, and bringing it to the current format.

use sqlx::{AnyConnection, AssertSqlSafe, Connection};

use crate::store::{Result, StoreError};

/// Migration `n` turns format `n` into `n + 1`. A released one is never edited.
const MIGRATIONS: [&str; 4] = [
    include_str!("schema_1.sql"),
    include_str!("schema_2.sql"),
    include_str!("schema_3.sql"),
    include_str!("schema_4.sql"),
];

/// All that differs between the two databases' SQL.
pub struct Dialect {
    /// Opens a transaction that no other process can migrate beside.
    begin_alone: &'static str,
    count_format_tables: &'static str,
    words: [(&'static str, &'static str); 3],
}

pub const SQLITE: Dialect = Dialect {
    begin_alone: "BEGIN IMMEDIATE",
    count_format_tables: "SELECT count(*) FROM sqlite_schema WHERE name = 'parlor_format'",
    words: [("{ROW_KEY}", "INTEGER"), ("{CLUSTERED}", "WITHOUT ROWID"), ("{BYTEWISE_TEXT}", "TEXT")],
};

pub const POSTGRES: Dialect = Dialect {
    begin_alone: "BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL statement_timeout = 0;
        SELECT pg_advisory_xact_lock(hashtext('parlor'))",
    count_format_tables: "SELECT count(*) FROM pg_tables WHERE tablename = 'parlor_format' \
        AND schemaname = current_schema()",
    words: [("{ROW_KEY}", "BIGINT"), ("{CLUSTERED}", ""), ("{BYTEWISE_TEXT}", "TEXT COLLATE \"C\"")],
};

/// The stored format, or 0 where Parlor has stored nothing. A newer one is an error.
pub async fn format(connection: &mut AnyConnection, dialect: &Dialect) -> Result<usize> {
    if sqlx::query_scalar::<_, i64>(dialect.count_format_tables).fetch_one(&mut *connection).await? == 0 {
        return Ok(0);
    }
    let format: i64 = sqlx::query_scalar("SELECT version FROM parlor_format").fetch_one(connection).await?;
    usize::try_from(format).ok().filter(|&format| format <= MIGRATIONS.len()).ok_or_else(|| {
        let known = MIGRATIONS.len();
        StoreError(format!(
            "it has format {format}, from a newer Parlor, and this one reads up to {known}; upgrade Parlor"
        ))
    })
}

/// Applies the missing migrations, all or none.
pub async fn migrate(connection: &mut AnyConnection, dialect: &Dialect) -> Result<()> {
    if format(connection, dialect).await? == MIGRATIONS.len() {
        return Ok(());
    }
    let mut transaction = connection.begin_with(dialect.begin_alone).await?;
    // Another process may have migrated while this one waited for its turn.
    let stored = format(&mut transaction, dialect).await?;
    let missing = MIGRATIONS[stored..].concat();
    let missing = dialect.words.iter().fold(missing, |sql, (word, meaning)| sql.replace(word, meaning));
    let script = format!(
        "{missing}
        CREATE TABLE IF NOT EXISTS parlor_format (version BIGINT NOT NULL);
        DELETE FROM parlor_format;
        INSERT INTO parlor_format VALUES ({})",
        MIGRATIONS.len()
    );
    sqlx::raw_sql(AssertSqlSafe(script)).execute(&mut *transaction).await?;
    if stored < 4 {
        super::upgrade::name_games_in_plans(&mut transaction).await?;
    }
    Ok(transaction.commit().await?)
}
