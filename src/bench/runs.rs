//! A run: a session per task, and a record that ties them together.

use std::sync::Arc;

use parlor_games::{Outcome, Staircase, Suite, Terms, WAVE, lenient};
use quick_cache::sync::Cache;

use super::boards::{Boards, Source, TaskBoard};
use super::leaderboard::contribution;
use super::plan::{Plan, PlannedRun, read, write};
use super::run_task::{Planned, RunTask, staircase};
use super::scorecard::Scorecard;
use super::settings::{Protocol, Settings};
use super::waves::WavesUnderWay;
use super::wire::{
    Ending, MoveReport, NextTask, RunReport, RunRequest, RunStarted, Sequel, SettingsChange, TaskSession,
};
use crate::config::Config;
use crate::error::{Error, Result};
use crate::limits;
use crate::players::{Caller, Players};
use crate::sessions::{Assigned, Assignment, MoveAnswer, SessionRef, SessionTable, Sessions};
use crate::store::{Run, RunFilter, RunKey, SessionId, Store, Write};

pub struct Runs {
    pub config: Arc<Config>,
    pub store: Store,
    pub table: Arc<SessionTable>,
    pub sessions: Arc<Sessions>,
    pub players: Arc<Players>,
    pub boards: Boards,
    pub waves: WavesUnderWay,
    /// What has been read of unfinished runs, so that a task costs the same however many came before.
    pub known: Cache<RunKey, PlannedRun>,
}

impl Runs {
    pub async fn start(self: &Arc<Self>, request: RunRequest, caller: &Caller) -> Result<RunStarted> {
        let suite = Suite::find_current(&request.suite)?;
        let (length, mut settings) = (request.length(suite)?, request.settings(suite)?);
        let repeats = request.repeats(suite, length)?;
        self.table.check_room(if suite.is_adaptive() { WAVE } else { length * repeats })?;
        let player = self.players.identify_for_run(caller).await?;
        settings.tools_enforced &= caller.is_local || self.players.keys.reserves(&player.name);
        match self.store.runs.open_runs(&player.name).await? {
            _ if caller.is_local => {}
            (_, limits::OPEN_RUNS_PER_NAME..) => return Err(Error::TooManyOpenRuns),
            (limits::OPEN_RUNS.., _) => return Err(Error::Busy("open runs")),
            _ => {}
        }
        let (seed, is_seed_secret) = (request.seed.unwrap_or_else(rand::random), request.seed.is_none());
        let (ranked, source) =
            (suite.ranks(is_seed_secret, length, repeats), Source { suite, seed, agent: &player.name });
        let boards = match suite.scale() {
            Some(scale) => self.boards.of_wave(&source, &Staircase::new(scale).next_wave(), ranked).await?,
            None => self.boards.of_suite(suite, seed, length).await?,
        };
        let mut run = Run {
            key: RunKey::random(),
            secret: SessionId::random().to_string(),
            agent: player.name.to_string(),
            suite: suite.id().to_owned(),
            settings: write(&settings)?,
            ranked,
            conditions: self.players.conditions_of(&player.name),
            withdrawn: false,
            is_local: caller.is_local,
            created: self.config.clock.now(),
            deadline: ranked.then(|| self.config.clock.after(self.config.run_deadline)),
            plan: String::new(),
            card: None,
        };
        let (tasks, sessions) = self.new_tasks(&run, 0..length * repeats, vec![boards; repeats].concat())?;
        let (seed, length) = (lenient::spell_whole(seed), suite.is_adaptive().then_some(length));
        run.plan = write(&Plan {
            parlor: Some(env!("CARGO_PKG_VERSION").to_owned()),
            seed,
            is_seed_secret,
            tasks,
            length,
            repeats,
        })?;
        self.store.runs.insert_run(&run, &sessions).await?;

        let mut run = PlannedRun::of(run)?;
        let next_task = self.sequel(&mut run, None).await?.next_task;
        Ok(RunStarted {
            summary: &suite.summary,
            tasks: TaskSession::of(&run.plan),
            run: run.run.secret,
            suite: run.run.suite,
            deadline: run.run.deadline,
            next_task,
        })
    }

    /// Makes sessions for `boards`, which are the first of the run's `remaining` tasks.
    pub(super) fn new_tasks(
        &self,
        run: &Run,
        remaining: std::ops::Range<usize>,
        boards: Vec<TaskBoard>,
    ) -> Result<(Vec<Arc<Planned>>, Vec<Write>)> {
        let settings: Settings = read(&run.settings)?;
        let new_task = |(index, TaskBoard { dealt, baselines })| {
            let assignment = Assignment {
                goal: dealt.task.goal,
                terms: Terms { shows_par: settings.solver_moves, ..dealt.task.terms },
                number: index + 1,
                of: remaining.end,
                shows_legal_moves: settings.legal_moves,
                takes_one_plan: settings.protocol == Protocol::Plan,
                deadline: run.deadline.filter(|_| !run.is_local),
            };
            let (head, write) = self.sessions.new_task(run, &dealt, assignment);
            let planned = Planned {
                session: head.session,
                replay: head.replay,
                board: dealt.fingerprint,
                trap: dealt.is_trap,
                game: dealt.game.to_owned(),
                rung: dealt.task.deal.rung,
                effort: dealt.effort,
                baselines,
            };
            (Arc::new(planned), write)
        };
        Ok(remaining.clone().zip(boards).map(new_task).unzip())
    }

