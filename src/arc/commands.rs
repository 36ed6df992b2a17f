//! ARC's commands, as lines of a session's log.

use std::sync::Arc;

use parlor_games::arc::{Action, Frame, GameId, Reset, Run, RunState, frames};
use parlor_games::{Control, Play, PlayOptions};
use serde_json::Value;

use super::games::GAME;
use super::{CardOpening, Cards, Error, Result, Sender, check_size, reasoning};
use crate::sessions::Locked;
use crate::sessions::SessionRef;
use crate::sessions::{ArcPlay, ArcTerms, Entry, Note, Opening, json};
use crate::sessions::{Draft, Position};
use crate::store::{Admission, Head, Keep, NewPlay, ReplayId, SessionId, Write, Written};
use crate::{error, limits};

#[derive(Clone, Copy)]
pub enum Command {
    Reset,
    Act(Action),
}

/// How a command names its play.
pub struct PlayRef<'a> {
    pub guid: &'a str,
    pub game: GameId,
    pub card: Option<&'a str>,
}

/// A play after a command. Its frames are drawn when it is sent, outside the session's lock.
pub struct Observation {
    pub guid: SessionId,
    pub run: Run,
    launched_from: Option<Box<dyn Play>>,
    now: Box<dyn Play>,
}

impl Observation {
    fn of(guid: SessionId, position: &Position) -> Result<Self> {
        let ArcPlay { campaign, launched_from, .. } = open_play(position)?;
        let (run, now) = (campaign.run().clone(), position.play().boxed_clone());
        Ok(Self { guid, run, launched_from: launched_from.clone(), now })
    }

    pub fn frames(&self) -> Vec<Frame> {
        frames(self.launched_from.as_deref(), &*self.now)
    }
}

pub struct Commands(pub Arc<Cards>);

impl Commands {
    pub async fn start(
        &self,
        card: &str,
        game: GameId,
        reasoning: &Value,
        sender: &Sender,
    ) -> Result<Observation> {
        check_size("reasoning", reasoning)?;
        let Cards { store, table, players, games } = &*self.0;
        let card = self.0.find(card, sender).await?;
        if card.is_closed {
            return Err(Error::ClosedCard);
        }
        let agent = match sender.caller.name {
            Some(_) => players.identify(&sender.caller(&players.keys)).await?.name,
            None => card.agent.as_str().into(),
        };
        let is_competition = CardOpening::of(&card)?.is_competition();
        let (levels, secret_seed) = games.deal(game).await?;
        let opening = Opening {
            game: GAME.into(),
            deal: levels[0].deal.clone(),
            options: PlayOptions::default(),
            task: None,
            arc: Some(
                ArcTerms { game, card: card.id, owner: card.owner, is_competition, secret_seed, levels }
                    .into(),
            ),
        };
        let (guid, replay, created) = (SessionId::random(), ReplayId::random(), table.config.clock.now());
        let head = Head { session: guid, replay, agent, keep: Keep::Card, run: None, created };
        let session = Write::first(head, opening.line());
        let play = NewPlay { card: card.id, game: game.to_string(), is_only: is_competition, session };
        match store.cards.insert_play(play, limits::PLAYS_PER_CARD).await? {
            Admission::Admitted => {
                metrics::counter!("parlor_games_total", "game" => GAME).increment(1);
                Observation::of(
                    guid,
                    &Position::open(&table.catalog, &opening).map_err(error::Error::from)?.0,
                )
            }
            Admission::CardClosed => Err(Error::ClosedCard),
            Admission::AlreadyPlayed => Err(Error::AlreadyPlayed),
            Admission::CardFull => Err(Error::TooManyPlays),
        }
    }

    pub async fn command(
        &self,
        play: PlayRef<'_>,
        command: Command,
        reasoning: &Value,
        sender: &Sender,
    ) -> Result<Observation> {
        check_size("reasoning", reasoning)?;
        let (table, mut session) = (&self.0.table, self.lock(&play, sender).await?);
        // Each further round means that another process moved, and a session's moves are limited.
        loop {
            let draft = match plan(&session.position, command, reasoning) {
                Ok(draft) => draft,
                // A refusal writes nothing, so nothing would show that it rests on an outdated copy.
                Err(_) => {
                    table.catch_up(&mut session).await?;
                    plan(&session.position, command, reasoning)?
                }
            };
            if table.commit(&mut session, draft).await? == Written::Stored {
                return Observation::of(session.head.session, &session.position);
            }
        }
    }

    async fn lock(&self, play: &PlayRef<'_>, sender: &Sender) -> Result<Locked> {
        let session = match self.0.table.lock(SessionRef { session: play.guid, game: None }).await {
            Err(error::Error::UnknownSession) => return Err(Error::UnknownPlay),
            other => other?,
        };
        let terms = &open_play(&session.position)?.terms;
        if terms.owner != sender.owner() {
            Err(Error::ForeignPlay)
        } else if terms.game != play.game {
            Err(Error::UnknownPlay)
        } else if play.card.is_some_and(|card| card.parse() != Ok(terms.card)) {
            Err(Error::OtherCard)
        } else {
            Ok(session)
        }
    }
}

fn open_play(position: &Position) -> Result<&ArcPlay> {
    position.arc_play().filter(|arc| !arc.is_closed).ok_or(Error::UnknownPlay)
}

fn plan(position: &Position, command: Command, reasoning: &Value) -> Result<Draft> {
    let (ArcPlay { terms, campaign, reasoning_bytes, .. }, mut draft) =
        (open_play(position)?, Draft::after(position));
    let Command::Act(action) = command else {
        draft.follow(&match campaign.next_reset() {
            Reset::Level => Entry::Move(Control::Retry.word()),
            Reset::Wasted => Entry::Note(Note::WastedReset),
            Reset::Full if campaign.runs().count() >= limits::RUNS_PER_PLAY => {
                return Err(Error::TooManyRuns);
            }
            Reset::Full => Entry::Redeal(Control::Retry, terms.levels[0].deal.clone()),
        })?;
        return Ok(draft);
    };
    if campaign.run().state != RunState::NotFinished {
        return Err(Error::RunOver);
    }
    draft.follow(&Entry::Move(&action.move_on(position.play())))?;
    let text = reasoning::as_text(reasoning);
    let quoted = json(&text);
    if !text.is_empty() && reasoning_bytes + quoted.len() <= limits::REASONING_PER_PLAY {
        draft.follow(&Entry::Reasoning(&quoted))?;
    }
    let completed = open_play(&draft.position)?.campaign.run().levels_completed;
    if let Some(next) = terms.levels.get(completed).filter(|_| completed > campaign.run().levels_completed) {
        draft.follow(&Entry::Redeal(Control::Next, next.deal.clone()))?;
    }
    Ok(draft)
}
