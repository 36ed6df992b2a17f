//! The part of a migration that rewrites JSON, for which SQLite and PostgreSQL share no SQL.

use serde_json::Value;
use sqlx::AnyConnection;

/// In format 1 only its log said which game a task is.
pub async fn name_games_in_plans(db: &mut AnyConnection) -> sqlx::Result<()> {
    let sql = r#"SELECT run, plan FROM runs WHERE plan NOT LIKE '%"game"%'"#;
    for (run, plan) in sqlx::query_as::<_, (i64, String)>(sql).fetch_all(&mut *db).await? {
        // A damaged run is reported when it is used, and must not lock the others away.
        let Ok(mut plan) = serde_json::from_str::<Value>(&plan) else { continue };
        let sql = "SELECT session, lines FROM sessions JOIN log USING (replay) WHERE run = $1 AND at = 0";
        let openings: Vec<(String, String)> = sqlx::query_as(sql).bind(run).fetch_all(&mut *db).await?;
        let tasks = plan.get_mut("tasks").and_then(Value::as_array_mut).into_iter().flatten();
        for task in tasks.filter(|task| task.is_object()) {
            let opening = openings.iter().find(|(session, _)| task["session"] == **session);
            task["game"] = opening.and_then(|(_, lines)| game_of(lines)).unwrap_or_default().into();
        }
        let update = sqlx::query("UPDATE runs SET plan = $2 WHERE run = $1").bind(run).bind(plan.to_string());
        update.execute(&mut *db).await?;
    }
    Ok(())
}

fn game_of(log: &str) -> Option<String> {
    let opening: Value = serde_json::from_str(log.lines().next()?.strip_prefix("open ")?).ok()?;
    Some(opening["game"].as_str()?.to_owned())
}
