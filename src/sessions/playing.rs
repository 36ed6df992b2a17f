//! What a player does with a session. An ARC play takes its moves from `arc` instead.

use std::sync::Arc;

use parlor_games::{Dealt, PlayOptions, Setup};

use super::assignment::{Assigned, Assignment};
use super::log::{Note, Opening};
use super::moves::{MovePlanner, MoveRequest};
use super::position::{Draft, Position};
use super::resend::Earlier;
use super::table::{Locked, Session, SessionRef, SessionTable};
use super::wire::{MoveAnswer, SessionAnswer};
use crate::clock::Millis;
use crate::error::{Error, Result};
use crate::players::{Caller, Player, Players};
use crate::search::{Dealer, Hint, Solver, SolverPolicy};
use crate::store::{Head, Keep, ReplayId, Run, RunKey, SessionId, Write, Written};

pub struct Sessions {
    table: Arc<SessionTable>,
    players: Arc<Players>,
    dealer: Arc<Dealer>,
    solver: Arc<Solver>,
}

impl Sessions {
    pub fn new(
        table: Arc<SessionTable>,
        players: Arc<Players>,
        dealer: Arc<Dealer>,
        solver: Arc<Solver>,
    ) -> Self {
        Self { table, players, dealer, solver }
    }

    pub async fn new_game(&self, game: &str, setup: Setup, caller: &Caller) -> Result<SessionAnswer> {
        let about = self.table.catalog.find(game)?.about();
        self.table.check_room(1)?;
        let (options, client) = (PlayOptions::of(&setup), caller.name.as_deref().unwrap_or_default());
        let deal = match caller.is_denied_solver {
            true => {
                self.dealer.deal_with(about.id, setup, client, SolverPolicy::Withheld.deal_context()).await?
            }
            false => self.dealer.deal(about.id, setup, client).await?,
        };
        let player = self.players.identify(caller).await?;
        let answer = self
            .open(player, &Opening { game: about.id.into(), deal, options, task: None, arc: None })
            .await?;
        metrics::counter!("parlor_games_total", "game" => about.id).increment(1);
        let watch = self.table.config.base_url.as_ref().map(|base| format!("{base}/watch/{}", answer.replay));
        Ok(SessionAnswer { watch, rules: Some(about.brief.to_owned()), ..answer })
    }

    /// The first look at a task starts its clock, and tells its rules.
    pub async fn state(&self, session: SessionRef<'_>) -> Result<SessionAnswer> {
        let mut session = self.table.lock_fresh(session).await?;
        let unseen = session.position.assigned().filter(|task| task.shown.is_none() && !task.task.is_over());
        let rules = unseen.map(Assigned::rules);
        if rules.is_some() {
            let draft = Draft::after(&session.position).with(Note::Shown(self.table.config.clock.now()));
            // A full disk should not keep a player from looking at the board.
            let _ = self.table.commit(&mut session, draft).await;
        }
        Ok(SessionAnswer { rules, ..SessionAnswer::of(&session.head, &session.position) })
    }

    pub async fn make_move(&self, session: SessionRef<'_>, request: &MoveRequest) -> Result<MoveAnswer> {
        let inputs = request.inputs()?;
        let mut session = outside_arc(self.table.lock(session).await?)?;
        if Earlier::of(request, &session.position).is_some() {
            self.table.catch_up(&mut session).await?;
        }
        let agent = session.head.agent.clone();
        let planner = MovePlanner { dealer: &self.dealer, solver: &self.solver, agent: &agent };
        // Each further round means that another process moved, and a session's moves are limited.
        let answer = loop {
            if let Some(earlier) = Earlier::of(request, &session.position) {
                break earlier.answer(&self.table.catalog, &planner, &session, request).await?;
            }
            let (draft, outcome) = planner.plan(&session.position, inputs, request).await?;
            let draft = self.timed(&session, draft, session.head.created);
            if self.table.commit(&mut session, draft).await? == Written::Stored {
                break MoveAnswer::of(&session.head, outcome, &session.position);
            }
        };
        let is_brief = request.brief.unwrap_or(request.is_brief_in_tasks && answer.run.is_some());
        Ok(if is_brief { answer.shortened() } else { answer })
    }

