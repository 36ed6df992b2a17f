//! What a release stored opens whole in every later one. `tests/formats` holds what the releases wrote.

use serde_json::{Value, json};

use crate::arc_client;
use crate::benchmarks::finish;
use crate::databases::{Database, on_both_databases};
use crate::harness::*;
use crate::runner_mock::{Desk, column};

on_both_databases!(
    a_database_of_format_1_opens_whole,
    a_database_of_format_2_opens_whole,
    a_database_of_format_3_opens_whole,
    the_runs_of_format_3_go_on_and_a_retired_one_is_never_counted_as_losses,
);

/// Every later version must open each file of `tests/formats`, and give the answers that are recorded beside it.
async fn open_whole(database: &Database, file: &[u8], recorded: &str) -> Server {
    /// Later versions may add fields. What the changelog removes is left out of the record.
    fn holds(actual: &Value, recorded: &Value) -> bool {
        match (actual, recorded) {
            (_, Value::Object(fields)) => fields.iter().all(|(name, value)| holds(&actual[name], value)),
            (Value::Array(a), Value::Array(r)) => {
                a.len() == r.len() && a.iter().zip(r).all(|(a, r)| holds(a, r))
            }
            _ => actual == recorded,
        }
    }
    database.restore(file).await;
    let server = database.serve(&["--idle-timeout", "1000years", "--retain", "1000years"]);
    let recorded: Value = serde_json::from_str(recorded).unwrap();
    let mut next_moves = Vec::new();
    for (path, recorded) in recorded.as_object().unwrap() {
        let actual = server.get(path).await;
        assert!(holds(&actual, recorded), "{path}: {actual}");
        let legal = actual["state"]["legal_moves"].get(0).filter(|_| path.contains("/s/"));
        next_moves.extend(legal.map(|mv| (path, json!({ "move": mv }))));
    }
    // Only now, since a move changes the other answers.
    for (path, body) in next_moves {
        assert_eq!(server.send(path, body).await["ok"], true);
    }
    server
}

async fn a_database_of_format_1_opens_whole(database: Database) {
    let server =
        open_whole(&database, include_bytes!("../formats/1.db"), include_str!("../formats/1.json")).await;
    // A migrated row knows the sums of its run.
    let card = server.get("/agents?name=fixture&suite=boole@1").await["runs"][0].take();
    assert_eq!(card["tasks"][0]["game"], "boole");
    output(parlor().args(["withdraw", card["id"].as_str().unwrap(), "--database", &database.location()]), "");
    assert_eq!(server.get("/leaderboard?suite=boole@1").await["rows"], json!([]));
}

async fn a_database_of_format_2_opens_whole(database: Database) {
    let server =
        open_whole(&database, include_bytes!("../formats/2.db"), include_str!("../formats/2.json")).await;
    ok(arc_client::start(&server, &arc_client::open(&server, json!({})).await, "sp80")).await;
}

async fn a_database_of_format_3_opens_whole(database: Database) {
    let recorded = include_str!("../formats/3.json");
    let server = open_whole(&database, include_bytes!("../formats/3.db"), recorded).await;
    // The first answer is of the card that is still open.
    let recorded: Value = serde_json::from_str(recorded).unwrap();
    let (path, card) = recorded.as_object().unwrap().iter().next().unwrap();
    let run = &arc_client::runs(card)[0];
    server.post("/api/cmd/ACTION1", json!({ "game_id": run["id"], "guid": run["guid"] })).await;
    assert_eq!(server.get(path).await["total_actions"], card["total_actions"].as_u64().unwrap() + 1);
}

async fn the_runs_of_format_3_go_on_and_a_retired_one_is_never_counted_as_losses(database: Database) {
    let recorded = include_str!("../formats/3-runs.json");
    let server = open_whole(&database, include_bytes!("../formats/3-runs.db"), recorded).await;
    let recorded: Value = serde_json::from_str(recorded).unwrap();
    let path_of_run = |suite: &str| {
        let mut answers = recorded.as_object().unwrap().iter();
        answers.find(|(path, answer)| path.starts_with("/runs") && answer["suite"] == suite).unwrap().0
    };
    for suite in ["smoke@1", "smoke@2"] {
        let next = server.get(path_of_run(suite)).await["next_task"].take();
        assert_eq!(finish(&server, next, 2).await["outcomes"], json!({ "won": 3, "gave_up": 2 }), "{suite}");
    }
    fails(server.posting("/runs", json!({ "suite": "boole@1" })), 400, "retired_suite", "boole@2").await;

    database.execute("UPDATE runs SET deadline = 1 WHERE suite = 'boole@1'").await;
    drop(server);
    let server = database.serve(&["--idle-timeout", "1s"]);
    let is_closed =
        async || server.get("/agents?name=left&suite=boole@1").await["runs"][0]["ranked"] == false;
    eventually("the run is closed", is_closed).await;
    assert_eq!(server.get("/leaderboard?suite=boole@1").await["rows"], json!([]));
}

#[test]
fn a_journal_of_version_1_is_exported_graded_compared_and_drawn() {
    for name in ["smoke-1", "smoke-2", "horizon-1"] {
        let (desk, file) =
            (Desk::new(), format!("{}/tests/formats/journal-{name}.jsonl", env!("CARGO_MANIFEST_DIR")));
        std::fs::copy(file, desk.path("old.jsonl")).unwrap();
        let export = desk.text("export old.jsonl");
        let (rows, marks) = (json_lines(&export), json_lines(&output(&mut desk.command("grade"), &export)));
        for figure in ["outcome", "score", "actions", "progress"] {
            assert_eq!(column(&marks, figure), column(&rows, figure), "{name}");
        }
        assert!(
            rows.iter().all(|row| row["tokens"] == 110 && row["calls"][0]["reply"].is_string()),
            "{name}"
        );
        assert_eq!(rows[0]["prompt_version"], if name == "smoke-1" { 1 } else { 2 });
        desk.refuses("compare old.jsonl", "nothing to compare");
        desk.text("report old.jsonl --out old.html");
        assert!(
            !std::fs::read_to_string(desk.path("old.html")).unwrap().contains(r#""scene":null"#),
            "{name}"
        );
    }
}
