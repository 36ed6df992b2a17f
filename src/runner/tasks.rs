//! Playing a run's pending tasks.

use std::cell::{Cell, RefCell};

use anyhow::{Result, ensure};
use futures_util::{StreamExt, stream};
use parlor_games::words::{counted, wire_name};
use serde_json::{Value, json};

use super::chat::{Chat, Ledger};
use super::command::{Attempt, Desk, Ending, OpenPort, Processes};
use super::completion::Completion;
use super::cost::Tally;
use super::function::Gatherer;
use super::host::Host;
use super::journal::Journal;
use super::lines;
use super::lines::{Call, Line, Player, Refusal};
use super::prompt;
use super::rejection::Reason;
use super::retry::{RequestError, RetryPolicy};
use super::wire::Answer;
use super::wire::State;
use crate::bench::{Protocol, Scorecard, SettingsChange, TaskSession};
use parlor_games::{Baseline, Control, Outcome, Prompt, ReplyReader, TaskState};

/// So many failed tasks in a row mean that the rest would fail too.
const FAILURES_IN_A_ROW: u32 = 3;
/// No game reads this, so it costs one refused move.
const UNREADABLE: &str = "unreadable";

pub enum Agent {
    Baseline(Baseline),
    Model(Box<Chat>),
    Command(Processes),
    Function(Gatherer),
}

impl Agent {
    pub async fn new(player: Player, streams: bool, open_port: OpenPort, retry: RetryPolicy) -> Result<Self> {
        Ok(match player {
            Player::Baseline(baseline) => Self::Baseline(baseline),
            Player::Model(model) => Self::Model(Box::new(Chat::new(model, streams, retry)?)),
            Player::Command(command) => Self::Command(Processes::new(command, open_port).await?),
            Player::Function(function) => Self::Function(Gatherer::new(function)?),
        })
    }

    /// Fails if the set-up is wrong, at the cost of one short call.
    pub async fn try_out(&self, retry: RetryPolicy) -> Result<()> {
        match self {
            Self::Baseline(_) | Self::Function(_) => Ok(()),
            Self::Model(chat) => chat.greet().await,
            Self::Command(processes) => processes.try_out(retry).await,
        }
    }
}

pub struct TaskPlayer<'a> {
    host: &'a Host,
    journal: &'a Journal,
    agent: &'a Agent,
    token_budget: Option<u64>,
    pub tally: RefCell<Tally>,
    /// For each task that failed, why the other side refused, if it did.
    failures: RefCell<Vec<Option<Reason>>>,
}

impl<'a> TaskPlayer<'a> {
    pub fn new(host: &'a Host, journal: &'a Journal, agent: &'a Agent, token_budget: Option<u64>) -> Self {
        let tally = journal.earlier.tally.clone();
        Self { host, journal, agent, token_budget, tally: tally.into(), failures: RefCell::default() }
    }

    pub fn is_over_budget(&self) -> bool {
        self.token_budget.is_some_and(|budget| self.tally.borrow().total.tokens >= budget)
    }

    /// Whether tasks failed, and all for what a resumed run would send again.
    pub fn needs_other_settings(&self) -> bool {
        let failures = self.failures.borrow();
        !failures.is_empty() && failures.iter().all(|reason| reason.is_some_and(Reason::is_in_settings))
    }

    fn must_stop(&self) -> bool {
        self.failures.borrow().iter().flatten().any(|reason| reason.stops_the_run())
    }

