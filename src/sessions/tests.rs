use std::time::Duration;

use super::*;
use crate::games::Setup;
use crate::store::Memory;

const HOUR: Duration = Duration::from_hours(1);

fn seat(session: &str) -> Seat<'_> {
    Seat { session, game: None }
}

#[tokio::test]
async fn a_session_ends_after_six_idle_hours_and_reading_keeps_it_alive() {
    let clock = Clock::Manual(Arc::default());
    let config = Config { clock: clock.clone(), ..Config::default() };
    let parlor = Parlor::new(Catalog::default(), Arc::new(Memory::open().await.unwrap()), config);
    let start = async || parlor.new_game("fix-bolto", Setup::default(), &Caller::default()).await.unwrap();
    let (read, idle) = (start().await.session.to_string(), start().await.session.to_string());

    clock.advance(6 * HOUR);
    parlor.evict_idle();
    assert_eq!(parlor.live_sessions(), 2);
    assert!(parlor.state(seat(&read)).await.is_ok());

    clock.advance(Duration::from_millis(1));
    assert!(matches!(parlor.state(seat(&idle)).await, Err(Error::UnknownSession)), "even before a sweep");
    parlor.evict_idle();
    assert_eq!(parlor.live_sessions(), 1);
    assert!(parlor.state(seat(&read)).await.is_ok());
}
