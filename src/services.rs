//! Builds the parts that one process shares, and hands them to the fronts. It has no behaviour of its own.

use std::ops::Deref;
use std::sync::Arc;
use std::time::Duration;

use parlor_games::Catalog;

use crate::arc;
use crate::bench::{Boards, Rankings, Runs};
use crate::config::Config;
use crate::players::{Keys, Players};
use crate::replays::Replays;
use crate::saved_games::SavedGames;
use crate::search::{Dealer, SearchPools, Solver, SolverPolicy};
use crate::sessions::{SessionTable, Sessions};
use crate::store::Store;

/// A cheap handle to the [`Parts`].
#[derive(Clone)]
pub struct Services(Arc<Parts>);

pub struct Parts {
    pub catalog: Arc<Catalog>,
    pub config: Arc<Config>,
    pub store: Store,
    pub pools: Arc<SearchPools>,
    pub dealer: Arc<Dealer>,
    pub solver: Arc<Solver>,
    pub table: Arc<SessionTable>,
    pub sessions: Arc<Sessions>,
    pub replays: Arc<Replays>,
    pub saved_games: SavedGames,
    pub runs: Arc<Runs>,
    pub rankings: Rankings,
    pub arc_games: Arc<arc::Games>,
    pub arc_cards: Arc<arc::Cards>,
    pub arc_commands: arc::Commands,
}

/// Who may play under which name, and with what help.
#[derive(Default)]
pub struct Access {
    pub keys: Keys,
    pub solver: SolverPolicy,
}

impl Services {
    /// Open to all, with the solver on.
    pub fn new(catalog: Catalog, store: Store, config: Config) -> Self {
        Self::with_access(catalog, store, config, Access::default())
    }

    pub fn with_access(catalog: Catalog, store: Store, config: Config, access: Access) -> Self {
        let (catalog, config) = (Arc::new(catalog), Arc::new(config));
        let pools = Arc::new(SearchPools::new(config.search_threads));
        let dealer = Arc::new(Dealer::new(catalog.clone(), pools.clone(), access.solver));
        let solver = Arc::new(Solver::new(catalog.clone(), pools.clone(), dealer.clone(), access.solver));
        let players = Arc::new(Players::new(access.keys, access.solver, config.max_names, store.clone()));
        let table = Arc::new(SessionTable::new(catalog.clone(), config.clone(), store.logs.clone()));
        let sessions =
            Arc::new(Sessions::new(table.clone(), players.clone(), dealer.clone(), solver.clone()));
        let replays = Arc::new(Replays::new(table.clone(), pools.clone(), access.solver));
        let runs = Runs {
            config: config.clone(),
            store: store.clone(),
            table: table.clone(),
            sessions: sessions.clone(),
            players: players.clone(),
            boards: Boards::new(catalog.clone(), pools.clone()),
            waves: Default::default(),
            known: quick_cache::sync::Cache::new(crate::limits::CACHED_RUNS),
        };
        let arc_games = Arc::new(arc::Games::new(catalog.clone(), pools.clone(), &config.arc_games));
        let arc_cards = Arc::new(arc::Cards {
            store: store.clone(),
            table: table.clone(),
            players: players.clone(),
            games: arc_games.clone(),
        });
        Self(Arc::new(Parts {
            arc_commands: arc::Commands(arc_cards.clone()),
            arc_cards,
            arc_games,
            saved_games: SavedGames::new(store.clone(), sessions.clone(), config.clock.clone()),
            rankings: Rankings::new(store.clone(), players, config.clock.clone()),
            runs: Arc::new(runs),
            catalog,
            config,
            store,
            pools,
            dealer,
            solver,
            table,
            sessions,
            replays,
        }))
    }

    pub async fn close(&self) {
        // Closing waits for every connection, and one may hang on a database that is gone.
        let _ = tokio::time::timeout(Duration::from_secs(2), self.store.logs.close()).await;
    }
}

impl Deref for Services {
    type Target = Parts;

    fn deref(&self) -> &Parts {
        &self.0
    }
}
