//! Games as an onlooker finds them now.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::Serialize;

use super::table::Session;
use super::{Config, State};
use crate::store::{Millis, ReplayId};

/// A session as it stands.
#[derive(Clone, Serialize, JsonSchema)]
// Clients generated from the OpenAPI document know it by this name.
#[schemars(rename = "Glance")]
pub struct Overview {
    #[schemars(with = "String")]
    pub replay: ReplayId,
    game: &'static str,
    pub agent: Arc<str>,
    /// When it began, in milliseconds since 1970
    created: Millis,
    /// It has not expired, so more moves may come
    pub live: bool,
    /// The latest position
    pub state: State,
}

#[derive(Serialize, JsonSchema)]
pub struct RecentGames {
    /// The most recently used first
    pub(super) games: Vec<Overview>,
}

impl Overview {
    pub(super) fn of(session: &Session, config: &Config) -> Self {
        let (head, state) = (&session.head, State::of(&session.progress));
        let (game, live) = (state.play().about().id, !session.has_expired(config));
        Self { replay: head.replay, game, agent: head.agent.clone(), created: head.created, live, state }
    }
}
