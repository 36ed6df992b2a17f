//! Builds the parts that one process shares, and hands them to the fronts. It has no behaviour of its own.

use std::ops::Deref;
use std::sync::Arc;
use std::time::Duration;

use parlor_games::Catalog;

use crate::bench::{Boards, Rankings, Runs};
use crate::sessions::*;
use crate::store::Store;

/// A cheap handle to the [`Parts`].
#[derive(Clone)]
pub struct Services(Arc<Parts>);

pub struct Parts {
    pub catalog: Arc<Catalog>,
    pub config: Arc<Config>,
    pub store: Arc<dyn Store>,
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
    pub arc_plays: arc::Plays,
}

impl Services {
    pub fn new(catalog: Catalog, store: Arc<dyn Store>, config: Config) -> Self {
        let (catalog, config) = (Arc::new(catalog), Arc::new(config));
        let pools = Arc::new(SearchPools::new(config.search_threads));
        let dealer = Arc::new(Dealer::new(catalog.clone(), pools.clone(), config.solver));
        let solver = Arc::new(Solver::new(catalog.clone(), pools.clone(), dealer.clone(), config.solver));
        let players = Arc::new(Players::new(config.clone(), store.clone()));
        let table = Arc::new(SessionTable::new(catalog.clone(), config.clone(), store.clone()));
        let sessions =
            Arc::new(Sessions::new(table.clone(), players.clone(), dealer.clone(), solver.clone()));
        let replays = Arc::new(Replays::new(table.clone(), pools.clone()));
        let runs = Runs {
            config: config.clone(),
            store: store.clone(),
            table: table.clone(),
            sessions: sessions.clone(),
            replays: replays.clone(),
            players: players.clone(),
            boards: Boards::new(catalog.clone(), pools.clone()),
        };
        let arc_games = Arc::new(arc::Games::new(catalog.clone(), pools.clone(), &config.arc_games));
        let arc_cards = Arc::new(arc::Cards {
            store: store.clone(),
            table: table.clone(),
            players: players.clone(),
            games: arc_games.clone(),
        });
        Self(Arc::new(Parts {
            arc_plays: arc::Plays(arc_cards.clone()),
            arc_cards,
            arc_games,
            saved_games: SavedGames::new(store.clone(), sessions.clone(), config.clock.clone()),
            rankings: Rankings::new(store.clone(), players),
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
        let _ = tokio::time::timeout(Duration::from_secs(2), self.store.close()).await;
    }
}

impl Deref for Services {
    type Target = Parts;

    fn deref(&self) -> &Parts {
        &self.0
    }
}
