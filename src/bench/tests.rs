use parlor_games::{Catalog, Rung};
use serde_json::{from_value, json};

use super::waves::LONGEST_WAIT;
use crate::config::Config;
use crate::players::Caller;
use crate::search::{Need, Order};
use crate::services::Services;
use crate::sessions::SessionRef;
use crate::store::Location;

#[tokio::test]
async fn a_move_is_answered_while_its_wave_waits_and_the_wait_expires_nothing() {
    let limit = LONGEST_WAIT / 2;
    let config = Config { idle_timeout: limit, run_deadline: limit, search_threads: 1, ..Config::default() };
    let services = Services::new(Catalog::default(), Location::Memory.open().await.unwrap(), config);
    tokio::spawn(super::Upkeep(services.runs.clone()).sweep());
    let request = from_value(json!({ "suite": "horizon" })).unwrap();
    let run = services.runs.start(request, &Caller::default()).await.unwrap();
    let order = || Order {
        need: Need::RankedRun,
        rung: Rung::nearest(1.0),
        client: rand::random::<u64>().to_string(),
    };
    let blockers = [order(), order()].map(|order| services.pools.rungs.join(order).unwrap());

    let (give_up, mut last) = (from_value(json!({ "move": "give_up" })).unwrap(), json!(null));
    for task in &run.tasks {
        let answer =
            services.sessions.make_move(SessionRef { session: &task.session, game: None }, &give_up).await;
        last = json!(services.runs.follow_up(answer.unwrap()).await);
    }
    assert_eq!(
        json!([last["ok"], last["outcome"], last["next_task"], last["scorecard"]]),
        json!([true, "gave_up", null, null])
    );
    assert!(last["next_step"].as_str().unwrap().contains("get_scorecard"));

    drop(blockers);
    let report = json!(services.runs.report(&run.run).await.unwrap());
    assert_eq!(json!([report["next_task"]["state"]["task"]["number"], report["ranked"]]), json!([5, true]));
    assert!(report["deadline"].as_i64() > run.deadline);
}
