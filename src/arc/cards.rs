//! A scorecard's life. It closes when its owner says so, or when it and all its plays lie idle.

use std::sync::Arc;

use futures_util::{StreamExt, TryStreamExt, stream};
use parlor_games::arc::GameId;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::scorecard::{PublicCard, Record};
use super::{Error, Games, Result, Scorecard, Sender, check_size};
use crate::players::{Caller, Players};
use crate::sessions::Draft;
use crate::sessions::SessionTable;
use crate::sessions::{Note, json};
use crate::store::{Card, CardId, ReplayId, Store, Written};
use crate::{error, limits};

/// Plays that are read or closed together. Their writes share a transaction, but each log may hold megabytes.
const PLAYS_AT_ONCE: usize = 4;
/// ARC's launcher puts this tag before the agent's name.
const LAUNCHER_TAG: &str = "agent";

/// What a card is opened with, and shows again.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct CardOpening {
    #[serde(skip_serializing_if = "Option::is_none")]
    tags: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    source_url: Option<String>,
    #[serde(skip_serializing_if = "Value::is_null")]
    opaque: Value,
    #[serde(skip_serializing_if = "Option::is_none")]
    competition_mode: Option<bool>,
}

impl CardOpening {
    pub(super) fn of(card: &Card) -> Result<Self> {
        Ok(serde_json::from_str(&card.opening).map_err(error::Error::internal)?)
    }

    pub(super) fn is_competition(&self) -> bool {
        self.competition_mode == Some(true)
    }
}

pub struct Cards {
    pub store: Store,
    pub table: Arc<SessionTable>,
    pub players: Arc<Players>,
    pub games: Arc<Games>,
}

impl Cards {
    pub async fn open(&self, opening: CardOpening, sender: &Sender) -> Result<CardId> {
        check_size("tags", &opening.tags)?;
        check_size("source_url", &opening.source_url)?;
        check_size("opaque", &opening.opaque)?;
        let (sql, config, owner) = (&self.store.cards, &self.table.config, sender.owner());
        let (all, own) = sql.open_cards(&owner).await?;
        if own >= limits::OPEN_CARDS_PER_KEY {
            return Err(Error::TooManyCards);
        }
        if all >= limits::OPEN_CARDS {
            // Keys cost nothing, so a limit for each would not keep one client from taking every place.
            let spare = sql.card_to_spare(own + 1).await?.ok_or(error::Error::Busy("open scorecards"))?;
            if let Some(card) = sql.card(spare).await? {
                self.finish(&card).await?;
            }
        }
        let first_tag = opening.tags.iter().flatten().find(|tag| *tag != LAUNCHER_TAG).cloned();
        let player =
            self.players.identify(&Caller { client: first_tag, ..sender.caller(&self.players.keys) }).await?;
        let (id, agent, opening) = (CardId::random(), player.name.to_string(), json(&opening));
        let card = Card { id, owner, agent, opening, is_closed: false, result: None };
        sql.insert_card(&card, config.clock.now()).await?;
        Ok(id)
    }

    /// Reading an open card keeps it open. With a `game` it shows only that one. `base_url` is where its links lead.
    pub async fn read(
        &self,
        id: &str,
        game: Option<GameId>,
        sender: &Sender,
        base_url: &str,
    ) -> Result<Scorecard> {
        let card = self.find(id, sender).await?;
        // A full disk should not keep a player from looking at the card.
        let _ = self.store.cards.touch_card(card.id, self.table.config.clock.now()).await;
        let mut records = self.visible_records(&card).await?;
        records.retain(|record| game.is_none_or(|game| game == record.game));
        Ok(Scorecard::of(card.id, CardOpening::of(&card)?, &records, base_url))
    }

    /// For whoever has its link, and no key. It leaves out what the card was opened with, and the plays' secret ids.
    pub async fn observe(&self, id: &str, base_url: &str) -> Result<PublicCard> {
        let card = self
            .store
            .cards
            .card(id.parse().map_err(|_| Error::UnknownCard)?)
            .await?
            .ok_or(Error::UnknownCard)?;
        let records = self.visible_records(&card).await?;
        let scorecard = Scorecard::of(card.id, CardOpening::default(), &records, base_url).without_guids();
        Ok(PublicCard { agent: card.agent, closed: card.is_closed, scorecard })
    }

    async fn visible_records(&self, card: &Card) -> Result<Vec<Record>> {
        match &card.result {
            Some(result) => Ok(serde_json::from_str(result).map_err(error::Error::internal)?),
            None if card.is_closed => self.finish(card).await,
            None if CardOpening::of(card)?.is_competition() => Err(Error::HiddenCard),
            None => self.records(card.id, false).await,
        }
    }

    pub async fn close(&self, id: &str, sender: &Sender, base_url: &str) -> Result<Scorecard> {
        let card = self.find(id, sender).await?;
        if card.result.is_some() {
            return Err(Error::ClosedCard);
        }
        Ok(Scorecard::of(card.id, CardOpening::of(&card)?, &self.finish(&card).await?, base_url))
    }

    pub(super) async fn find(&self, id: &str, sender: &Sender) -> Result<Card> {
        let card = self.store.cards.card(id.parse().map_err(|_| Error::UnknownCard)?).await?;
        card.filter(|card| card.owner == sender.owner()).ok_or(Error::UnknownCard)
    }

    /// Each step may be repeated, so a closing that broke off is finished by whoever finds it.
    async fn finish(&self, card: &Card) -> Result<Vec<Record>> {
        let sql = &self.store.cards;
        sql.close_card(card.id).await?;
        let mut records = self.records(card.id, true).await?;
        if CardOpening::of(card)?.is_competition() {
            let mut untouched = self.games.list().await;
            untouched.retain(|game| records.iter().all(|record| record.game != game.id));
            records.extend(untouched.into_iter().map(Record::untouched));
        }
        sql.store_card_result(card.id, &json(&records), self.table.config.clock.now()).await?;
        Ok(records)
    }

    async fn records(&self, card: CardId, closes: bool) -> Result<Vec<Record>> {
        let plays = stream::iter(self.store.cards.plays(card).await?);
        plays.map(|replay| self.record(replay, closes)).buffered(PLAYS_AT_ONCE).try_collect().await
    }

    /// A play is closed by a line of its log, which a racing command on any server must lose to or precede.
    async fn record(&self, replay: ReplayId, closes: bool) -> Result<Record> {
        let mut session = self.table.observe(replay).await?;
        while closes && session.position.arc_play().is_some_and(|arc| !arc.is_closed) {
            let draft = Draft::after(&session.position).with(Note::Closed);
            let _: Written = self.table.commit(&mut session, draft).await?;
        }
        Ok(Record::of(&session).ok_or_else(|| error::Error::internal("a card lists another session"))?)
    }

    /// Closes idle cards and deletes old ones, until it is dropped.
    pub async fn sweep(self: Arc<Self>) {
        loop {
            tokio::time::sleep(self.table.config.tick()).await;
            // A failure has been logged, and the next round tries again.
            let _ = self.expire().await;
        }
    }

    async fn expire(&self) -> Result<()> {
        let (sql, config) = (&self.store.cards, &self.table.config);
        for id in sql.cards_to_close(config.surely_expired_before()).await? {
            if let Some(card) = sql.card(id).await? {
                // A damaged card must not keep the others open.
                let _ = self.finish(&card).await;
            }
        }
        Ok(sql.purge_cards(config.clock.ago(config.retain)).await?)
    }
}
