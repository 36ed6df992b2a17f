//! Benchmark runs, in SQL. What a plan, a wave and a card hold is `bench`'s business.

use sqlx::any::{AnyArguments, AnyRow};
use sqlx::query::Query;
use sqlx::{Any, Row};

use super::writer::insert_sessions;
use super::{Contribution, RunTables, in_time};
use crate::clock::Millis;
use crate::store::records::{Conditions, Run};
use crate::store::{ReplayId, Result, RunKey, Write};

pub enum RunFilter<'a> {
    Secret(&'a str),
    Key(RunKey),
    /// Unfinished and not local, and past its deadline or with no task used since `idle_since`.
    Expired {
        idle_since: Millis,
        now: Millis,
    },
    /// Finished and not withdrawn, the latest first.
    OfAgent {
        agent: &'a str,
        suite: &'a str,
    },
}

macro_rules! select_runs {
    ($condition:literal) => {
        sqlx::query(concat!(
            "SELECT run, secret, agent, suite, settings, ranked, verified, solver, withdrawn, created, is_local,
            coalesce(deadline, -1) AS deadline, plan, card FROM runs WHERE ",
            $condition
        ))
    };
}

impl RunTables {
    /// Stores a run together with the sessions of its first tasks, so that a failure leaves neither.
    pub async fn insert_run(&self, run: &Run, sessions: &[Write]) -> Result<()> {
        let sql = "INSERT INTO runs 
            (run, secret, agent, suite, settings, ranked, verified, solver, withdrawn, created, deadline, plan, card,
            is_local) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, 0, $9, $10, $11, '', $12)";
        let query = sqlx::query(sql).bind(run.key.0).bind(&run.secret).bind(&run.agent).bind(&run.suite);
        let query = query.bind(&run.settings).bind(i64::from(run.ranked));
        let query =
            query.bind(i64::from(run.conditions.verified)).bind(i64::from(!run.conditions.solver_off));
        let query = query.bind(run.created).bind(run.deadline).bind(&run.plan);
        self.insert_with_sessions(query.bind(i64::from(run.is_local)), sessions).await
    }

    /// Stores a wave together with its sessions, unless another process has stored that wave.
    pub async fn insert_wave(&self, run: RunKey, wave: usize, tasks: &str, sessions: &[Write]) -> Result<()> {
        let query =
            sqlx::query("INSERT INTO waves (run, wave, tasks) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING");
        self.insert_with_sessions(query.bind(run.0).bind(wave as i64).bind(tasks), sessions).await
    }

    async fn insert_with_sessions(
        &self,
        row: Query<'_, Any, AnyArguments>,
        sessions: &[Write],
    ) -> Result<()> {
        in_time(async {
            let mut transaction = self.writing.begin().await?;
            if row.execute(&mut *transaction).await?.rows_affected() == 1 {
                insert_sessions(&mut transaction, sessions).await?;
            }
            transaction.commit().await
        })
        .await
    }

    /// The tasks of each wave from this one on, in order. The first is stored with its run.
    pub async fn waves(&self, run: RunKey, from: usize) -> Result<Vec<String>> {
        let query = sqlx::query_scalar("SELECT tasks FROM waves WHERE run = $1 AND wave >= $2 ORDER BY wave");
        in_time(query.bind(run.0).bind(from as i64).fetch_all(&self.reading)).await
    }

    /// False if the run has ended.
    pub async fn postpone_deadline(&self, run: RunKey, by: Millis) -> Result<bool> {
        let query = sqlx::query("UPDATE runs SET deadline = deadline + $2 WHERE run = $1 AND card = ''");
        Ok(in_time(query.bind(run.0).bind(by).execute(&self.writing)).await?.rows_affected() == 1)
    }

    pub async fn runs(&self, filter: RunFilter<'_>) -> Result<Vec<Run>> {
        let query = match filter {
            RunFilter::Secret(secret) => select_runs!("secret = $1").bind(secret),
            RunFilter::Key(key) => select_runs!("run = $1").bind(key.0),
            // In no fixed order, so that runs which cannot be closed never hide the others.
            RunFilter::Expired { idle_since, now } => select_runs!(
                "card = '' AND is_local = 0 AND (deadline < $2
                OR NOT EXISTS (SELECT 1 FROM sessions WHERE sessions.run = runs.run AND seen >= $1))
                ORDER BY random() LIMIT 100"
            )
            .bind(idle_since)
            .bind(now),
            RunFilter::OfAgent { agent, suite } => select_runs!(
                "suite = $1 AND agent = $2 AND card <> '' AND withdrawn = 0 ORDER BY created DESC LIMIT 50"
            )
            .bind(suite)
            .bind(agent),
        };
        in_time(query.try_map(read_run).fetch_all(&self.reading)).await
    }

    /// How many runs that are not local are unfinished: in all, and of one agent.
    pub async fn open_runs(&self, agent: &str) -> Result<(i64, i64)> {
        let sql = "SELECT count(*), count(CASE WHEN agent = $1 THEN 1 END) FROM runs
            WHERE card = '' AND is_local = 0";
        in_time(sqlx::query_as(sql).bind(agent).fetch_one(&self.reading)).await
    }

    /// For each settings and agent, the ranked runs of a suite that are not counted: those that are unfinished, and
    /// those that have lapsed.
    pub async fn uncounted_runs(&self, suite: &str, now: Millis) -> Result<Vec<(String, String, i64, i64)>> {
        // The concatenation keeps the planner on the small index of open runs.
        let sql = "SELECT settings, agent, count(CASE WHEN late = 0 THEN 1 END), count(CASE WHEN late = 1 THEN 1 END) FROM (
                SELECT settings, agent, CASE WHEN is_local = 1 AND deadline < $2 THEN 1 ELSE 0 END AS late FROM runs
                WHERE card = '' AND suite || '' = $1 AND ranked = 1 AND withdrawn = 0
                UNION ALL SELECT settings, agent, 1 FROM runs WHERE lapsed = 1 AND suite = $1 AND withdrawn = 0
            ) AS uncounted GROUP BY agent, settings";
        in_time(sqlx::query_as(sql).bind(suite).bind(now).fetch_all(&self.reading)).await
    }

    pub async fn change_settings(&self, run: RunKey, settings: &str) -> Result<()> {
        let query = sqlx::query("UPDATE runs SET settings = $2 WHERE run = $1 AND card = ''");
        in_time(query.bind(run.0).bind(settings).execute(&self.writing)).await.map(drop)
    }

    /// Lowers the conditions of an unfinished run to `now`, where those are worse.
    pub async fn lower_conditions(&self, run: RunKey, now: Conditions) -> Result<()> {
        let sql = "UPDATE runs SET verified = verified * $2, solver = 1 - (1 - solver) * $3 WHERE run = $1 AND card = ''";
        let query =
            sqlx::query(sql).bind(run.0).bind(i64::from(now.verified)).bind(i64::from(now.solver_off));
        in_time(query.execute(&self.writing)).await.map(drop)
    }

    /// Keeps an unfinished run out of its row, which only shows that there was one.
    pub async fn lapse(&self, run: RunKey) -> Result<()> {
        let sql = "UPDATE runs SET ranked = 0, lapsed = 1, deadline = NULL WHERE run = $1 AND card = '' AND ranked = 1";
        in_time(sqlx::query(sql).bind(run.0).execute(&self.writing)).await.map(drop)
    }

    /// Records for every unfinished run that a solver is on.
    pub async fn note_solver(&self) -> Result<()> {
        let sql = "UPDATE runs SET verified = 0, solver = 1 WHERE card = '' AND solver = 0";
        in_time(sqlx::query(sql).execute(&self.writing)).await.map(drop)
    }

    /// Stores the results and counts them on the leaderboard, unless another process has stored them.
    pub async fn finish_run(&self, run: &Run, card: &str, results: &Contribution) -> Result<()> {
        let sql = "UPDATE runs SET card = $1 WHERE run = $2 AND card = '' RETURNING ranked * (1 - withdrawn)";
        in_time(async {
            let mut transaction = self.writing.begin().await?;
            let finish = sqlx::query_scalar::<_, i64>(sql).bind(card).bind(run.key.0);
            if finish.fetch_optional(&mut *transaction).await? == Some(1) {
                results.count(&mut transaction, run, 1).await?;
            }
            transaction.commit().await
        })
        .await
    }

    /// `results` are those of `run.card`. It does nothing if the run has finished since that was read.
    pub async fn withdraw_run(&self, run: &Run, results: &Contribution) -> Result<()> {
        let sql = "UPDATE runs SET withdrawn = 1 WHERE run = $1 AND card = $2 AND withdrawn = 0";
        in_time(async {
            let mut transaction = self.writing.begin().await?;
            let withdraw = sqlx::query(sql).bind(run.key.0).bind(run.card.as_deref().unwrap_or_default());
            if withdraw.execute(&mut *transaction).await?.rows_affected() == 1
                && run.ranked
                && run.card.is_some()
            {
                results.count(&mut transaction, run, -1).await?;
            }
            transaction.commit().await
        })
        .await
    }
}

fn read_run(row: AnyRow) -> sqlx::Result<Run> {
    let flag = |column: &str| row.try_get::<i64, _>(column).map(|flag| flag != 0);
    Ok(Run {
        key: ReplayId(row.try_get("run")?),
        secret: row.try_get("secret")?,
        agent: row.try_get("agent")?,
        suite: row.try_get("suite")?,
        settings: row.try_get("settings")?,
        ranked: flag("ranked")?,
        conditions: Conditions { verified: flag("verified")?, solver_off: !flag("solver")? },
        withdrawn: flag("withdrawn")?,
        is_local: flag("is_local")?,
        created: row.try_get("created")?,
        deadline: Some(row.try_get("deadline")?).filter(|&deadline| deadline >= 0),
        plan: row.try_get("plan")?,
        card: Some(row.try_get::<String, _>("card")?).filter(|card| !card.is_empty()),
    })
}
