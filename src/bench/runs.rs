//! A run: a session per task, and a record that ties them together.

use std::sync::Arc;

use futures_util::future::try_join_all;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::baselines::BaselineScore;
use super::scorecard::{Scorecard, Settings};
use super::summary::{Par50, Summary, TaskResult};
use super::wire::*;
use crate::sessions::*;
use crate::store::{ReplayId, Run, RunFilter, RunKey, SessionId, Store};
use parlor_games::{Outcome, Suite, lenient};

/// The stored part of a run that never changes.
#[derive(Serialize, Deserialize)]
struct Plan {
    seed: Value,
    is_seed_secret: bool,
    tasks: Vec<Planned>,
}

#[derive(Serialize, Deserialize)]
struct Planned {
    session: SessionId,
    replay: ReplayId,
    board: u64,
    trap: bool,
}

fn read<'a, T: Deserialize<'a>>(json: &'a str) -> Result<T> {
    serde_json::from_str(json).map_err(Error::internal)
}

fn write(value: &impl Serialize) -> Result<String> {
    serde_json::to_string(value).map_err(Error::internal)
}

pub struct Runs {
    pub config: Arc<Config>,
    pub store: Arc<dyn Store>,
    pub table: Arc<SessionTable>,
    pub sessions: Arc<Sessions>,
    pub replays: Arc<Replays>,
    pub dealer: Arc<Dealer>,
    pub players: Arc<Players>,
}

impl Runs {
    pub async fn start(&self, request: RunRequest, caller: &Caller) -> Result<RunStarted> {
        let suite = Suite::find(&request.suite)?;
        let count = request.tasks.unwrap_or(suite.size());
        if !(1..=limits::TASKS_PER_RUN).contains(&count) {
            return Err(Error::Invalid(format!("`tasks` must be from 1 to {}", limits::TASKS_PER_RUN)));
        }
        self.table.check_room()?;
        let player = self.players.identify(caller).await?;
        match self.store.runs().open_runs(&player.name).await? {
            (limits::OPEN_RUNS.., _) => return Err(Error::Busy("open runs")),
            (_, limits::OPEN_RUNS_PER_NAME..) => return Err(Error::Busy("open runs under this name")),
            _ => {}
        }
        let (legal_moves, solver_moves) =
            (request.legal_moves.unwrap_or(true), request.solver_moves.unwrap_or(true));
        let (key, seed) = (RunKey::random(), request.seed.unwrap_or_else(rand::random));
        let dealt = self.dealer.deal_suite(suite, seed, count).await?;

        let opened = (1..).zip(dealt).map(async |(number, task)| {
            let (goal, shows_legal_moves, shows_par) = (task.goal, legal_moves, solver_moves);
            let assignment = Assignment { goal, number, of: count, shows_legal_moves, shows_par };
            let SessionAnswer { session, replay, .. } =
                self.sessions.open_task(player.clone(), key, task.game, task.deal, assignment).await?;
            let listed = TaskSession { game: task.game.to_owned(), session: session.to_string() };
            Result::Ok((listed, Planned { session, replay, board: task.fingerprint, trap: task.is_trap }))
        });
        let opened: Vec<_> = opened.collect();
        let (listed, tasks) = try_join_all(opened).await?.into_iter().unzip();
        let plan = Plan { seed: lenient::spell_whole(seed), is_seed_secret: request.seed.is_none(), tasks };
        // The run is stored last, so that one which could not be set up never counts against its agent.
        let run = Run {
            key,
            secret: SessionId::random().to_string(),
            agent: player.name.to_string(),
            suite: suite.id(),
            settings: write(&Settings { protocol: request.protocol, legal_moves, solver_moves })?,
            ranked: suite.ranked && plan.is_seed_secret && count == suite.size(),
            verified: self.players.is_verified(&player.name),
            withdrawn: false,
            created: self.config.clock.now(),
            plan: write(&plan)?,
            card: None,
        };
        self.store.runs().insert_run(&run).await?;
        Ok(RunStarted {
            next_task: self.next_task(&plan, 0).await?,
            run: run.secret,
            suite: run.suite,
            tasks: listed,
        })
    }

    /// Adds what follows a move that ended a task, so that an agent is led from one task to the next.
    pub async fn follow_up(&self, answer: MoveAnswer) -> Result<MoveReport> {
        let ending = match (answer.run, answer.state.task()) {
            (Some(key), Some((assignment, task))) if task.is_over() => {
                Some(Box::new(self.after_task(key, assignment.number, task.outcome(), task.score()).await?))
            }
            _ => None,
        };
        Ok(MoveReport { answer, ending })
    }

    async fn after_task(&self, key: RunKey, number: usize, outcome: Outcome, score: f64) -> Result<Ending> {
        let mut run = self.find_run(RunFilter::Key(key)).await?;
        let next_task = self.next_task(&read(&run.plan)?, number).await?;
        let scorecard = if next_task.is_none() { Some(self.score(&mut run).await?) } else { None };
        Ok(Ending { outcome, score, next_task, scorecard })
    }

