//! `parlor generate --solutions` and `parlor grade`.

use std::collections::HashSet;
use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use parlor_games::{Catalog, Dataset, PROMPT_VERSION};
use serde_json::{Value, json};

use crate::harness::*;
use crate::runner_mock::{Desk, Mock, Step, column, says, solution};

/// Won in three moves by `WIN`.
pub const SMALL: &str = "red blue\nblue red\n-";
pub const WIN: [&str; 3] = ["1-3", "2-1", "2-3"];

pub fn solutions(flags: &str) -> Vec<Value> {
    json_lines(&output(parlor().args(["generate", "--solutions"]).args(flags.split(' ')), ""))
}

pub fn grade(lines: &[Value]) -> Vec<Value> {
    json_lines(&output(
        parlor().arg("grade"),
        lines.iter().map(|line| format!("{line}\n")).collect::<String>(),
    ))
}

#[test]
fn every_generated_path_wins_its_board_at_par() {
    for game in ["fix-bolto", "color-sort", "ball-sort", "sp80"] {
        let mut lines = solutions(&format!("--game {game} --difficulty easy --count 4 --split train"));
        for line in &mut lines {
            line["moves"] = line["path"].clone();
        }
        let marks = grade(&lines);
        assert_eq!(marks.len(), 4);
        for (line, marks) in lines.iter().zip(marks) {
            assert!(line["text"].as_str().unwrap().lines().count() > 3, "{line}");
            assert_eq!((&marks["score"], &marks["solver_moves"]), (&json!(1.0), &line["par"]), "{marks}");
            assert_eq!(marks["review"]["accuracy"], 1.0);
        }
    }
}

#[test]
fn the_seed_alone_decides_the_boards() {
    let with_threads = |threads| {
        let order = "generate --solutions --colors 4 --count 200 --seed 3".split(' ');
        output(parlor().args(order).env("RAYON_NUM_THREADS", threads), "")
    };
    assert_eq!(with_threads("1"), with_threads("3"));
    assert_ne!(solutions("--seed 1"), solutions("--seed 2"));
}

