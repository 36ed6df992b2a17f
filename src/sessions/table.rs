//! The map of live sessions: finding, locking, storing and expiring them.
//!
//! Where the store keeps logs, the map is a cache. Other processes may be ahead of it, so a read first
//! catches up, and a write that is outrun is planned again.

use std::sync::Arc;

use dashmap::DashMap;
use tokio::sync::{Mutex, OwnedMutexGuard};

use super::changes::Watchers;
use super::log::Damaged;
use super::position::{Draft, Position};
use super::recent::Recent;
use crate::clock::{Millis, millis};
use crate::config::Config;
use crate::error::{Error, Result};
use crate::limits;
use crate::store::{Count, Head, Keep, Key, LogEnd, Logs, ReplayId, SessionId, Tail, Tally, Write, Written};
use parlor_games::Catalog;

/// A log grows by this many bytes at a time: doubling would waste more than most sessions use.
const LOG_GROWTH: usize = 64;

/// How a player names a session.
#[derive(Clone, Copy)]
pub struct SessionRef<'a> {
    pub session: &'a str,
    /// The game that the request expects, if it names one.
    pub game: Option<&'a str>,
}

pub struct Session {
    pub head: Head,
    /// Empty in an ARC play, whose reasoning would fill the memory. See [`SessionTable::log_of`].
    pub(super) log: String,
    end: LogEnd,
    pub position: Position,
    pub seen: Millis,
    /// The `seen` that the store knows.
    pub stored_seen: Millis,
}

impl Session {
    fn new(head: Head, log: &str, position: Position, seen: Millis) -> Self {
        let mut session =
            Self { head, log: String::new(), end: LogEnd::EMPTY, position, seen, stored_seen: seen };
        session.extend_log(log);
        session
    }

    fn extend_log(&mut self, lines: &str) {
        self.end = self.end.after(lines);
        if self.position.arc_play().is_none() {
            if self.end.length > self.log.capacity() {
                self.log.reserve_exact(lines.len().max(LOG_GROWTH).max(self.log.len() / 8));
            }
            self.log.push_str(lines);
        }
    }

    pub fn has_expired(&self, config: &Config) -> bool {
        if let Some(arc) = self.position.arc_play() {
            return arc.is_closed;
        }
        self.head.keep != Keep::Local && self.seen < config.clock.ago(config.idle_timeout)
            || self.position.assigned().is_some_and(|task| task.is_overdue(config.clock.now()))
    }

    fn seen_to_store(&self, config: &Config) -> Option<Millis> {
        (self.seen - self.stored_seen >= millis(config.tick())).then_some(self.seen)
    }
}

/// Holding it makes moves on one session apply one at a time.
pub type Locked = OwnedMutexGuard<Session>;

pub struct SessionTable {
    pub catalog: Arc<Catalog>,
    pub config: Arc<Config>,
    store: Arc<dyn Logs>,
    sessions: DashMap<SessionId, Arc<Mutex<Session>>>,
    replays: DashMap<ReplayId, Arc<Mutex<Session>>>,
    recent: Recent,
    pub watchers: Watchers,
}

impl SessionTable {
    pub fn new(catalog: Arc<Catalog>, config: Arc<Config>, store: Arc<dyn Logs>) -> Self {
        let (sessions, replays, recent, watchers) = Default::default();
        Self { catalog, config, store, sessions, replays, recent, watchers }
    }

    /// Some of the sessions that were used since then, and perhaps some older ones.
    pub async fn recent(&self, since: Millis, limit: usize) -> Result<Vec<ReplayId>> {
        let mut replays = self.store.recent(since, limit).await?;
        replays.extend(self.recent.since(since, limit));
        replays.sort_unstable();
        replays.dedup();
        Ok(replays)
    }

    /// Keeps the copy that is there already, if two requests loaded one session at once.
    fn insert(&self, session: Session) -> Arc<Mutex<Session>> {
        let (id, replay) = (session.head.session, session.head.replay);
        let slot = self.sessions.entry(id).or_insert_with(|| Arc::new(Mutex::new(session)));
        self.replays.insert(replay, slot.clone());
        slot.clone()
    }

