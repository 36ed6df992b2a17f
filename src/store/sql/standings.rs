//! The leaderboard, in SQL. Each row holds running sums, so neither reading it nor counting a run grows with
//! the number of runs.

use std::collections::BTreeMap;

use sqlx::any::{AnyArguments, AnyRow};
use sqlx::query::Query;
use sqlx::{Any, AnyConnection, Row};

use super::{RunTables, in_time};
use crate::store::Result;
use crate::store::records::Run;

/// The sums that one row of the leaderboard follows from.
pub struct Standing {
    pub agent: String,
    pub settings: String,
    /// Rows are ranked among those that share it.
    pub bracket: String,
    pub runs: i64,
    pub verified_runs: i64,
    pub runs_with_solver: i64,
    /// What the rows are ordered by.
    pub score: f64,
    /// The sum of all task scores, and their number.
    pub points: f64,
    pub tasks: i64,
    /// Distinct boards, and the sums over them of each board's mean score and its square.
    pub boards: i64,
    pub sum: f64,
    pub squares: f64,
    /// Wins and losses per rung, as `bench` writes them.
    pub rungs: String,
}

/// What a finished run adds to its row.
pub struct Contribution {
    pub bracket: String,
    /// Each task's board and score.
    pub scores: Vec<(u64, f64)>,
    /// Brings `rungs` and `score` up to date, once the run has been added (1) or taken away (-1).
    pub rescore: Rescore,
}

type Rescore = Box<dyn Fn(&mut Standing, i64) + Send + Sync>;

macro_rules! columns {
    () => {
        "agent, settings, bracket, runs, verified, solver, score, points, tasks, boards, total, squares, rungs"
    };
}

impl RunTables {
    /// The best `limit` rows of each bracket.
    pub async fn standings(&self, suite: &str, limit: usize) -> Result<Vec<Standing>> {
        // One range of the index for each bracket, so that the time does not grow with the agents.
        let sql = concat!(
            "SELECT ",
            columns!(),
            " FROM standings WHERE suite = $1 AND runs > 0
            AND bracket = (SELECT min(bracket) FROM standings WHERE suite = $1 AND runs > 0 AND bracket > $2)
            ORDER BY score DESC, agent LIMIT $3"
        );
        let mut standings: Vec<Standing> = Vec::new();
        loop {
            let after = standings.last().map_or("", |last| &last.bracket);
            let query = sqlx::query(sql).bind(suite).bind(after).bind(limit as i64);
            match in_time(query.try_map(read_standing).fetch_all(&self.reading)).await? {
                group if group.is_empty() => return Ok(standings),
                group => standings.extend(group),
            }
        }
    }
}

impl Contribution {
    /// Adds the run to its row if `sign` is 1, and takes it away if it is -1.
    pub(super) async fn count(&self, db: &mut AnyConnection, run: &Run, sign: i64) -> sqlx::Result<()> {
        // The update changes nothing, but locks the row until the transaction ends.
        let lock = concat!(
            "INSERT INTO standings (suite, settings, agent, bracket, runs, verified, score, boards, total, squares)
            VALUES ($1, $2, $3, $4, 0, 0, 0, 0, 0, 0)
            ON CONFLICT (suite, settings, agent) DO UPDATE SET runs = standings.runs RETURNING ",
            columns!()
        );
        let mut row = read_standing(for_row_of(run, lock).bind(&self.bracket).fetch_one(&mut *db).await?)?;
        // They may have changed since `run` was read.
        let conditions = sqlx::query_as("SELECT verified, solver FROM runs WHERE run = $1").bind(run.key.0);
        let (verified, solver): (i64, i64) = conditions.fetch_one(&mut *db).await?;
        row.runs += sign;
        row.verified_runs += sign * verified;
        row.runs_with_solver += sign * solver;
        let mut by_board = BTreeMap::<u64, (f64, i64)>::new();
        for &(board, score) in &self.scores {
            let (points, tasks) = by_board.entry(board).or_default();
            (*points, *tasks) = (*points + sign as f64 * score, *tasks + sign);
        }
        for (board, (points, tasks)) in by_board {
            let sql = "INSERT INTO board_sums VALUES ($1, $2, $3, $4, $5, $6)
                ON CONFLICT (suite, settings, agent, board) DO UPDATE
                SET points = board_sums.points + excluded.points, tasks = board_sums.tasks + excluded.tasks
                RETURNING points, tasks";
            let query = for_row_of(run, sql).bind(board.cast_signed()).bind(points).bind(tasks);
            let now: (f64, i64) = sqlx::FromRow::from_row(&query.fetch_one(&mut *db).await?)?;
            row.add_board((now.0 - points, now.1 - tasks), -1);
            row.add_board(now, 1);
        }
        (self.rescore)(&mut row, sign);
        let sql = "UPDATE standings SET runs = $4, verified = $5, score = $6, points = $7, tasks = $8,
            boards = $9, total = $10, squares = $11, rungs = $12, solver = $13
            WHERE suite = $1 AND settings = $2 AND agent = $3";
        let query = for_row_of(run, sql).bind(row.runs).bind(row.verified_runs).bind(row.score);
        let query = query.bind(row.points).bind(row.tasks).bind(row.boards).bind(row.sum).bind(row.squares);
        query.bind(row.rungs).bind(row.runs_with_solver).execute(db).await.map(drop)
    }
}

impl Standing {
    fn add_board(&mut self, (points, tasks): (f64, i64), sign: i64) {
        if tasks > 0 {
            let (mean, weight) = (points / tasks as f64, sign as f64);
            (self.points, self.tasks) = (self.points + weight * points, self.tasks + sign * tasks);
            self.boards += sign;
            self.sum += weight * mean;
            self.squares += weight * mean * mean;
        }
    }
}

/// A query whose first three parameters name the row that `run` counts in.
fn for_row_of(run: &Run, sql: &'static str) -> Query<'static, Any, AnyArguments> {
    sqlx::query(sql).bind(&run.suite).bind(&run.settings).bind(&run.agent)
}

fn read_standing(row: AnyRow) -> sqlx::Result<Standing> {
    Ok(Standing {
        agent: row.try_get("agent")?,
        settings: row.try_get("settings")?,
        bracket: row.try_get("bracket")?,
        runs: row.try_get("runs")?,
        verified_runs: row.try_get("verified")?,
        runs_with_solver: row.try_get("solver")?,
        score: row.try_get("score")?,
        points: row.try_get("points")?,
        tasks: row.try_get("tasks")?,
        boards: row.try_get("boards")?,
        sum: row.try_get("total")?,
        squares: row.try_get("squares")?,
        rungs: row.try_get("rungs")?,
    })
}