    /// A task that fails stays pending.
    pub async fn play(&self, card: &Scorecard, sessions: &[TaskSession], concurrency: usize) {
        let tasks = (1..).zip(sessions.iter().zip(&card.tasks));
        let pending: Vec<_> = tasks.filter(|(_, (_, result))| result.outcome == Outcome::Pending).collect();
        let (retry, failures) = (&self.host.retry, &Cell::new(0));
        retry.bar.set_length(retry.bar.length().unwrap_or(0).max(card.tasks.len() as u64));
        retry.bar.set_position((card.tasks.len() - pending.len()) as u64);
        let seat = || if let Agent::Function(gatherer) = self.agent { Some(gatherer.seat()) } else { None };
        let pending: Vec<_> = pending.into_iter().map(|task| (task, seat())).collect();
        let tasks = stream::iter(pending).for_each_concurrent(
            concurrency,
            |((number, (session, result)), seat)| async move {
                let _seat = seat;
                if failures.get() >= FAILURES_IN_A_ROW || self.must_stop() {
                    return;
                }
                let played = match self.agent {
                    Agent::Baseline(baseline) => self.play_baseline(session, *baseline).await,
                    Agent::Command(processes) => self.play_command(session, &result.replay, processes).await,
                    Agent::Model(chat) => {
                        let ask = async |call: &Account| chat.complete(call.prompt, call).await;
                        self.play_model(session, &result.replay, ask, card.settings.protocol).await
                    }
                    Agent::Function(gatherer) => {
                        let ask = async |call: &Account| gatherer.complete(call.task, call.prompt).await;
                        self.play_model(session, &result.replay, ask, card.settings.protocol).await
                    }
                };
                match played {
                    Ok(state) => {
                        failures.set(0);
                        retry.bar.set_length(state.task.of as u64);
                        retry.bar.inc((!state.is_pending()).into());
                        if retry.bar.is_hidden() && !state.is_pending() {
                            let TaskState { of, outcome, actions, .. } = state.task;
                            let board = result
                                .rung
                                .map_or_else(|| session.game.clone(), |rung| format!("rung {rung}"));
                            eprintln!(
                                "Task {number} of {of}, {board}: {}, {}",
                                wire_name(outcome),
                                counted(actions, "action")
                            );
                        }
                    }
                    Err(error) => {
                        failures.update(|count| count + 1);
                        self.failures.borrow_mut().push(reason_of(&error));
                        retry.warn(format_args!("task {number} stays pending: {error:#}"));
                    }
                }
            },
        );
        tasks.await;
    }

    async fn play_baseline(&self, session: &TaskSession, baseline: Baseline) -> Result<State> {
        let mut state = self.host.state(session).await?;
        while state.is_pending() {
            let (game, seen) = (prompt::game(&session.game)?, json!(state));
            let moves = tokio::task::spawn_blocking(move || game.choose(baseline, &seen)).await?;
            self.advance(
                session,
                &mut state,
                if moves.is_empty() { give_up() } else { json!({ "moves": moves }) },
            )
            .await?;
        }
        Ok(state)
    }

    async fn play_command(
        &self,
        session: &TaskSession,
        replay: &str,
        processes: &Processes,
    ) -> Result<State> {
        let mut desk = Desk::open(self.host, session, replay).await?;
        if self.is_over_budget() {
            return Ok(desk.state);
        }
        let (task, actions) = (desk.state.task.number, desk.state.task.actions);
        let Attempt { prompt, mut output, ending } = processes.play(&mut desk).await?;
        output.failure = ending.as_ref().err().map(|cause| format!("{cause:#}"));
        Account { player: self, task, actions, prompt: &prompt }.record(output, None)?;
        if ending.as_ref().is_err_and(|cause| reason_of(cause) == Some(Reason::OtherTool)) {
            let change = SettingsChange { had_other_tools: true, ..SettingsChange::default() };
            self.host.change_settings(&self.journal.earlier.start.run, change).await?;
            return ending.map(|_| desk.state);
        }
        // The process may have been stopped in the middle of a move.
        desk.refresh().await?;
        let body = match ending {
            _ if !desk.state.is_pending() => return Ok(desk.state),
            Ok(Ending::Exited) => give_up(),
            Ok(Ending::TimedOut) => json!({ "move": "give_up", "time_limit": true }),
            Err(cause) => return Err(cause),
        };
        self.advance(session, &mut desk.state, body).await?;
        Ok(desk.state)
    }