    pub fn live_sessions(&self) -> usize {
        self.sessions.len()
    }

    /// Whether `count` more sessions fit.
    pub fn check_room(&self, count: usize) -> Result<()> {
        match self.config.max_sessions {
            most if self.live_sessions() + count <= most => Ok(()),
            most if count > most.max(1) => Err(Error::Invalid(format!(
                "this server holds at most {most} sessions; ask for fewer `tasks`"
            ))),
            _ => Err(Error::Busy("live sessions")),
        }
    }

    /// Stores a new session whose whole log is `draft`.
    pub async fn create(&self, head: Head, draft: Draft) -> Result<()> {
        let Draft { position, lines: log, tally } = draft;
        let (seen, count) = (head.created, count(&head, &position, tally));
        let write = Write { count, ..Write::first(head.clone(), log.clone()) };
        if self.store.write(write).await? == Written::Outrun {
            return Err(Error::internal("a random id was drawn twice"));
        }
        let session = Session::new(head, &log, position, seen);
        self.recent.note(&session.head, &session.position, seen);
        self.insert(session);
        Ok(())
    }

    /// Locks a session for its player, which keeps it alive. It may be behind the store.
    pub async fn lock(&self, session_ref: SessionRef<'_>) -> Result<Locked> {
        let asked = session_ref.game.map(|game| self.catalog.find(game)).transpose()?;
        let id = session_ref.session.parse().map_err(|_| Error::UnknownSession)?;
        let cached = self.sessions.get(&id).map(|slot| slot.clone());
        let slot = match cached {
            Some(slot) => slot,
            None => self.revive(Key::Session(id)).await?.ok_or(Error::UnknownSession)?,
        };
        let mut session = slot.lock_owned().await;
        if session.has_expired(&self.config) {
            // Another process may have kept it alive.
            self.catch_up(&mut session).await?;
            if session.has_expired(&self.config) {
                return Err(Error::UnknownSession);
            }
        }
        let actual = session.position.play().about().id;
        if let Some(asked) = asked.map(|game| game.about().id).filter(|&asked| asked != actual) {
            return Err(Error::WrongGame { actual, asked });
        }
        session.seen = self.config.clock.now();
        Ok(session)
    }

    /// Locks a session that is as new as the store's.
    pub async fn lock_fresh(&self, session_ref: SessionRef<'_>) -> Result<Locked> {
        let mut session = self.lock(session_ref).await?;
        self.catch_up(&mut session).await?;
        if let seen @ Some(_) = session.seen_to_store(&self.config) {
            let write = Write {
                replay: session.head.replay,
                head: None,
                at: session.end,
                lines: String::new(),
                seen,
                count: None,
            };
            // A full disk should not keep a player from looking at the board.
            if self.store.write(write).await.is_ok() {
                session.stored_seen = session.seen;
            }
        }
        Ok(session)
    }

    /// Locks a session for an onlooker. It is as new as the store's, and may have expired.
    pub async fn observe(&self, replay: ReplayId) -> Result<Locked> {
        let cached = self.replays.get(&replay).map(|slot| slot.clone());
        let Some(slot) = cached else {
            return Ok(self
                .revive(Key::Replay(replay))
                .await?
                .ok_or(Error::UnknownReplay)?
                .lock_owned()
                .await);
        };
        let mut session = slot.lock_owned().await;
        match self.catch_up(&mut session).await {
            Err(Error::UnknownSession) => Err(Error::UnknownReplay),
            other => other.map(|()| session),
        }
    }

    async fn revive(&self, key: Key) -> Result<Option<Arc<Mutex<Session>>>> {
        // A full map only costs speed: the store decides races between uncached copies too.
        Ok(self.load(key).await?.map(|session| {
            match self.check_room(1).is_ok() && !session.has_expired(&self.config) {
                true => self.insert(session),
                false => Arc::new(Mutex::new(session)),
            }
        }))
    }

    async fn load(&self, key: Key) -> Result<Option<Session>> {
        let Some((head, Tail { lines: log, seen, end })) = self.store.load(key).await? else {
            return Ok(None);
        };
        let (start, lines) = Position::start_of(&self.catalog, &log)?;
        let position = start.follow_all(lines)?;
        let session = Session::new(head, &log, position, seen);
        if end.is_some_and(|end| !end.is(session.end)) {
            return Err(Damaged::Gap.into());
        }
        Ok(Some(session))
    }

