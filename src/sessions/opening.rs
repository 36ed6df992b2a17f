//! Starting sessions: new games and forks.

use super::agent::Player;
use super::live::{Locked, Session};
use super::log::{Note, Opening};
use super::progress::{Draft, Progress};
use super::{Caller, Error, Parlor, Result, Seat, SessionAnswer};
use crate::games::{Deal, Means, Setup};
use crate::store::{Head, ReplayId, RunKey, SessionId, Written};

/// The game, level and seed.
pub(super) type DealKey = (&'static str, Option<u32>, Option<u64>);

impl Parlor {
    pub async fn new_game(&self, game: &str, setup: Setup, caller: &Caller) -> Result<SessionAnswer> {
        let about = self.catalog.find(game)?.about();
        self.check_room()?;
        let terms = setup.terms();
        let deal = self.deal(about.id, setup).await?;
        let player = self.player(caller).await?;
        let opening = Opening { game: about.id.into(), deal, terms, task: None };
        let (progress, tally) = Progress::open(&self.catalog, &opening)?;
        metrics::counter!("parlor_games_total", "game" => about.id).increment(1);
        let answer = self.start(player, None, Draft { progress, lines: opening.line(), tally }).await?;
        let watch = self.config.base_url.as_ref().map(|base| format!("{base}/watch/{}", answer.replay));
        Ok(SessionAnswer { watch, rules: Some(about.brief), ..answer })
    }

    pub async fn state(&self, seat: Seat<'_>) -> Result<SessionAnswer> {
        let session = self.lock_fresh(seat).await?;
        Ok(SessionAnswer::of(&session.head, &session.progress))
    }

    /// Both sessions count as assisted, since either can scout for the other.
    pub async fn fork(&self, seat: Seat<'_>) -> Result<SessionAnswer> {
        let mut session = self.lock_for_help(seat).await?;
        self.check_room()?;
        self.mark_assisted(&mut session, Note::Forked).await?;
        let copy = Draft { lines: session.log.clone(), ..Draft::after(&session.progress) }.with(Note::Copied);
        let player = Player { name: session.head.agent.clone(), keep: session.head.keep };
        drop(session);
        self.start(player, None, copy).await
    }

    pub(super) async fn lock_for_help(&self, seat: Seat<'_>) -> Result<Locked> {
        Some(self.lock_fresh(seat).await?)
            .filter(|session| session.progress.task.is_none())
            .ok_or(Error::InTask)
    }

    pub(super) async fn mark_assisted(&self, session: &mut Session, note: Note) -> Result<()> {
        while !session.progress.assisted {
            let _: Written = self.commit(session, Draft::after(&session.progress).with(note)).await?;
        }
        Ok(())
    }

    pub(super) async fn start(
        &self,
        Player { name, keep }: Player,
        run: Option<RunKey>,
        draft: Draft,
    ) -> Result<SessionAnswer> {
        let created = self.config.clock.now();
        let head = Head {
            session: SessionId::random(),
            replay: ReplayId::random(),
            agent: name,
            keep,
            run,
            created,
        };
        let answer = SessionAnswer::of(&head, &draft.progress);
        self.create(head, draft).await?;
        Ok(answer)
    }

    pub async fn deal(&self, game: &'static str, setup: Setup) -> Result<Deal> {
        let is_plain =
            setup == Setup { level: setup.level, seed: setup.seed, frame: setup.frame, ..Setup::default() };
        let key = is_plain.then_some((game, setup.level, setup.seed));
        if let Some(deal) = key.and_then(|key| self.deals.get(&key)) {
            return Ok(deal);
        }
        let lane = if setup.board.is_some() { &self.lanes.slow } else { &self.lanes.quick };
        // The par of a pasted board would be a solver by another door.
        let budget = if self.config.solver { Means::BUDGET } else { 0 };
        let means = Means { budget, entropy: rand::random() };
        let parlor = self.clone();
        let deal = lane.run(move || -> Result<Deal> { Ok(parlor.catalog.find(game)?.deal(&setup, means)?) });
        let deal = deal.await??;
        if let Some(key) = key.filter(|_| !deal.drawn) {
            self.deals.insert(key, deal.clone());
        }
        Ok(deal)
    }
}
