//! The names that a server has keys for, kept so that other processes on its database leave them alone.

use super::{RunTables, in_time};
use crate::store::Result;

impl RunTables {
    /// Replaces the whole list.
    pub async fn reserve_names(&self, likenesses: &[&str]) -> Result<()> {
        in_time(async {
            let mut transaction = self.writing.begin().await?;
            sqlx::query("DELETE FROM reserved_names").execute(&mut *transaction).await?;
            for &likeness in likenesses {
                let insert = sqlx::query("INSERT INTO reserved_names VALUES ($1) ON CONFLICT DO NOTHING");
                insert.bind(likeness).execute(&mut *transaction).await?;
            }
            transaction.commit().await
        })
        .await
    }

    pub async fn is_reserved(&self, likeness: &str) -> Result<bool> {
        let query = sqlx::query("SELECT likeness FROM reserved_names WHERE likeness = $1").bind(likeness);
        Ok(in_time(query.fetch_optional(&self.reading)).await?.is_some())
    }
}
