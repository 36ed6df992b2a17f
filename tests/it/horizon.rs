//! The adaptive suite, its rungs, and the later versions of the other suites.

use std::process::Command;

use serde_json::{Value, json};

use crate::benchmarks::{run_path, shortest, start};
use crate::databases::{Database, on_both_databases};
use crate::harness::*;
use crate::mcp::Agent;

on_both_databases!(
    a_run_moves_between_servers_and_racing_ones_deal_a_wave_once,
    an_expired_run_goes_on_with_losses_and_deals_nothing,
    a_row_pools_its_runs_and_tools_are_ranked_apart,
);

fn column(card: &Value, field: &str) -> Vec<Value> {
    card["tasks"].as_array().unwrap().iter().map(|task| task[field].clone()).collect()
}

/// Wins every board up to rung `reach`, and gives up the rest.
fn moves_for(task: &Value, reach: u64) -> Vec<String> {
    match task["state"]["rung"].as_u64().unwrap() <= reach {
        true => shortest(&task["state"]),
        false => vec!["give_up".to_owned()],
    }
}

/// Plays `count` tasks, and returns the last answer.
async fn climb(server: &Api, mut answer: Value, reach: u64, count: usize) -> Value {
    for _ in 0..count {
        let task = &answer["next_task"];
        answer = server.send(&path_of(task), json!({ "moves": moves_for(task, reach) })).await;
    }
    answer
}

#[tokio::test]
async fn an_mcp_agent_is_led_up_the_staircase_and_hears_the_rules_once() {
    let server = Server::start();
    let agent = Agent::connect(&server).await;
    let mut result = agent.result("start_benchmark", json!({ "suite": "horizon", "tools": "none" })).await;
    let (run, mut told) = (run_path(result.structured_content.as_ref().unwrap()), Vec::new());
    let card = loop {
        told.push(result.content[0].as_text().unwrap().text.clone());
        let answer = result.structured_content.unwrap();
        let task = &answer["next_task"];
        if task.is_null() {
            break answer["scorecard"].clone();
        }
        assert_eq!(task["state"]["solver_moves"], Value::Null);
        assert_eq!(task["state"]["task"]["actions_left"], task["state"]["task"]["terms"]["max_actions"]);
        result = agent
            .result("make_move", json!({ "session": task["session"], "moves": moves_for(task, 7) }))
            .await;
    };
    assert_eq!(
        told.iter().filter(|text| text.contains("Sort the nuts") && text.contains("Only the win")).count(),
        1
    );
    assert!(told[32].contains("(finished): horizon 7.5") && told[32].contains("\n32. rung "), "{}", told[32]);

    assert_eq!(column(&card, "rung")[..4], [2, 5, 8, 11]);
    assert_eq!((&card["ranked"], &card["tools"]), (&json!(true), &json!("none")));
    assert!(card["horizon"].is_number() && card["score"].is_null());
    for task in server.get(&run).await["tasks"].as_array().unwrap() {
        assert!((task["effort"].as_f64().unwrap() - task["rung"].as_f64().unwrap()).abs() <= 0.5);
        assert!(task["seconds"].is_number() && task["solver_moves"].is_number());
    }
}

#[tokio::test]
async fn a_seed_gives_every_agent_the_same_boards_on_a_rung() {
    let server = Server::start();
    let mut boards = Vec::new();
    for reach in [5, 6] {
        let run = start(&server, "a", json!({ "suite": "horizon", "seed": 3, "tasks": 12 })).await;
        let card = climb(&server, run, reach, 12).await["scorecard"].take();
        assert_eq!(card["ranked"], false);
        let on_rung_6 = card["tasks"].as_array().unwrap().iter().filter(|task| task["rung"] == 6);
        boards.push(on_rung_6.map(|task| task["board"].clone()).take(2).collect::<Vec<_>>());
    }
    assert!(boards[0] == boards[1] && boards[0][0] != boards[0][1], "{boards:?}");
    for (request, cause) in
        [(json!({ "tasks": 6 }), "multiple of 4"), (json!({ "solver_moves": true }), "hides par")]
    {
        let mut request = request;
        request["suite"] = "horizon".into();
        fails(server.posting("/runs", request), 400, "bad_request", cause).await;
    }
    let suites = server.get("/suites").await["suites"].take();
    assert_eq!(column(&json!({ "tasks": suites }), "name"), ["horizon", "smoke", "core", "ladder", "boole"]);
    assert_eq!(server.get("/leaderboard").await["suite"], suites[0]["id"]);
}

