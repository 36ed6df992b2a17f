//! ARC's scorecards and the list of their plays, in SQL. What an opening and a result hold is `sessions`' business.

use sqlx::AnyPool;

use super::writer::insert_sessions;
use super::{PURGE_STEP, in_time};
use crate::clock::Millis;
use crate::store::{CardId, ReplayId, Result, Write};

pub struct Card {
    pub id: CardId,
    pub owner: String,
    pub agent: String,
    pub opening: String,
    /// It takes no new play.
    pub is_closed: bool,
    /// Once its plays are closed too.
    pub result: Option<String>,
}

pub struct NewPlay {
    pub card: CardId,
    pub game: String,
    /// The card may have no other play of that game.
    pub is_only: bool,
    pub session: Write,
}

#[must_use]
pub enum Admission {
    Admitted,
    CardClosed,
    CardFull,
    AlreadyPlayed,
}

#[derive(Clone)]
pub struct CardTables {
    pub(super) reading: AnyPool,
    pub(super) writing: AnyPool,
}

impl CardTables {
    pub async fn insert_card(&self, card: &Card, now: Millis) -> Result<()> {
        let sql = "INSERT INTO cards (card, owner, agent, opening, plays, seen, closed, result)
            VALUES ($1, $2, $3, $4, 0, $5, 0, '')";
        let query = sqlx::query(sql).bind(card.id.to_string()).bind(&card.owner).bind(&card.agent);
        in_time(query.bind(&card.opening).bind(now).execute(&self.writing)).await.map(drop)
    }

    /// How many cards are open: in all, and of one owner.
    pub async fn open_cards(&self, owner: &str) -> Result<(i64, i64)> {
        let sql = "SELECT count(*), count(CASE WHEN owner = $1 THEN 1 END) FROM cards WHERE result = ''";
        in_time(sqlx::query_as(sql).bind(owner).fetch_one(&self.reading)).await
    }

    /// The open card that is missed least: one without a play, or else one of whoever has the most, if that is more
    /// than `more_than`.
    pub async fn card_to_spare(&self, more_than: i64) -> Result<Option<CardId>> {
        let sql = "SELECT card FROM cards
            JOIN (SELECT owner, count(*) AS held FROM cards WHERE result = '' GROUP BY owner) AS owners USING (owner)
            WHERE result = '' AND (plays = 0 OR held > $1) ORDER BY plays > 0, held DESC, seen LIMIT 1";
        let card: Option<String> =
            in_time(sqlx::query_scalar(sql).bind(more_than).fetch_optional(&self.reading)).await?;
        Ok(card.and_then(|card| card.parse().ok()))
    }

    pub async fn card(&self, id: CardId) -> Result<Option<Card>> {
        let sql = "SELECT owner, agent, opening, closed, result FROM cards WHERE card = $1";
        let query = sqlx::query_as::<_, (_, _, _, i64, String)>(sql).bind(id.to_string());
        let row = in_time(query.fetch_optional(&self.reading)).await?;
        Ok(row.map(|(owner, agent, opening, closed, result)| {
            let result = Some(result).filter(|result| !result.is_empty());
            Card { id, owner, agent, opening, is_closed: closed != 0, result }
        }))
    }

    /// Keeps an open card from lying idle.
    pub async fn touch_card(&self, id: CardId, now: Millis) -> Result<()> {
        let query = sqlx::query("UPDATE cards SET seen = $2 WHERE card = $1 AND closed = 0");
        in_time(query.bind(id.to_string()).bind(now).execute(&self.writing)).await.map(drop)
    }

