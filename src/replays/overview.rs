//! Games as an onlooker finds them now.

use std::sync::Arc;

use parlor_games::Status;
use schemars::JsonSchema;
use serde::Serialize;

use crate::clock::Millis;
use crate::config::Config;
use crate::sessions::{Session, State};
use crate::store::{Keep, ReplayId, RunKey};

/// A session as it stands.
#[derive(Clone, Serialize, JsonSchema)]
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
    /// Of a benchmark task: its run's public id
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<String>")]
    run: Option<RunKey>,
    /// Of a play over ARC's protocol: its game, such as `sp80x`
    #[serde(skip_serializing_if = "Option::is_none")]
    arc_game: Option<String>,
    /// Left out if the replay does not expire
    #[serde(skip_serializing_if = "Option::is_none")]
    lifetime: Option<Lifetime>,
}

#[derive(Clone, Serialize, JsonSchema)]
struct Lifetime {
    /// The game expires after lying idle for this long
    idle_seconds: u64,
    /// Its replay is then kept for this long
    kept_seconds: u64,
}

impl Lifetime {
    fn of(keep: Keep, config: &Config) -> Option<Self> {
        let kept_seconds = match keep {
            Keep::Anonymous => 0,
            Keep::Named if !config.has_database => 0,
            Keep::Named | Keep::Card => config.retain.as_secs(),
            Keep::Local | Keep::Task => return None,
        };
        Some(Self { idle_seconds: config.idle_timeout.as_secs(), kept_seconds })
    }
}

#[derive(Serialize, JsonSchema)]
pub struct RecentGames {
    /// Those in play first, and then the most recently used
    pub games: Vec<Overview>,
}

impl Overview {
    pub fn of(session: &Session, config: &Config) -> Self {
        let (head, state) = (&session.head, State::of(&session.position));
        let (game, live) = (state.play().about().id, !session.has_expired(config));
        let (agent, lifetime) = (head.agent.clone(), Lifetime::of(head.keep, config));
        let arc_game = session.position.arc_play().map(|arc| arc.terms.game.stem());
        Self {
            replay: head.replay,
            game,
            agent,
            created: head.created,
            live,
            state,
            run: head.run,
            arc_game,
            lifetime,
        }
    }

    pub fn is_in_play(&self) -> bool {
        self.live && self.state.play().status() == Status::Playing
    }
}