async fn a_run_moves_between_servers_and_racing_ones_deal_a_wave_once(database: Database) {
    let server = database.serve(&[]);
    let run = start(&server, "a", json!({ "suite": "horizon", "tasks": 8 })).await;
    climb(&server, run.clone(), 5, 4).await;
    drop(server);
    // As if the server had been killed between the wave's last move and the next deal.
    database.execute("DELETE FROM waves").await;
    database
        .execute(
            "DELETE FROM sessions WHERE replay NOT IN (SELECT replay FROM log WHERE lines LIKE '%!took%')",
        )
        .await;
    assert_eq!(database.rows_in("sessions").await, 4);

    let (one, other, path) = (database.serve(&[]), database.serve(&[]), run_path(&run));
    let (first, second) = tokio::join!(one.get(&path), other.get(&path));
    assert_eq!((&first["sessions"], column(&first, "rung").len()), (&second["sessions"], 8));
    assert_eq!(database.rows_in("sessions").await, 8);
    let halfway = climb(&one, first, 5, 2).await;
    assert_eq!(climb(&other, halfway, 5, 2).await["scorecard"]["finished"], true);
}

async fn an_expired_run_goes_on_with_losses_and_deals_nothing(database: Database) {
    let server = database.serve(&[]);
    let run = start(&server, "a", json!({ "suite": "horizon" })).await;
    climb(&server, run.clone(), 8, 5).await;
    drop(server);

    let server = database.serve(&["--idle-timeout", "100ms"]);
    let row = async || server.get("/leaderboard?suite=horizon").await["rows"][0].clone();
    eventually("the run is counted", async || row().await["runs"] == 1).await;
    let card = server.get(&run_path(&run)).await;
    assert_eq!((&card["outcomes"]["expired"], &card["next_task"]), (&json!(27), &json!(null)));
    assert!(card["horizon"].as_f64() < Some(3.0) && card["horizon"] == row().await["horizon"]);
    assert_eq!(database.rows_in("sessions").await, 8);
    let export =
        output(parlor().args(["export", run["run"].as_str().unwrap(), "--server", &server.base]), "");
    assert_eq!(export.lines().count(), 32);
}

async fn a_row_pools_its_runs_and_tools_are_ranked_apart(database: Database) {
    let server = database.serve(&[]);
    let mut cards = Vec::new();
    for (tools, reach) in [(None, 4), (Some("undeclared"), 6), (Some("code"), 0)] {
        let run = start(&server, "a", json!({ "suite": "horizon", "tools": tools })).await;
        cards.push(climb(&server, run, reach, 32).await["scorecard"].take());
    }
    let row = async |tools: &str| {
        let rows = server.get("/leaderboard?suite=horizon").await["rows"].take();
        rows.as_array().unwrap().iter().find(|row| row["tools"] == tools).unwrap().clone()
    };
    let (pooled, coded) = (row("undeclared").await, row("code").await);
    assert_eq!([&pooled["rank"], &pooled["runs"], &coded["rank"]], [1, 2, 1]);
    assert_eq!(coded["horizon_bound"], "below");
    let horizon = |of: &Value| of["horizon"].as_f64().unwrap();
    assert!(horizon(&cards[0]) < horizon(&pooled) && horizon(&pooled) < horizon(&cards[1]));

    output(
        parlor().args(["withdraw", cards[1]["id"].as_str().unwrap(), "--database", &database.location()]),
        "",
    );
    assert_eq!(row("undeclared").await["by_rung"], cards[0]["by_rung"]);
}