    async fn play_model(
        &self,
        session: &TaskSession,
        replay: &str,
        ask: impl AsyncFn(&Account) -> Result<Completion>,
        protocol: Protocol,
    ) -> Result<State> {
        let (game, mut state) = (prompt::game(&session.game)?, self.host.state(session).await?);
        let reader = ReplyReader::of(game.notation());
        let mut moves_made = if state.turn > 0 { self.host.moves_made(replay).await? } else { Vec::new() };
        let (task, refusals) = (state.task.number, &self.journal.earlier.refusals);
        let refusal = refusals.iter().find(|told| (told.task, told.actions) == (task, state.task.actions));
        let mut refusal = refusal.map(|told| told.error.clone());

        while state.is_pending() {
            if protocol == Protocol::Plan && state.task.actions > 0 {
                self.advance(session, &mut state, give_up()).await?;
                continue;
            }
            let prompt = prompt::write(game.about(), protocol, &state, &moves_made, refusal.as_deref())?;
            let Some(completion) = self.complete(&ask, &reader, &state, prompt).await? else { break };
            if completion.is_cut_off() {
                self.host
                    .retry
                    .warn(format_args!("task {task} scores 0: the reply was cut off at --max-tokens"));
                self.advance(session, &mut state, json!({ "move": "give_up", "token_limit": true })).await?;
                continue;
            }
            let (moves, turn) = (reader.read(completion.answer()), state.turn);
            if moves.is_empty() && completion.is_all_reasoning() {
                self.host.retry.warn(format_args!(
                    "task {task} got only reasoning, and no line of moves ends it; check how the endpoint splits off reasoning"
                ));
            }
            refusal = if moves.is_empty() {
                self.advance(session, &mut state, json!({ "move": UNREADABLE })).await?;
                Some(Prompt::NO_MOVE.to_owned())
            } else {
                self.advance(session, &mut state, json!({ "moves": moves })).await?
            };
            moves_made.extend(moves.into_iter().take(state.turn.saturating_sub(turn)));
            if let Some(error) = refusal.clone() {
                self.journal.add(&Line::Refusal(Refusal { task, actions: state.task.actions, error }))?;
            }
        }
        Ok(state)
    }

    /// The reply that the journal has for this position, or else a new one if the budget allows.
    async fn complete(
        &self,
        ask: impl AsyncFn(&Account) -> Result<Completion>,
        reader: &ReplyReader,
        state: &State,
        prompt: String,
    ) -> Result<Option<Completion>> {
        let (task, actions) = (state.task.number, state.task.actions);
        let paid = self.journal.earlier.call_at(task, actions)?;
        if paid.is_some() || self.is_over_budget() {
            return Ok(paid.map(|call| call.completion));
        }
        let account = Account { player: self, task, actions, prompt: &prompt };
        let completion = ask(&account).await?;
        account.record(
            completion.clone(),
            Some(!completion.is_cut_off() && reader.read(completion.answer()).is_empty()),
        )?;
        Ok(Some(completion))
    }

    /// Makes moves, and returns why one was refused.
    async fn advance(&self, session: &TaskSession, state: &mut State, body: Value) -> Result<Option<String>> {
        let answer: Answer = self.host.play(session, state, body).await?;
        ensure!(answer.state.task != state.task, "the server did not count a move");
        *state = answer.state;
        Ok(answer.error)
    }
}

/// The calls for one prompt.
struct Account<'a> {
    player: &'a TaskPlayer<'a>,
    task: usize,
    actions: u32,
    prompt: &'a str,
}

impl Account<'_> {
    fn record(&self, completion: Completion, unreadable: Option<bool>) -> Result<()> {
        let &Self { player, task, actions, prompt } = self;
        let (date, prompt) = (lines::now(), prompt.to_owned());
        let call = Call { task, actions, date, prompt, completion, unreadable };
        player.tally.borrow_mut().add(&call);
        player.host.retry.bar.set_message(format!("{} tokens", player.tally.borrow().total.tokens));
        player.journal.add(&Line::Call(call))
    }
}

impl Ledger for Account<'_> {
    fn check_budget(&self) -> Result<()> {
        ensure!(!self.player.is_over_budget(), "the token budget is spent");
        Ok(())
    }

    fn record_failure(&self, failed: Completion) -> Result<()> {
        self.record(failed, Some(false))
    }
}

fn reason_of(error: &anyhow::Error) -> Option<Reason> {
    if let Some(RequestError::Refused(_, reason)) = error.downcast_ref() { Some(*reason) } else { None }
}

fn give_up() -> Value {
    json!({ "move": Control::GiveUp.word() })
}