    /// Both sessions count as assisted, since either can scout for the other.
    pub async fn fork(&self, session: SessionRef<'_>) -> Result<SessionAnswer> {
        let mut session = self.lock_for_help(session).await?;
        self.table.check_room(1)?;
        self.mark_assisted(&mut session, Note::Forked).await?;
        let copy = Draft { lines: session.log.clone(), ..Draft::after(&session.position) }.with(Note::Copied);
        let player = Player { name: session.head.agent.clone(), keep: session.head.keep };
        drop(session);
        self.start(player, copy).await
    }

    pub async fn hint(&self, session: SessionRef<'_>) -> Result<Hint> {
        let position = async { Ok(self.lock_for_help(session).await?.position.play().boxed_clone()) };
        let hint = self.solver.hint(position).await?;
        // Only help that is given counts, and the session is not held while a search waits its turn.
        if hint.gives_help() {
            self.mark_assisted(&mut *self.table.lock_fresh(session).await?, Note::Hinted).await?;
        }
        Ok(hint)
    }

    /// A task's session, for its run to store. It is loaded when it is first used.
    pub fn new_task(&self, run: &Run, dealt: &Dealt, assignment: Assignment) -> (Head, Write) {
        let (game, deal) = (dealt.game.into(), dealt.task.deal.clone());
        let opening =
            Opening { game, deal, options: PlayOptions::SINGLE_ATTEMPT, task: Some(assignment), arc: None };
        let keep = if run.is_local { Keep::Local } else { Keep::Task };
        let head = self.new_head(Player { name: run.agent.as_str().into(), keep }, Some(run.key));
        (head.clone(), Write::first(head, opening.line()))
    }

    /// Ends a task that its run has abandoned.
    pub async fn expire_task(&self, replay: ReplayId) -> Result<()> {
        let mut session = self.table.observe(replay).await?;
        while session.position.task().is_some_and(|task| !task.is_over()) {
            let draft = Draft::after(&session.position).with(Note::Expired);
            let draft = self.timed(&session, draft, self.table.config.clock.now());
            let _: Written = self.table.commit(&mut session, draft).await?;
        }
        Ok(())
    }

    /// Notes the time taken, if `draft` ends a task. One that was never shown is timed from `otherwise`.
    fn timed(&self, session: &Session, draft: Draft, otherwise: Millis) -> Draft {
        match (session.position.assigned(), draft.position.task()) {
            (Some(before), Some(after)) if !before.task.is_over() && after.is_over() => {
                let took = self.table.config.clock.now() - before.shown.unwrap_or(otherwise);
                draft.with(Note::Took(took.max(0)))
            }
            _ => draft,
        }
    }

    async fn lock_for_help(&self, session: SessionRef<'_>) -> Result<Locked> {
        let session = outside_arc(self.table.lock_fresh(session).await?)?;
        if session.position.task().is_some() { Err(Error::InTask) } else { Ok(session) }
    }

    async fn mark_assisted(&self, session: &mut Session, note: Note) -> Result<()> {
        while !session.position.assisted {
            let _: Written = self.table.commit(session, Draft::after(&session.position).with(note)).await?;
        }
        Ok(())
    }

    async fn open(&self, player: Player, opening: &Opening) -> Result<SessionAnswer> {
        let (position, tally) = Position::open(&self.table.catalog, opening)?;
        self.start(player, Draft { position, lines: opening.line(), tally }).await
    }

    async fn start(&self, player: Player, draft: Draft) -> Result<SessionAnswer> {
        let head = self.new_head(player, None);
        let answer = SessionAnswer::of(&head, &draft.position);
        self.table.create(head, draft).await?;
        Ok(answer)
    }

    fn new_head(&self, Player { name, keep }: Player, run: Option<RunKey>) -> Head {
        let (session, replay) = (SessionId::random(), ReplayId::random());
        Head { session, replay, agent: name, keep, run, created: self.table.config.clock.now() }
    }
}

/// A card counts only what comes through ARC's commands, and knows no hints or forks.
fn outside_arc(session: Locked) -> Result<Locked> {
    if session.position.arc_play().is_some() { Err(Error::InArcPlay) } else { Ok(session) }
}