#[test]
fn the_runner_climbs_and_compare_gives_the_difference_of_horizons() {
    let folder = tempfile::tempdir().unwrap();
    let run = |line: &str| output(parlor().args(line.split(' ')).env("PARLOR_JOURNALS", folder.path()), "");
    let card: Value =
        serde_json::from_str(&run("bench --suite horizon --agent search:2^9 --seed 1 --json")).unwrap();
    assert_eq!(
        (&card["agent"], &card["tools"], column(&card, "rung").len()),
        (&json!("search:512"), &json!("code"), 32)
    );
    let compared: Value =
        serde_json::from_str(&run(&format!("compare {} greedy --json", card["id"].as_str().unwrap())))
            .unwrap();
    let lead = &compared["differences"][0];
    assert!(
        lead["significant"] == true && (2.0..6.0).contains(&lead["difference"].as_f64().unwrap()),
        "{lead}"
    );

    let card: Value =
        serde_json::from_str(&run("bench --suite core --agent greedy --tasks 8 --json")).unwrap();
    assert_eq!(
        (&card["baselines"][1]["agent"], &card["baselines"][1]["score"]),
        (&json!("greedy"), &card["score"])
    );
    assert!(run(&format!("compare greedy {}", card["id"].as_str().unwrap())).contains("+0.000"));
    let mut refused = parlor();
    assert!(
        complaint(refused.args(["bench", "--suite", "core", "--agent", "search:64"]))
            .contains("only Fix Bolto")
    );
}

#[tokio::test]
async fn a_rung_deals_training_boards_in_place_of_a_level() {
    let server = Server::start();
    let setup = json!({ "rung": 6, "seed": 2 });
    let session = server.begin("color-sort", setup.clone()).await;
    let won = server.send(&session, json!({ "moves": server.solution("color-sort", setup).await })).await;
    assert_eq!([&won["state"]["status"], &won["state"]["level"]], [&json!("won"), &json!(null)]);
    assert_eq!(server.send(&session, json!({ "move": "next" })).await["state"]["rung"], 7);
    for (game, setup, cause) in [
        ("ball-sort", json!({ "rung": 5 }), "takes no `rung`"),
        ("fix-bolto", json!({ "rung": 99 }), "`rung` must be from 1 to"),
        ("fix-bolto", json!({ "rung": 5, "level": 5 }), "leave out `level`"),
    ] {
        fails(server.posting(&format!("/{game}/new"), setup), 400, "bad_request", cause).await;
    }
    let generate = |flags: &str| {
        json_lines(&output(parlor().args(format!("generate --solutions --count 30 {flags}").split(' ')), ""))
    };
    assert!(generate("--rung 7").iter().all(|row| row["split"] == "train" && row["rung"] == 7));
    assert!(generate("--rung 7 --split test").iter().all(|row| row["split"] == "test"));
    assert!(generate("--rung 1").iter().all(|row| row["par"] == 1));
}

#[tokio::test]
async fn the_cap_hides_par_and_each_game_is_told_in_its_own_words() {
    let server = Server::start();
    let agent = Agent::connect(&server).await;
    let request = json!({ "suite": "smoke", "solver_moves": false, "legal_moves": false, "tasks": 5 });
    let mut task = agent.call("start_benchmark", request).await["next_task"].take();
    let mut tasks = Vec::new();
    while !task.is_null() {
        let next = server.send(&path_of(&task), json!({ "move": "give_up" })).await["next_task"].take();
        tasks.push(std::mem::replace(&mut task, next));
    }
    assert!(tasks[..3].iter().all(|task| task["state"]["task"]["actions_left"] == 36));
    assert!(!tasks[3]["rules"].as_str().unwrap().contains("A win"));
    assert_eq!(tasks[4]["state"]["actions_left"], tasks[4]["state"]["task"]["actions_left"]);
    assert_mentions(&tasks[4]["rules"], "overlap");
}

