//! `parlor solve`, `parlor generate` and `--levels`.

use std::collections::HashSet;

use serde::Deserialize;
use serde_json::{Value, json};

use crate::harness::*;

const LEVELS: &str = include_str!("../../levels.json");

fn solve(input: impl AsRef<[u8]>, flags: &[&str]) -> Vec<Value> {
    json_lines(&output(parlor().args(["solve", "--json"]).args(flags), input))
}

fn optima(input: impl AsRef<[u8]>, flags: &[&str]) -> Vec<Value> {
    solve(input, flags).into_iter().map(|mut answer| answer["moves"].take()).collect()
}

fn generate(flags: &str) -> String {
    output(parlor().arg("generate").args(flags.split(' ')), "")
}

#[test]
fn one_command_reproduces_the_built_in_levels() {
    assert_eq!(generate("--count 30"), LEVELS);
}

#[test]
fn a_level_file_is_answered_in_order_however_it_was_saved() {
    let answers = solve(LEVELS, &["--threads", "3"]);
    assert!(answers.iter().zip(1..).all(|(answer, id)| answer["id"] == id));
    let fields: Vec<_> = answers[0].as_object().unwrap().keys().collect();
    assert_eq!(fields[..7], ["id", "solvable", "unknown", "moves", "path", "states", "micros"]);

    let pretty = serde_json::to_string_pretty(&serde_json::from_str::<Value>(LEVELS).unwrap()).unwrap();
    let utf16: Vec<u8> = format!("\u{feff}{LEVELS}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let loose = LEVELS.replace("\"red\"", "\" Red\"").replace(":4,", ":\"4\",").replace("easy", "EASY");
    for saved in [format!("\u{feff}{}", pretty.replace('\n', "\r\n")).into_bytes(), utf16, loose.into_bytes()]
    {
        assert_eq!(optima(saved, &[]), optima(LEVELS, &[]));
    }
}

#[test]
fn the_text_draws_the_board_as_it_was_read() {
    let typed = "Level 1\ngreen green red red\ngreen blue red blue\nblue green blue red\n";
    insta::assert_snapshot!(output(parlor().args(["solve", "--top-first", "--empty", "2"]), typed));
}

#[test]
fn no_solution_and_unknown_are_told_apart() {
    let verdict = |board, flags| {
        solve(board, flags).into_iter().map(|a| json!([a["solvable"], a["unknown"], a["path"]])).next()
    };
    assert_eq!(verdict("acad bbac bcda ddcb -", &[]), Some(json!([false, false, null])));
    assert_eq!(verdict("DADC CABB ECED ABAC BEDE - -", &["--budget", "5"]), Some(json!([false, true, null])));
    assert_eq!(optima("BCCA ACAB ABCB -", &["--game", "ball-sort", "--goal", "unmixed"]), [15]);
}

#[test]
fn each_colour_can_be_asked_to_end_in_one_tube() {
    let board = "a b b\na a\nb\n-";
    let file = json!({ "levels": [{ "tubes": board }] }).to_string();
    for (input, goal_flag, goal, moves, words) in [
        (board, None, "one_tube", 3, "Goal: each colour in one tube"),
        (board, Some("--goal=unmixed"), "unmixed", 2, "Goal: no tube holds two colours"),
        (&file, None, "unmixed", 2, "Goal: no tube holds two colours"),
        (&file, Some("--goal=one-tube"), "one_tube", 3, "Goal: each colour in one tube"),
    ] {
        let flags = Vec::from_iter(["--game=ball-sort"].into_iter().chain(goal_flag));
        let answer = &solve(input, &flags)[0];
        assert_eq!((&answer["goal"], &answer["moves"]), (&json!(goal), &json!(moves)));
        let text = output(parlor().arg("solve").args(flags), input).into();
        assert_mentions(&text, words);
        assert_mentions(&text, &format!("  {moves}. "));
    }
}

