//! What a player does with a session. Every move of every front enters at [`Sessions::make_move`].

use std::sync::Arc;

use parlor_games::{Deal, PlayOptions, Setup};

use super::log::{Note, Opening};
use super::moves::{MovePlanner, answer_again};
use super::progress::{Draft, Progress};
use super::table::{Locked, Session};
use super::*;
use crate::store::{Head, Keep, ReplayId, RunKey, SessionId, Written};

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
        self.table.check_room()?;
        let options = PlayOptions::of(&setup);
        let deal = self.dealer.deal(about.id, setup).await?;
        let player = self.players.identify(caller).await?;
        let answer =
            self.open(player, None, &Opening { game: about.id.into(), deal, options, task: None }).await?;
        metrics::counter!("parlor_games_total", "game" => about.id).increment(1);
        let watch = self.table.config.base_url.as_ref().map(|base| format!("{base}/watch/{}", answer.replay));
        Ok(SessionAnswer { watch, rules: Some(about.brief), ..answer })
    }

    pub async fn state(&self, session: SessionRef<'_>) -> Result<SessionAnswer> {
        let session = self.table.lock_fresh(session).await?;
        Ok(SessionAnswer::of(&session.head, &session.progress))
    }

    pub async fn make_move(&self, session: SessionRef<'_>, request: &MoveRequest) -> Result<MoveAnswer> {
        let inputs = request.inputs()?;
        let mut session = self.table.lock(session).await?;
        if request.turn.is_some_and(|turn| turn != session.progress.turn) {
            self.table.catch_up(&mut session).await?;
        }
        let planner = MovePlanner { dealer: &self.dealer, solver: &self.solver };
        // Each further round means that another process moved, and a session's moves are limited.
        let answer = loop {
            if let Some(turn) = request.turn.filter(|&turn| turn != session.progress.turn) {
                break answer_again(&self.table.catalog, &session, turn, inputs)?;
            }
            let (draft, outcome) = planner.plan(&session.progress, inputs, request).await?;
            if self.table.commit(&mut session, draft).await? == Written::Stored {
                break MoveAnswer::of(&session.head, outcome, &session.progress);
            }
        };
        Ok(if request.brief { answer.shortened() } else { answer })
    }

    /// Both sessions count as assisted, since either can scout for the other.
    pub async fn fork(&self, session: SessionRef<'_>) -> Result<SessionAnswer> {
        let mut session = self.lock_for_help(session).await?;
        self.table.check_room()?;
        self.mark_assisted(&mut session, Note::Forked).await?;
        let copy = Draft { lines: session.log.clone(), ..Draft::after(&session.progress) }.with(Note::Copied);
        let player = Player { name: session.head.agent.clone(), keep: session.head.keep };
        drop(session);
        self.start(player, None, copy).await
    }

    pub async fn hint(&self, session: SessionRef<'_>) -> Result<Hint> {
        let position = async { Ok(self.lock_for_help(session).await?.progress.play().boxed_clone()) };
        let hint = self.solver.hint(position).await?;
        // Only help that is given counts, and the session is not held while a search waits its turn.
        if hint.gives_help() {
            self.mark_assisted(&mut *self.table.lock_fresh(session).await?, Note::Hinted).await?;
        }
        Ok(hint)
    }

    pub async fn open_task(
        &self,
        player: Player,
        run: RunKey,
        game: &'static str,
        deal: Deal,
        assignment: Assignment,
    ) -> Result<SessionAnswer> {
        let opening =
            Opening { game: game.into(), deal, options: PlayOptions::SINGLE_ATTEMPT, task: Some(assignment) };
        self.open(Player { keep: Keep::Task, ..player }, Some(run), &opening).await
    }

    /// Ends a task that its run has abandoned.
    pub async fn expire_task(&self, replay: ReplayId) -> Result<()> {
        let mut session = self.table.observe(replay).await?;
        while session.progress.task().is_some_and(|task| !task.is_over()) {
            let draft = Draft::after(&session.progress).with(Note::Expired);
            let _: Written = self.table.commit(&mut session, draft).await?;
        }
        Ok(())
    }

    async fn lock_for_help(&self, session: SessionRef<'_>) -> Result<Locked> {
        let session = self.table.lock_fresh(session).await?;
        if session.progress.task().is_some() { Err(Error::InTask) } else { Ok(session) }
    }

    async fn mark_assisted(&self, session: &mut Session, note: Note) -> Result<()> {
        while !session.progress.assisted {
            let _: Written = self.table.commit(session, Draft::after(&session.progress).with(note)).await?;
        }
        Ok(())
    }

    async fn open(&self, player: Player, run: Option<RunKey>, opening: &Opening) -> Result<SessionAnswer> {
        let (progress, tally) = Progress::open(&self.table.catalog, opening)?;
        self.start(player, run, Draft { progress, lines: opening.line(), tally }).await
    }

    async fn start(&self, player: Player, run: Option<RunKey>, draft: Draft) -> Result<SessionAnswer> {
        let head = Head {
            session: SessionId::random(),
            replay: ReplayId::random(),
            agent: player.name,
            keep: player.keep,
            run,
            created: self.table.config.clock.now(),
        };
        let answer = SessionAnswer::of(&head, &draft.progress);
        self.table.create(head, draft).await?;
        Ok(answer)
    }
}