#[test]
fn the_splits_share_out_a_shape_until_it_is_exhausted() {
    let boards = |split: &[&str]| {
        let order = "generate --solutions --colors 2 --capacity 3 --count 100".split(' ');
        let output = parlor().args(order).args(split).output().unwrap();
        let lines = json_lines(&String::from_utf8(output.stdout).unwrap());
        let message = String::from_utf8(output.stderr).unwrap();
        let cause =
            if lines.is_empty() { "none of".to_owned() } else { format!("exhausted after {} ", lines.len()) };
        assert!(!output.status.success() && message.contains(&cause), "{message}");
        lines.iter().map(Value::to_string).collect::<HashSet<_>>()
    };
    let (train, test) = (boards(&[]), boards(&["--split", "test"]));
    // There are 18 mixed boards, which renaming the colours and swapping the tubes gather into 6.
    assert_eq!(train.union(&test).count(), 6);
    assert!(train.iter().all(|line| line.contains(r#""split":"train""#)));
    assert!(solutions("--split test --count 5").iter().all(|line| line["split"] == "test"));
}

#[test]
fn moves_are_scored_by_the_rules_of_a_task() {
    let cases = [
        (json!("1-3, 2-1, 2-3"), json!(["won", 1.0, 3, 0, 0])),
        (json!("1-3 2-1 2-3 1-2"), json!(["won", 1.0, 3, 0, 1])),
        (json!(["1-3", "undo", {"from": 2, "to": 1}, "pardon?", "1-1", "2-3"]), json!(["won", 0.5, 6, 3, 0])),
        (json!(["1-3"]), json!(["gave_up", 0.0, 1, 0, 0])),
        (json!([]), json!(["gave_up", 0.0, 0, 0, 0])),
        (json!(["give_up", "1-3"]), json!(["gave_up", 0.0, 0, 0, 1])),
        (json!(vec!["1-1"; 14]), json!(["out_of_moves", 0.0, 12, 12, 2])),
    ];
    let lines: Vec<_> = cases.iter().map(|(moves, _)| json!({ "board": SMALL, "moves": moves })).collect();
    for ((moves, expected), marks) in cases.iter().zip(grade(&lines)) {
        let figures = ["outcome", "score", "actions", "refused", "unplayed"].map(|name| &marks[name]);
        assert_eq!(&json!(figures), expected, "{moves}");
    }
}

#[tokio::test]
async fn a_line_earns_what_the_same_moves_earn_in_a_benchmark() {
    let server = Server::start();
    let run = server.post("/runs", json!({ "suite": "ladder", "seed": 1, "tasks": 8 })).await;
    let mut lines = Vec::new();
    for task in run["tasks"].as_array().unwrap() {
        let session = format!("/fix-bolto/s/{}", task["session"].as_str().unwrap());
        let mut state = server.get(&session).await["state"].take();
        let (board, mut moves) = (state["bolts"].clone(), Vec::new());
        while state["status"] == "playing" {
            let legal = state["legal_moves"].as_array().unwrap();
            moves.push(legal.get(moves.len() * 7 % (legal.len() + 1)).cloned().unwrap_or(json!("0-0")));
            state = server.send(&session, json!({ "move": moves.last() })).await["state"].take();
        }
        lines.push(json!({ "game": "fix-bolto", "board": board, "moves": moves }));
    }
    let card = server.get(&format!("/runs/{}", run["run"].as_str().unwrap())).await;
    let marks = grade(&lines);
    for (task, marks) in card["tasks"].as_array().unwrap().iter().zip(&marks) {
        for name in ["outcome", "score", "actions", "progress", "solver_moves"] {
            assert_eq!(task[name], marks[name], "{name} of {marks}");
        }
    }
    let lost = marks.iter().find(|marks| marks["outcome"] == "lost").expect("careless play loses a board");
    assert_eq!(lost["review"]["first_fatal"], lost["review"]["moves"].as_array().unwrap().len());
}

#[test]
fn a_game_for_points_is_measured_against_the_reference_player() {
    let line = |moves: &[Value]| json!({ "game": "boole", "mode": "nibble", "seed": 4, "length": 8, "moves": moves });
    let mut moves = Vec::new();
    // Each review names the reference player's move, or grades the try as no worse.
    for _ in 0..8 {
        let tries = ["left", "right", "up", "down"].map(|mv| line(&[&moves[..], &[json!(mv)]].concat()));
        let last = |marks: &Value| marks["review"]["moves"].get(moves.len()).cloned();
        let graded: Vec<_> = grade(&tries).iter().filter_map(last).collect();
        let better = graded.iter().map(|mv| &mv["better"]).find(|better| !better.is_null());
        moves.push(better.unwrap_or(&graded[0]["move"]).clone());
    }
    let marks = grade(&[line(&moves), line(&[])]);
    assert_eq!((&marks[0]["outcome"], &marks[0]["review"]["estimate"]), (&json!("finished"), &json!(true)));
    assert_eq!((&marks[0]["score"], &marks[1]["score"]), (&json!(1.0), &json!(0.0)));
}

#[test]
fn a_bad_line_is_named_and_the_rest_goes_on() {
    let good = json!({ "id": "é", "prompt": "kept out", "board": SMALL, "moves": WIN }).to_string();
    let long = "x".repeat(3 << 20);
    let bad: [(&[u8], &str); 11] = [
        (b"{\"level\":", "not a JSON object"),
        (b"\xff\xff", "not a JSON object"),
        (long.as_bytes(), "over 1 MiB"),
        (br#"{"level":1}"#, "no `moves`"),
        (br#"{"level":1,"moves":5}"#, "`moves`"),
        (br#"{"level":1.5,"moves":[]}"#, "`level`: 1.5 is not a whole number"),
        (br#"{"game":"chess","level":1,"moves":[]}"#, "no game"),
        (br#"{"game":"boole","moves":[]}"#, "`seed`"),
        (br#"{"level":1,"length":5,"moves":[]}"#, "only a game for points"),
        (br#"{"board":[["a","b"],["b","a"]],"moves":[]}"#, "unsolvable"),
        (br#"{"game":"sp80","board":{},"moves":[]}"#, "`board`"),
    ];
    let mut input = format!("\u{feff}{good}\r\n \r\n").into_bytes();
    input.extend(bad.iter().flat_map(|(line, _)| [line, &b"\r\n"[..]].concat()).chain(good.bytes()));
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, input).unwrap();

    let output = parlor().arg("grade").arg(file.path()).output().unwrap();
    assert!(!output.status.success() && String::from_utf8(output.stderr).unwrap().contains("11 lines"));
    let answers = json_lines(&String::from_utf8(output.stdout).unwrap());
    let [first, faults @ .., last] = &answers[..] else { panic!("{answers:?}") };
    assert_eq!(json!([first["id"], first["score"], last["line"], last["score"]]), json!(["é", 1.0, 14, 1.0]));
    for ((number, fault), (_, cause)) in (3..).zip(faults).zip(bad) {
        assert_mentions(&fault["error"], &format!("line {number}: "));
        assert_mentions(&fault["error"], cause);
    }
}

#[test]
fn a_line_is_answered_before_the_next_is_sent() {
    let mut grader = parlor().arg("grade").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut answers = BufReader::new(grader.stdout.take().unwrap()).lines();
    for level in 1..=2 {
        writeln!(grader.stdin.as_ref().unwrap(), "{}", json!({ "level": level, "moves": [] })).unwrap();
        assert_eq!(json_lines(&answers.next().unwrap().unwrap())[0]["line"], level);
    }
    assert!(grader.wait().unwrap().success());
}

#[test]
fn many_lines_may_be_sent_before_any_answer_is_read() {
    let mut grader = parlor().arg("grade").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let line = json!({ "id": "x".repeat(1_000), "board": SMALL, "moves": WIN });
    grader.stdin.take().unwrap().write_all(format!("{line}\n").repeat(3_000).as_bytes()).unwrap();
    assert_eq!(BufReader::new(grader.stdout.take().unwrap()).lines().count(), 3_000);
    assert!(grader.wait().unwrap().success());
}

const FIGURES: [&str; 6] = ["outcome", "score", "actions", "refused", "progress", "solver_moves"];

fn figures(rows: &[Value]) -> Vec<Value> {
    rows.iter().map(|row| json!(FIGURES.map(|name| &row[name]))).collect()
}

#[test]
fn a_reply_stops_at_its_first_illegal_move() {
    let cases = [
        (json!("<think>1-2?</think>MOVES: 1→3, 2→1, 2→3, 1→2"), json!(["won", 1.0, 3, 0, 1])),
        (json!("MOVES: 1-3, 1-1, 2-1, 2-3"), json!(["gave_up", 0.0, 2, 1, 2])),
        (json!("Do not play 1-3."), json!(["gave_up", 0.0, 1, 1, 0])),
        (json!(null), json!(["gave_up", 0.0, 1, 1, 0])),
    ];
    let lines: Vec<_> = cases.iter().map(|(reply, _)| json!({ "board": SMALL, "reply": reply })).collect();
    for ((reply, expected), marks) in cases.iter().zip(grade(&lines)) {
        let figures = ["outcome", "score", "actions", "refused", "unplayed"].map(|name| &marks[name]);
        assert_eq!(&json!(figures), expected, "{reply}");
    }
    assert_eq!(grade(&[json!({ "board": SMALL, "moves": WIN, "reply": "kept out" })])[0]["score"], 1.0);
}

#[test]
fn leaving_the_review_out_changes_no_other_mark() {
    let mut lines = solutions("--colors 4 --empty 1 --count 20");
    let tries: Vec<_> = (0..20).map(|at| format!("{}-{}", at % 5 + 1, 5 - at / 4)).collect();
    for (at, line) in lines.iter_mut().enumerate() {
        let path = line["path"].as_array().unwrap();
        line["moves"] = path.iter().take(at).cloned().chain(tries.iter().map(|mv| json!(mv))).collect();
    }
    let input: String = lines.iter().map(|line| format!("{line}\n")).collect();
    let (mut reviewed, plain) =
        (grade(&lines), json_lines(&output(parlor().args(["grade", "--no-review"]), input)));
    for marks in &mut reviewed {
        marks.as_object_mut().unwrap().shift_remove("review").unwrap();
    }
    assert_eq!(reviewed, plain);
    assert!(["won", "lost"].iter().all(|outcome| plain.iter().any(|marks| marks["outcome"] == *outcome)));
    assert!(grade(&[json!({ "level": 1, "moves": [], "review": false })])[0].get("review").is_none());
}

#[test]
fn an_exported_task_earns_what_it_earned_in_its_run() {
    let desk = Desk::new();
    for run in [
        "smoke --agent optimal",
        "smoke --agent random",
        "boole --tasks 1 --agent greedy",
        "horizon --tasks 4 --agent search:64",
    ] {
        let mut rows = desk.export(&desk.json(&format!("bench --seed 1 --suite {run}")), "");
        rows.iter_mut().for_each(|row| row["review"] = false.into());
        assert_eq!(figures(&grade(&rows)), figures(&rows), "{run}");
    }
}

#[tokio::test]
async fn refusals_and_cut_off_replies_count_in_an_exported_task() {
    let (desk, win) = (Desk::new(), solution().join(", "));
    let (_, model) = Mock::start([says("Hm."), says(&win)]).await;
    let mut rows = desk.export(&desk.json(&format!("bench --suite ladder --seed 1 --tasks 1 {model}")), "");
    let slides = (0..12).map(|turn| says(["left, down", "right, up"][turn % 2]));
    let (_, model) = Mock::start(slides.chain([Step::CutOff])).await;
    rows.extend(
        desk.export(
            &desk.json(&format!("bench --suite boole --seed 1 --tasks 1 --max-tokens 10 {model}")),
            "",
        ),
    );
    let marks = grade(&rows);
    assert_eq!(column(&marks, "outcome"), json!(["won", "token_limit"]));
    assert!(marks[0]["refused"] == 1 && marks[1]["points"] != 0, "{marks:?}");
    assert_eq!(figures(&marks), figures(&rows));

    rows[1]["deal"]["board"] = 2.into();
    std::fs::write(desk.path("row"), rows[1].to_string()).unwrap();
    let refused = desk.command("grade row").output().unwrap();
    assert_mentions(&String::from_utf8(refused.stdout).unwrap().into(), "is damaged");
}

#[tokio::test]
async fn a_reply_earns_what_it_earns_as_a_plan() {
    let desk = Desk::new();
    let replies = [
        "No idea.",
        "MOVES: 1-4, 3-1, 3-4, 2-3, 1-2, 1-3",
        "1-4, 1-1, 2-5",
        "left, down x9, up",
        "left x8, launch",
    ];
    let (_, model) = Mock::start(replies.map(says)).await;
    let mut rows =
        desk.export(&desk.json(&format!("bench --suite smoke --seed 1 --protocol plan {model}")), "");
    rows.iter_mut().zip(replies).for_each(|(row, reply)| row["reply"] = reply.into());
    assert_eq!(figures(&grade(&rows)), figures(&rows));
    assert_eq!([&rows[1]["score"], &rows[4]["score"]], [1.0, 1.0]);
}

#[tokio::test]
async fn a_row_has_the_prompt_of_the_benchmark() {
    let (desk, (mock, model)) = (Desk::new(), Mock::start([says("No idea.")]).await);
    let card = desk.json(&format!("bench --suite ladder --seed 1 --tasks 1 --protocol plan {model}"));
    let exported = desk.export(&card, "").remove(0);
    let catalog = Catalog::default();
    let game = catalog.find("fix-bolto").unwrap();
    let options = serde_json::from_value(json!({ "board": exported["start"]["text"] })).unwrap();
    let row = json!(Dataset::read(game, options).unwrap().deal(0).unwrap().row(game));
    assert_eq!([&row["id"], &row["prompt"]], [&exported["board"], &mock.prompts()[0]]);
}

#[tokio::test]
async fn a_run_that_began_with_another_prompt_names_no_version() {
    for (began_with, named) in [(PROMPT_VERSION, json!(PROMPT_VERSION)), (1, Value::Null)] {
        let (desk, (_, model)) = (Desk::new(), Mock::start([]).await);
        desk.refuses(&format!("bench --suite ladder --tasks 2 --token-budget 1 {model}"), "pending");
        let [now, then] =
            [PROMPT_VERSION, began_with].map(|version| format!(r#""prompt_version":{version},"#));
        let journal = std::fs::read_to_string(desk.only_journal()).unwrap();
        std::fs::write(desk.only_journal(), journal.replacen(&now, &then, 1)).unwrap();
        assert_eq!(desk.json("bench --resume --token-budget 1000")["prompt_version"], named);
    }
}
