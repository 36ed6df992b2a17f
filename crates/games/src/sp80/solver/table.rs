//! All winning layouts of a small level, found once.

use std::sync::{Arc, LazyLock};

use quick_cache::Weighter;
use quick_cache::sync::Cache;

use super::Meter;
use super::layouts::{Explorer, Family, Wanted};
use super::reach::Reach;
use crate::SEARCH_BUDGET;
use crate::sp80::board::Board;

const MOST_PIECES: usize = 3;
/// The most that one table may cost.
pub const STATES: u64 = SEARCH_BUDGET;
const CACHE_BYTES: u64 = 32 << 20;
const EXPECTED_LEVELS: usize = 1024;

/// `None` for a level that turned out too large.
type Table = Option<Arc<[Family]>>;

#[derive(Clone)]
struct Bytes;

impl Weighter<Board, Table> for Bytes {
    fn weight(&self, _: &Board, table: &Table) -> u64 {
        let families = table.as_deref().unwrap_or_default();
        512 + families.iter().map(|family| 32 + 4 * family.len() as u64).sum::<u64>()
    }
}

static TABLES: LazyLock<Cache<Board, Table, Bytes>> =
    LazyLock::new(|| Cache::with_weighter(EXPECTED_LEVELS, CACHE_BYTES, Bytes));

pub fn wins(board: &Board, reaches: &[Reach]) -> Table {
    if board.pieces.len() > MOST_PIECES {
        return None;
    }
    // A slide can be slid back, so the least place of a piece is the same in every position of a level.
    let mut level = board.clone();
    for (piece, reach) in level.pieces.iter_mut().zip(reaches) {
        *piece = piece.starting_at(*reach.places.iter().min()?);
    }
    let find = || {
        // From that one position, so that no answer depends on who asked first.
        let reaches = super::reaches(&super::State::new(level.clone()));
        let families = Explorer::new(&level, &reaches, &mut Meter::new(STATES)).find(Wanted::All);
        Ok::<_, ()>(families.ok().map(Arc::from))
    };
    TABLES.get_or_insert_with(&level, find).ok()?
}