    pub async fn follow_up(self: &Arc<Self>, answer: MoveAnswer) -> MoveReport {
        let (Some(key), Some(Assigned { assignment, task, .. })) =
            (answer.run, answer.state.assigned().filter(|assigned| assigned.task.is_over()))
        else {
            return MoveReport { answer, ending: None };
        };
        // The move has been made, so a failure from here on must not look like its own.
        let (sequel, scorecard) =
            self.after_task(key, assignment.number).await.unwrap_or_else(|_| (Sequel::ask_again(), None));
        let ending = Ending { outcome: task.outcome(), score: task.score(), sequel, scorecard };
        MoveReport { answer, ending: Some(Box::new(ending)) }
    }

    async fn after_task(self: &Arc<Self>, key: RunKey, number: usize) -> Result<(Sequel, Option<Scorecard>)> {
        let mut run = self.find_run(RunFilter::Key(key)).await?;
        self.note_conditions(&run.run).await?;
        let sequel = self.sequel(&mut run, Some(number)).await?;
        if sequel.next_task.is_none() && sequel.next_step.is_none() {
            return Ok((sequel, Some(self.score(&mut run).await?)));
        }
        self.deal_ahead(&run).await?;
        Ok((sequel, None))
    }

    /// A run is worth what the laxest process that took part in it can vouch for.
    async fn note_conditions(&self, run: &Run) -> Result<()> {
        let (before, now) = (run.conditions, self.players.conditions_of(&run.agent));
        if (before.verified && !now.verified) || (before.solver_off && !now.solver_off) {
            self.store.runs.lower_conditions(run.key, now).await?;
        }
        Ok(())
    }

    pub async fn report(self: &Arc<Self>, secret: &str) -> Result<RunReport> {
        let mut run = self.by_secret(secret).await?;
        let sequel = self.sequel(&mut run, None).await?;
        let scorecard = self.score(&mut run).await?;
        Ok(RunReport { scorecard, sessions: TaskSession::of(&run.plan), sequel, run: run.run.secret })
    }

    /// An unfinished run will count in the row of its new settings.
    pub async fn change_settings(&self, secret: &str, change: SettingsChange) -> Result<Settings> {
        let run = self.by_secret(secret).await?.run;
        let mut settings: Settings = read(&run.settings)?;
        if run.card.is_some() {
            return Err(Error::Invalid("this run has finished, so its settings stand".to_owned()));
        }
        settings.max_tokens = change.max_tokens.or(settings.max_tokens);
        settings.tools_enforced &= !change.had_other_tools;
        settings.prompt_version.take_if(|_| change.mixes_prompts);
        self.store.runs.change_settings(run.key, &write(&settings)?).await?;
        Ok(settings)
    }

    async fn by_secret(&self, secret: &str) -> Result<PlannedRun> {
        let secret = secret.parse::<SessionId>().map_err(|_| Error::UnknownRun)?.to_string();
        self.find_run(RunFilter::Secret(&secret)).await
    }

    pub(super) async fn find_run(&self, filter: RunFilter<'_>) -> Result<PlannedRun> {
        self.with_waves(self.store.runs.runs(filter).await?.pop().ok_or(Error::UnknownRun)?).await
    }

    pub(super) async fn with_waves(&self, run: Run) -> Result<PlannedRun> {
        let mut run = match self.known.get(&run.key) {
            Some(known) => known.with_record(run),
            None => PlannedRun::of(run)?,
        };
        run.catch_up(&self.store).await?;
        Ok(run)
    }

    /// The first task that can still be played, looking on from the one that has just `ended` and then from
    /// the start. It deals a wave that is due.
    async fn sequel(self: &Arc<Self>, run: &mut PlannedRun, ended: Option<usize>) -> Result<Sequel> {
        while run.run.card.is_none() {
            let mut has_expired = run.run.deadline.is_some_and(|deadline| deadline < self.config.clock.now());
            if run.run.is_local && std::mem::take(&mut has_expired) {
                self.lapse(&mut run.run).await?;
            }
            self.note_ended_tasks(run).await?;
            has_expired |= run.ended.iter().any(|task| task.outcome == Outcome::Expired);
            let (tasks, first) = (&run.plan.tasks, run.ended.len());
            let next = ended.unwrap_or(0).clamp(first, tasks.len());
            for index in (next..tasks.len()).chain(first..next) {
                let session = tasks[index].session;
                let state =
                    match self.sessions.state(SessionRef { session: &session.to_string(), game: None }).await
                    {
                        Err(Error::Damaged) => continue,
                        Err(Error::UnknownSession) => {
                            has_expired |= matches!(
                                self.result(&tasks[index]).await?.outcome,
                                Outcome::Pending | Outcome::Expired
                            );
                            continue;
                        }
                        other => other?.state,
                    };
                if state.assigned().is_some_and(|assigned| !assigned.task.is_over()) {
                    let earlier = if ended.is_some() { &tasks[..index] } else { &[] };
                    return Ok(Sequel {
                        next_task: Some(NextTask::of(session, state, earlier)),
                        next_step: None,
                    });
                }
            }
            if has_expired {
                self.abandon(run).await?;
            }
            if !run.lacks_waves() {
                break;
            }
            if !self.wait_for_wave(run).await? {
                return Ok(Sequel::ask_again());
            }
        }
        Ok(Sequel::default())
    }