#[test]
fn a_doubt_is_refused_with_the_flag_that_settles_it() {
    let file = tempfile::NamedTempFile::new().unwrap();
    for (board, cause, flag, value) in [
        ("a b b b a\nb a a b\n-", "tube 1 (line 1) has 5", "--uneven", None),
        ("ab\nba", "every tube is full", "--empty", Some("1")),
        ("aba\nba\n\nb", "line 3 is blank", "--empty", Some("0")),
        ("ab\nba\naa\nbb\n-", "no tube holds more than 2", "--capacity", Some("4")),
        ("- a\na b\n- b", "has a gap", "--top-first", None),
    ] {
        std::fs::write(&file, board).unwrap();
        let message = complaint(parlor().args(["solve", "--game=ball-sort"]).arg(file.path()));
        assert!(message.contains(cause) && message.contains(&format!("({flag})")), "{message}");
        let flags = Vec::from_iter(["--game=ball-sort", flag].into_iter().chain(value));
        assert_eq!(solve(board, &flags)[0]["unknown"], false, "{board}");
    }
    let upside_down = solve(r#"{"bottles":[[0,1],[2,1],[0,2]]}"#, &["--top-first"]);
    assert_eq!(upside_down[0]["stacks"], json!([["1"], ["1", "2"], ["2"]]));
}

#[tokio::test]
async fn the_api_solves_to_either_goal_and_shows_the_way_without_a_session() {
    let server = Server::start();
    let request = json!({ "board": "a b b\na a\nb", "goal": "one_tube", "steps": true, "empty_if_full": 2 });
    let answer = server.post("/ball-sort/solve", request).await;
    assert_eq!(answer["stacks"], json!([["a", "b", "b"], ["a", "a"], ["b"]]));
    assert_eq!(answer["start"]["tubes"], answer["stacks"]);
    let statuses: Vec<_> =
        answer["steps"].as_array().unwrap().iter().map(|step| &step["state"]["status"]).collect();
    assert_eq!(
        (json!(statuses), &answer["goal"]),
        (json!(["playing", "playing", "won"]), &json!("one_tube"))
    );

    let full = server.post("/color-sort/solve", json!({ "board": "ab\nba", "empty_if_full": 2 })).await;
    assert_eq!((&full["moves"], &full["assumed"][1]), (&json!(3), &json!("2 empty tubes were added.")));
    for (request, cause) in [
        (json!({ "goal": "unmixed" }), "only its own goal"),
        (json!({ "goal": "tidy" }), "`goal`: unknown variant"),
        (json!({ "level": -1 }), "`level`: -1 is negative"),
        (json!({ "levle": 1 }), "unknown field `levle`"),
    ] {
        fails(server.posting("/color-sort/solve", request), 400, "bad_request", cause).await;
    }
    assert_eq!(server.get("/replays").await["games"], json!([]));
}

#[tokio::test]
async fn a_misspelt_ball_is_refused_but_can_be_read_for_an_editor() {
    let (server, board) = (Server::start(), "red tan tan\ntan rde red\n-\n-");
    for route in ["/ball-sort/solve", "/ball-sort/new"] {
        fails(server.posting(route, json!({ "board": board })), 400, "bad_request", "rde in tube 2").await;
    }
    let read =
        server.post("/ball-sort/solve", json!({ "board": board, "uneven": true, "read_only": true })).await;
    assert_eq!((&read["stacks"][1], &read["unknown"]), (&json!(["tan", "rde", "red"]), &json!(true)));
}

#[test]
#[ignore = "needs ../shared; .ci/run runs it"]
fn shared_boards_are_read_or_refused() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../shared/cases/boards.jsonl");
    let cases = json_lines(&std::fs::read_to_string(path).unwrap());
    assert!(!cases.is_empty());
    for case in cases {
        let (input, name) = (case["input"].as_str().unwrap(), &case["name"]);
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, input).unwrap();
        let words = |field: &str| Vec::<String>::deserialize(&case[field]).unwrap_or_default();
        let ran = parlor().args(["solve", "--json"]).args(words("flags")).arg(file.path()).output().unwrap();
        let message = String::from_utf8(ran.stderr).unwrap();
        if ran.status.success() {
            let answer: Value = serde_json::from_slice(&ran.stdout).unwrap();
            assert_eq!(answer["stacks"], case["stacks"], "{name}");
            assert!(case["fewest"].is_null() || answer["moves"] == case["fewest"], "{name}: {answer}");
        } else {
            let names_cause = words("mentions").iter().any(|word| message.contains(word));
            assert!(
                names_cause || case["may_refuse"] == true && message.contains("line"),
                "{name}: {message}"
            );
        }
    }
}

#[test]
fn generated_levels_are_distinct_and_fit_the_order() {
    let order = "--game ball-sort --colors 4 --capacity 3 --empty 1 --min-moves 9 --max-moves 10 --count 20 --id 7 --seed 3";
    let text = generate(order);
    assert_eq!(text, generate(order));
    assert!(optima(&text, &[]).iter().all(|moves| moves == 9 || moves == 10));
    let levels = serde_json::from_str::<Value>(&text).unwrap()["levels"].take();
    let boards: HashSet<_> = levels.as_array().unwrap().iter().map(|level| &level["tubes"]).collect();
    assert_eq!((boards.len(), &levels[19]["id"], &levels[0]["tube_capacity"]), (20, &json!(26), &json!(3)));
}

#[test]
fn an_impossible_order_ends_with_a_message() {
    for (order, cause) in [
        ("--colors 2 --capacity 2 --min-moves 50", "widen the range"),
        ("--colors 2 --capacity 2 --count 9", "exhausted after 2 boards"),
        ("--colors 30", "at most 24 tubes"),
        ("--empty 0", "an empty tube"),
        ("--min-moves 9 --max-moves 3", "more than --max-moves"),
    ] {
        let message = complaint(parlor().arg("generate").args(order.split(' ')));
        assert!(message.contains(cause), "{message}");
    }
}

#[tokio::test]
async fn a_level_file_replaces_the_list_and_alters_no_stored_game() {
    let (database, file) = (crate::databases::Database::sqlite(), tempfile::NamedTempFile::new().unwrap());
    std::fs::write(
        &file,
        r#"{"levels":[{"id":1,"tube_capacity":2,"tubes":[["tea","ink"],["ink","tea"],[]]}]}"#,
    )
    .unwrap();
    let server = database.serve(&["--levels", file.path().to_str().unwrap()]);
    let session = server.begin("color-sort", json!({})).await;
    let state = server.send(&session, json!({ "move": "1-3" })).await["state"].take();
    assert_eq!((&state["tubes"][0], &state["solver_moves"]), (&json!(["tea"]), &json!(3)));

    let server = database.serve(&[]);
    assert_eq!(server.get(&session).await["state"], state);
    assert_eq!(server.send(&session, json!({ "moves": "2-1,2-3,next" })).await["state"]["level"], 2);
    fails(
        server.request(reqwest::Method::GET, &session.replace("color", "ball")),
        404,
        "wrong_game",
        "color-sort",
    )
    .await;
}

#[test]
fn completions_know_the_commands_and_the_games() {
    let script = output(parlor().args(["completions", "bash"]), "").into();
    for word in ["--max-moves", "fix-bolto", "ladder"] {
        assert_mentions(&script, word);
    }
    assert_mentions(&output(parlor().args(["completions", "zsh", "--colorsort"]), "").into(), "move-bulk");
}
