//! The sessions that this process has lately changed, kept without a lock that all moves would share.

use std::cmp::Reverse;
use std::sync::Mutex;

use parlor_games::Status;

use super::position::Position;
use crate::clock::Millis;
use crate::store::{Head, Keep, ReplayId};

/// So many that two games seldom want the same one.
const PLACES: usize = 4_096;

#[derive(Clone, Copy)]
struct Sighting {
    replay: ReplayId,
    seen: Millis,
    is_playing: bool,
}

/// Each session overwrites one place.
pub struct Recent(Box<[Mutex<Option<Sighting>>]>);

impl Default for Recent {
    fn default() -> Self {
        Self((0..PLACES).map(|_| Mutex::default()).collect())
    }
}

impl Recent {
    pub fn note(&self, head: &Head, position: &Position, seen: Millis) {
        let is_playing = position.play().status() == Status::Playing;
        // Games at this machine's terminal are nobody else's business.
        if head.keep != Keep::Local
            && let Ok(mut place) = self.0[head.replay.place_among(PLACES)].try_lock()
            && place.is_none_or(|held| is_playing || !held.is_playing || held.replay == head.replay)
        {
            *place = Some(Sighting { replay: head.replay, seen, is_playing });
        }
    }

    /// Up to `limit` that were used since then, those in play before all others.
    pub fn since(&self, since: Millis, limit: usize) -> impl Iterator<Item = ReplayId> {
        let sightings = self.0.iter().filter_map(|place| *place.lock().ok()?);
        let mut sightings: Vec<_> = sightings.filter(|sighting| sighting.seen >= since).collect();
        sightings.sort_by_key(|sighting| Reverse((sighting.is_playing, sighting.seen)));
        sightings.into_iter().take(limit).map(|sighting| sighting.replay)
    }
}