    /// The whole log of a session that is as new as the store's.
    pub async fn log_of(&self, session: &Session) -> Result<String> {
        if session.position.arc_play().is_none() {
            return Ok(session.log.clone());
        }
        let mut log = self.store.tail(session.head.replay, 0).await?.ok_or(Error::UnknownReplay)?.lines;
        log.truncate(log.floor_char_boundary(session.end.length));
        Ok(log)
    }

    /// Follows whatever other processes have added to the log.
    pub async fn catch_up(&self, session: &mut Session) -> Result<()> {
        let Some(tail) = self.store.tail(session.head.replay, session.end.length).await? else {
            self.sessions.remove(&session.head.session);
            self.replays.remove(&session.head.replay);
            return Err(Error::UnknownSession);
        };
        if tail.end.is_some_and(|end| !end.is(session.end.after(&tail.lines))) {
            tracing::error!(replay = %session.head.replay, "the database has lost moves; the game goes on from its log");
            let seen = session.seen;
            *session = self.load(Key::Replay(session.head.replay)).await?.ok_or(Error::UnknownSession)?;
            session.seen = session.seen.max(seen);
        } else if !tail.lines.is_empty() {
            session.position = session.position.clone().follow_all(tail.lines.lines())?;
            session.extend_log(&tail.lines);
        }
        session.stored_seen = session.stored_seen.max(tail.seen);
        session.seen = session.seen.max(tail.seen);
        Ok(())
    }

    /// Stores `draft` and then adopts it. If it was outrun, the session catches up instead.
    ///
    /// A caller who hangs up in between leaves the map behind the store, which the next use repairs.
    pub async fn commit(&self, session: &mut Session, draft: Draft) -> Result<Written> {
        if draft.position.entries > limits::ACTIONS_PER_SESSION {
            return Err(Error::SessionFull);
        }
        let Draft { position, lines, tally } = draft;
        let (at, seen, count) =
            (session.end, session.seen_to_store(&self.config), count(&session.head, &position, tally));
        let write = Write { replay: session.head.replay, head: None, at, lines: lines.clone(), seen, count };
        let written = self.store.write(write).await?;
        match written {
            Written::Stored => {
                session.extend_log(&lines);
                session.position = position;
                self.watchers.notify(session.head.replay);
                self.recent.note(&session.head, &session.position, session.seen);
                session.stored_seen = seen.unwrap_or(session.stored_seen);
            }
            Written::Outrun => self.catch_up(session).await?,
        }
        Ok(written)
    }

    /// Evicts idle sessions, and purges the store if told to, until it is dropped.
    pub async fn sweep(self: Arc<Self>, purges: bool) {
        loop {
            tokio::time::sleep(self.config.tick()).await;
            let table = self.clone();
            // A million sessions take long enough to walk that moves should not wait behind it.
            let _ = tokio::task::spawn_blocking(move || table.evict_idle()).await;
            if purges {
                // A failure has been logged, and the next round tries again.
                let _ = self.purge().await;
            }
        }
    }

    /// Deletes from the store what is no longer to be kept.
    async fn purge(&self) -> Result<()> {
        let expired = self.config.surely_expired_before();
        self.store.purge(Keep::Anonymous, expired).await?;
        self.store.purge(Keep::Named, expired.saturating_sub(millis(self.config.retain))).await?;
        Ok(())
    }

    /// Drops idle sessions from the map.
    pub fn evict_idle(&self) {
        let idle_since = self.config.clock.ago(self.config.idle_timeout);
        self.sessions.retain(|_, slot| match slot.try_lock() {
            Ok(session) if session.seen < idle_since => {
                self.replays.remove(&session.head.replay);
                false
            }
            _ => true,
        });
    }
}

fn count(head: &Head, position: &Position, tally: Tally) -> Option<Count> {
    (tally != Tally::default()).then(|| Count {
        agent: head.agent.clone(),
        game: position.play().about().id.into(),
        tally,
    })
}