    /// Reading it keeps an unfinished run alive.
    pub async fn report(&self, secret: &str) -> Result<RunReport> {
        let secret = secret.parse::<SessionId>().map_err(|_| Error::UnknownRun)?.to_string();
        let mut run = self.find_run(RunFilter::Secret(&secret)).await?;
        let next_task = if run.card.is_none() { self.next_task(&read(&run.plan)?, 0).await? } else { None };
        if run.card.is_none() && next_task.is_none() {
            self.abandon(&run).await?;
        }
        Ok(RunReport { scorecard: self.score(&mut run).await?, run: secret, next_task })
    }

    async fn find_run(&self, filter: RunFilter<'_>) -> Result<Run> {
        self.store.runs().runs(filter).await?.pop().ok_or(Error::UnknownRun)
    }

    /// The first task that can still be played, looking from `from` on and then from the start.
    async fn next_task(&self, plan: &Plan, from: usize) -> Result<Option<NextTask>> {
        for task in plan.tasks.iter().cycle().skip(from).take(plan.tasks.len()) {
            let state = match self
                .sessions
                .state(SessionRef { session: &task.session.to_string(), game: None })
                .await
            {
                Err(Error::UnknownSession) => continue,
                other => other?.state,
            };
            if state.task().is_some_and(|(_, task)| !task.is_over()) {
                let about = state.play().about();
                return Ok(Some(NextTask {
                    game: about.id,
                    session: task.session,
                    rules: about.brief,
                    state,
                }));
            }
        }
        Ok(None)
    }

    /// Scores an unfinished run from its logs, and stores the results if every task has ended.
    async fn score(&self, run: &mut Run) -> Result<Scorecard> {
        if let Some(card) = &run.card {
            return scorecard(run, read(card)?);
        }
        let (plan, mut results): (Plan, _) = (read(&run.plan)?, Vec::new());
        for planned in &plan.tasks {
            let state = self.replays.overview(planned.replay).await?.state;
            let (assignment, task) =
                state.task().ok_or_else(|| Error::internal("a run holds a plain game"))?;
            let mut result = TaskResult::of(task, planned.board, planned.trap, planned.replay.to_string());
            if !assignment.shows_par && !task.is_over() {
                (result.solver_moves, result.progress) = (None, result.progress.and(Some(0.0)));
            }
            results.push(result);
        }
        if results.iter().all(|result| result.outcome != Outcome::Pending) {
            let scores: Vec<_> =
                plan.tasks.iter().zip(&results).map(|(task, result)| (task.board, result.score)).collect();
            let card = write(&results)?;
            self.store.runs().finish_run(run, &card, &scores).await?;
            run.card = Some(card);
        }
        scorecard(run, results)
    }

    async fn abandon(&self, run: &Run) -> Result<()> {
        for task in read::<Plan>(&run.plan)?.tasks {
            self.sessions.expire_task(task.replay).await?;
        }
        Ok(())
    }

    /// Counts the runs that have lain idle, with zeros for what they left undone.
    async fn close_idle_runs(&self) -> Result<()> {
        for mut run in
            self.store.runs().runs(RunFilter::IdleSince(self.config.surely_expired_before())).await?
        {
            self.abandon(&run).await?;
            self.score(&mut run).await?;
        }
        Ok(())
    }

    /// Closes idle runs until it is dropped.
    pub async fn sweep(self: Arc<Self>) {
        loop {
            tokio::time::sleep(self.config.tick()).await;
            // A failure has been logged, and the next round tries again.
            let _ = self.close_idle_runs().await;
        }
    }

    /// Takes a run off the leaderboard. `id` is its public or its secret one.
    pub async fn withdraw(&self, id: &str) -> Result<Run> {
        let run = self.find_run(id.parse().map_or(RunFilter::Secret(id.trim()), RunFilter::Key)).await?;
        self.store.runs().withdraw_run(&run).await?;
        Ok(run)
    }
}

pub(super) fn stored_scorecard(run: &Run) -> Result<Scorecard> {
    scorecard(run, read(run.card.as_deref().unwrap_or("[]"))?)
}

fn scorecard(run: &Run, tasks: Vec<TaskResult>) -> Result<Scorecard> {
    let (suite, plan, finished): (_, Plan, _) =
        (Suite::find(&run.suite)?, read(&run.plan)?, run.card.is_some());
    let traps = || tasks.iter().filter(|task| task.trap);
    Ok(Scorecard {
        id: run.key.to_string(),
        agent: run.agent.clone(),
        suite: run.suite.clone(),
        settings: read(&run.settings)?,
        seed: (finished || !plan.is_seed_secret).then_some(plan.seed),
        created: run.created,
        finished,
        ranked: run.ranked && !run.withdrawn,
        overall: Summary::of(tasks.iter()),
        by_game: Summary::by_game(&tasks),
        traps: traps().next().map(|_| Summary::of(traps())),
        par50: suite.fits_par50.then(|| Par50::of(&tasks)),
        baselines: BaselineScore::of(suite),
        tasks,
    })
}
