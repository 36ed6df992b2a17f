use std::sync::Arc;
use std::time::Duration;

use super::SessionRef;
use crate::clock::Clock;
use crate::config::Config;
use crate::error::Error;
use crate::players::Caller;
use crate::services::Services;
use crate::store::Location;
use parlor_games::{Catalog, Setup};

const HOUR: Duration = Duration::from_hours(1);

fn session_ref(session: &str) -> SessionRef<'_> {
    SessionRef { session, game: None }
}

#[tokio::test]
async fn a_session_ends_after_six_idle_hours_and_reading_keeps_it_alive() {
    let clock = Clock::Manual(Arc::default());
    let config = Config { clock: clock.clone(), ..Config::default() };
    let services = Services::new(Catalog::default(), Location::Memory.open().await.unwrap(), config);
    let start =
        async || services.sessions.new_game("fix-bolto", Setup::default(), &Caller::default()).await.unwrap();
    let (read, idle) = (start().await.session.to_string(), start().await.session.to_string());

    clock.advance(6 * HOUR);
    services.table.evict_idle();
    assert_eq!(services.table.live_sessions(), 2);
    assert!(services.sessions.state(session_ref(&read)).await.is_ok());

    clock.advance(Duration::from_millis(1));
    assert!(
        matches!(services.sessions.state(session_ref(&idle)).await, Err(Error::UnknownSession)),
        "even before a sweep"
    );
    services.table.evict_idle();
    assert_eq!(services.table.live_sessions(), 1);
    assert!(services.sessions.state(session_ref(&read)).await.is_ok());
}