    /// Stores a play together with its session, or neither.
    pub async fn insert_play(&self, play: NewPlay, most_plays: i64) -> Result<Admission> {
        let card = play.card.to_string();
        in_time(async {
            let mut transaction = self.writing.begin().await?;
            // This locks the card, so that its plays and its closing come one after the other.
            let count = "UPDATE cards SET plays = plays + 1 WHERE card = $1 AND closed = 0 RETURNING plays";
            let count = sqlx::query_scalar::<_, i64>(count).bind(&card);
            let number = match count.fetch_optional(&mut *transaction).await? {
                None => return Ok(Admission::CardClosed),
                Some(number) if number > most_plays => return Ok(Admission::CardFull),
                Some(number) => number,
            };
            let same = sqlx::query("SELECT number FROM plays WHERE card = $1 AND game = $2");
            if play.is_only
                && same.bind(&card).bind(&play.game).fetch_optional(&mut *transaction).await?.is_some()
            {
                return Ok(Admission::AlreadyPlayed);
            }
            let row = sqlx::query("INSERT INTO plays (card, number, game, replay) VALUES ($1, $2, $3, $4)");
            let row = row.bind(&card).bind(number).bind(&play.game).bind(play.session.replay.0);
            row.execute(&mut *transaction).await?;
            insert_sessions(&mut transaction, &[play.session]).await?;
            transaction.commit().await.map(|()| Admission::Admitted)
        })
        .await
    }

    /// The oldest first.
    pub async fn plays(&self, id: CardId) -> Result<Vec<ReplayId>> {
        let query = sqlx::query_scalar("SELECT replay FROM plays WHERE card = $1 ORDER BY number");
        let replays = in_time(query.bind(id.to_string()).fetch_all(&self.reading)).await?;
        Ok(replays.into_iter().map(ReplayId).collect())
    }

    pub async fn close_card(&self, id: CardId) -> Result<()> {
        let query = sqlx::query("UPDATE cards SET closed = 1 WHERE card = $1");
        in_time(query.bind(id.to_string()).execute(&self.writing)).await.map(drop)
    }

    /// Unless another process has stored one.
    pub async fn store_card_result(&self, id: CardId, result: &str, now: Millis) -> Result<()> {
        let query = sqlx::query("UPDATE cards SET result = $2, seen = $3 WHERE card = $1 AND result = ''");
        in_time(query.bind(id.to_string()).bind(result).bind(now).execute(&self.writing)).await.map(drop)
    }

    /// Some cards whose closing broke off, or that nobody has read or played on since then.
    pub async fn cards_to_close(&self, idle_since: Millis) -> Result<Vec<CardId>> {
        // In no fixed order, so that cards which cannot be closed never hide the others.
        let sql = "SELECT card FROM cards WHERE result = '' AND (closed = 1 OR seen < $1 AND NOT EXISTS
            (SELECT 1 FROM plays JOIN sessions USING (replay) WHERE plays.card = cards.card AND sessions.seen >= $1))
            ORDER BY random() LIMIT $2";
        self.card_ids(sql, idle_since).await
    }

    /// Deletes the cards that closed before then, with their sessions.
    pub async fn purge_cards(&self, before: Millis) -> Result<()> {
        loop {
            let sql = "SELECT card FROM cards WHERE result <> '' AND seen < $1 LIMIT $2";
            let cards = self.card_ids(sql, before).await?;
            for &id in &cards {
                // A session at a time, so that moves get their turn in between.
                for replay in self.plays(id).await? {
                    let query = sqlx::query("DELETE FROM sessions WHERE replay = $1").bind(replay.0);
                    in_time(query.execute(&self.writing)).await?;
                }
                let query = sqlx::query("DELETE FROM cards WHERE card = $1").bind(id.to_string());
                in_time(query.execute(&self.writing)).await?;
            }
            if cards.len() < PURGE_STEP as usize {
                return Ok(());
            }
        }
    }

    async fn card_ids(&self, sql: &'static str, time: Millis) -> Result<Vec<CardId>> {
        let query = sqlx::query_scalar::<_, String>(sql).bind(time).bind(PURGE_STEP);
        Ok(in_time(query.fetch_all(&self.reading)).await?.iter().filter_map(|id| id.parse().ok()).collect())
    }
}