    async fn note_ended_tasks(&self, run: &mut PlannedRun) -> Result<()> {
        for planned in &run.plan.tasks[run.ended.len()..] {
            match self.result(planned).await? {
                // A damaged log counts as expired, but must not end the run.
                result if result.outcome == Outcome::Pending || result.is_unplayed() => break,
                result => run.ended.push(Arc::new(result)),
            }
        }
        self.known.insert(run.run.key, run.clone());
        Ok(())
    }

    /// Of the tasks that have been dealt.
    pub(super) async fn results(&self, run: &PlannedRun) -> Result<Vec<RunTask>> {
        Ok(run.ended.iter().map(|task| RunTask::clone(task)).chain(self.later_results(run).await?).collect())
    }

    /// Of the tasks that have been dealt and are not known to have ended, from their logs.
    pub(super) async fn later_results(&self, run: &PlannedRun) -> Result<Vec<RunTask>> {
        let mut results = Vec::new();
        for planned in &run.plan.tasks[run.ended.len()..] {
            results.push(self.result(planned).await?);
        }
        Ok(results)
    }

    async fn result(&self, planned: &Planned) -> Result<RunTask> {
        let session = match self.table.observe(planned.replay).await {
            // It counts as a loss, so that the rest of the run can still be played and scored.
            Err(Error::Damaged) => return Ok(RunTask::unplayed(&planned.game, planned.rung)),
            other => other?,
        };
        let assigned =
            session.position.assigned().ok_or_else(|| Error::internal("a run holds a plain game"))?;
        Ok(RunTask::in_run(assigned, planned))
    }

    /// Scores an unfinished run from its logs, and stores the results if every task has ended.
    async fn score(&self, run: &mut PlannedRun) -> Result<Scorecard> {
        if let Some(card) = &run.run.card {
            return Scorecard::of(run, read(card)?);
        }
        let mut results = self.results(run).await?;
        if !run.lacks_waves() && results.iter().all(|result| result.outcome != Outcome::Pending) {
            if let Some(scale) = run.suite.scale() {
                let rest = staircase(scale, &results)
                    .continued(run.length(), |_| false)
                    .results
                    .split_off(results.len());
                results.extend(
                    rest.into_iter()
                        .map(|(rung, _)| RunTask::unplayed(&results[0].game, Some(rung)))
                        .collect::<Vec<_>>(),
                );
            }
            let card = write(&results)?;
            self.store.runs.finish_run(&run.run, &card, &contribution(run, &results)?).await?;
            run.run.card = Some(card);
            self.known.remove(&run.run.key);
        }
        Scorecard::of(run, results)
    }

    async fn lapse(&self, run: &mut Run) -> Result<()> {
        if run.card.is_none() {
            self.store.runs.lapse(run.key).await?;
            (run.ranked, run.deadline) = (false, None);
        }
        Ok(())
    }

    /// Ends every task. An empty wave takes the next one's place, so that no other process deals it.
    async fn abandon(&self, run: &mut PlannedRun) -> Result<()> {
        // Its agent may have stopped only because the suite was retired under it.
        if run.suite.is_retired() {
            self.lapse(&mut run.run).await?;
        }
        loop {
            for task in &run.plan.tasks {
                match self.sessions.expire_task(task.replay).await {
                    Ok(()) | Err(Error::Damaged) => {}
                    failure => return failure,
                }
            }
            if !run.lacks_waves() {
                return Ok(());
            }
            self.store.runs.insert_wave(run.run.key, run.next_wave(), "[]", &[]).await?;
            run.catch_up(&self.store).await?;
        }
    }

    pub(super) async fn close(&self, run: &mut PlannedRun) -> Result<()> {
        self.abandon(run).await?;
        self.score(run).await.map(drop)
    }

    /// Takes a run off the leaderboard, and ends it if it is unfinished. `id` is its public or its secret one.
    pub async fn withdraw(&self, id: &str) -> Result<Run> {
        // A second round sees that it worked, or else the results with which the run has just finished.
        loop {
            let mut run =
                self.find_run(id.parse().map_or(RunFilter::Secret(id.trim()), RunFilter::Key)).await?;
            if run.run.withdrawn {
                self.close(&mut run).await?;
                return Ok(run.run);
            }
            let results: Vec<RunTask> = read(run.run.card.as_deref().unwrap_or("[]"))?;
            self.store.runs.withdraw_run(&run.run, &contribution(&run, &results)?).await?;
        }
    }
}
