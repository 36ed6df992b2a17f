//! Who is playing.

mod keys;
mod names;
mod stats;

use std::sync::Arc;

pub use self::keys::Keys;
pub use self::names::tidy as tidy_name;
use self::names::{ANONYMOUS, is_anonymous, likeness, to_store};
pub use self::stats::{Stats, StatsQuery};
use crate::error::{Error, Result};
use crate::limits;
use crate::search::SolverPolicy;
use crate::store::{Conditions, Keep, Store};

/// What a request says about its sender.
#[derive(Clone, Default)]
pub struct Caller {
    pub name: Option<String>,
    pub token: Option<String>,
    /// What the sender's software calls itself, for want of a name.
    pub client: Option<String>,
    /// At this machine's terminal. Such games and runs never expire.
    pub is_local: bool,
    /// It may be unable to run code, so the solver must not work on its own boards for it.
    pub is_denied_solver: bool,
}

/// A name that may play, and what becomes of its games.
#[derive(Clone)]
pub struct Player {
    pub name: Arc<str>,
    pub keep: Keep,
}

pub struct Players {
    pub keys: Keys,
    pub solver: SolverPolicy,
    max_names: usize,
    store: Store,
    /// Names that the store has admitted, each held once for all its sessions.
    names: quick_cache::sync::Cache<Arc<str>, Arc<str>>,
}

impl Players {
    pub fn new(keys: Keys, solver: SolverPolicy, max_names: usize, store: Store) -> Self {
        Self { keys, solver, max_names, store, names: quick_cache::sync::Cache::new(limits::CACHED_NAMES) }
    }

    /// How far this process can vouch for a name's scores.
    pub fn conditions_of(&self, name: &str) -> Conditions {
        let solver_off = self.solver.helps_nobody();
        Conditions { verified: solver_off && self.keys.reserves(name), solver_off }
    }

    /// Tells the other processes on this database which names have keys.
    pub async fn publish_reserved_names(&self) -> Result<()> {
        Ok(self.store.runs.reserve_names(&self.keys.reserved()).await?)
    }

    /// As [`Self::identify`], and it refuses a name that a server on the same database has a key for.
    pub async fn identify_for_run(&self, caller: &Caller) -> Result<Player> {
        let player = self.identify(caller).await?;
        if !self.keys.reserves(&player.name) && self.store.runs.is_reserved(&likeness(&player.name)).await? {
            return Err(Error::Unauthorized(
                "a server on this database has reserved that name, so play on that server",
            ));
        }
        Ok(player)
    }

    pub async fn identify(&self, caller: &Caller) -> Result<Player> {
        let (keys, asked) = (&self.keys, to_store(caller.name.as_deref().unwrap_or_default())?);
        // Without keys, a token is some proxy's business.
        if let Some(token) = caller.token.as_deref().filter(|_| !keys.is_empty()) {
            let name =
                keys.name_of(token).ok_or(Error::Unauthorized("this server does not know that token"))?;
            if !asked.is_empty() && likeness(&asked) != likeness(name) {
                return Err(Error::Unauthorized("that token belongs to another name"));
            }
            return Ok(Player { name: name.into(), keep: Keep::Named });
        }
        if keys.reserves(&asked) {
            return Err(Error::Unauthorized("that agent name is reserved"));
        }
        let client = || to_store(caller.client.as_deref()?).ok().filter(|name| !keys.reserves(name));
        let name = if asked.is_empty() { client().unwrap_or_default() } else { asked };
        let (name, keep) =
            if is_anonymous(&name) { (ANONYMOUS, Keep::Anonymous) } else { (&*name, Keep::Named) };
        Ok(Player { name: self.admit(name).await?, keep: if caller.is_local { Keep::Local } else { keep } })
    }

    async fn admit(&self, name: &str) -> Result<Arc<str>> {
        if let Some(known) = self.names.get(name) {
            return Ok(known);
        }
        if name != ANONYMOUS && !self.store.logs.admit_name(name, self.max_names).await? {
            return Err(Error::TooManyNames);
        }
        let name = Arc::<str>::from(name);
        self.names.insert(name.clone(), name.clone());
        Ok(name)
    }
}