#[tokio::test]
async fn the_answer_says_which_move_of_a_list_lost() {
    let server = Server::start();
    let run = server.post("/runs", json!({ "suite": "horizon", "seed": 1 })).await;
    let task = format!("/fix-bolto/s/{}", run["tasks"][3]["session"].as_str().unwrap());
    let board = server.get(&task).await["state"]["bolts"].take();
    // The first legal move, again and again, soon loses a board of rung 11.
    let (copy, mut moves) = (server.begin("fix-bolto", json!({ "board": board })).await, Vec::new());
    let mut state = server.get(&copy).await["state"].take();
    while server
        .post("/fix-bolto/solve", json!({ "board": state["bolts"], "capacity": state["capacity"] }))
        .await["solvable"]
        == true
    {
        moves.push(state["legal_moves"][0].take());
        state = server.send(&copy, json!({ "move": moves.last() })).await["state"].take();
    }
    let losing = moves.len();
    moves.extend([json!("0-1"), json!("1-0")]);
    let answer = server.send(&task, json!({ "moves": moves })).await;
    assert_eq!([&answer["outcome"], &answer["losing_move"]], [&json!("lost"), &json!(losing)]);
}

#[test]
#[ignore = "needs ../shared/tools/effort.rs"]
fn shared_the_yardstick_puts_each_rung_within_1_of_its_number() {
    let folder = tempfile::tempdir().unwrap();
    let yardstick = folder.path().join("effort");
    output(
        Command::new("rustc")
            .args(["--edition", "2021", "-O", "../shared/tools/effort.rs", "-o"])
            .arg(&yardstick),
        "",
    );
    for rung in 1..=parlor_games::Rung::TOP.number() {
        let line = format!(
            "generate --solutions --split test --rung {rung} --count {}",
            match rung {
                ..14 => 10,
                14..18 => 2,
                _ => 1,
            }
        );
        let boards: String =
            json_lines(&output(parlor().args(line.split(' ')), "")).iter().map(as_letters).collect();
        let answers =
            output(Command::new(&yardstick).args([if rung < 18 { "16" } else { "6" }, "100000000"]), boards);
        let efforts: Vec<f64> =
            answers.lines().map(|line| line.split(' ').next().unwrap().parse().unwrap()).collect();
        let mean = efforts.iter().sum::<f64>() / efforts.len() as f64;
        println!("rung {rung}: {mean:.2}");
        assert!((mean - f64::from(rung)).abs() < 1.0);
    }
}

/// `4 ABCA CBBC CABA - -`.
fn as_letters(row: &Value) -> String {
    let stacks: Vec<Vec<String>> = serde_json::from_value(row["board"].clone()).unwrap();
    let mut colors = stacks.concat();
    colors.sort();
    colors.dedup();
    let letter = |color: &String| char::from(b'A' + colors.binary_search(color).unwrap() as u8);
    let word = |stack: &Vec<String>| {
        if stack.is_empty() { "-".to_owned() } else { stack.iter().map(letter).collect() }
    };
    format!("{} {}\n", row["capacity"], stacks.iter().map(word).collect::<Vec<_>>().join(" "))
}

#[tokio::test]
async fn over_mcp_a_task_is_brief_and_bare_and_its_rules_are_told_once() {
    let server = Server::start();
    let agent = Agent::connect(&server).await;
    let mut answers =
        vec![agent.call("start_benchmark", json!({ "suite": "horizon", "seed": 1, "tasks": 4 })).await];
    let task = answers[0]["next_task"].clone();
    assert_eq!(
        task["state"]["task"]["terms"],
        json!({ "scoring": "win", "max_actions": 60, "shows_par": false })
    );
    for (index, mv) in shortest(&task["state"]).into_iter().enumerate() {
        let brief = (index == 0).then_some(false);
        answers.push(
            agent.call("make_move", json!({ "session": task["session"], "move": mv, "brief": brief })).await,
        );
    }
    let (full, last) = (&answers[1]["state"], answers.last().unwrap());
    assert!(full["bolts"].is_array() && last["state"]["bolts"].is_null() && last["outcome"] == "won");
    assert!(last["next_task"]["state"]["bolts"].is_array());
    let all = json!(answers).to_string();
    assert_eq!(all.matches("Only the win counts").count(), 1);
    assert!(!["coins", "robot", "undo", "extra_bolt"].iter().any(|word| all.contains(word)), "{all}");
}
