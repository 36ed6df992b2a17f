//! The baselines through `parlor bench`, and what `compare` and `export` make of runs.

use std::ops::Range;

use serde_json::{Value, json};

use crate::harness::*;
use crate::runner_mock::*;

fn id(card: &Value) -> &str {
    card["id"].as_str().unwrap()
}

#[test]
fn optimal_scores_1_in_every_game_in_process_and_on_a_throttled_server() {
    let (desk, server) = (Desk::new(), Server::with(&["--rate-limit", "20"]));
    let line = "bench --suite smoke --seed 1 --agent optimal --hide-legal-moves";
    let (here, there) = (desk.json(line), desk.json(&format!("{line} --server {}", server.base)));
    assert_eq!((&here["score"], &there["by_game"]), (&json!(1.0), &here["by_game"]));
    drop(server);
    assert_eq!(column(&desk.export(&here, ""), "grades"), column(&desk.export(&there, ""), "grades"));
    let table = desk.text(&format!("bench --resume {}", id(&there)));
    assert!(
        table.lines().nth(5).unwrap().starts_with("5     sp80") && table.contains("\noptimal  "),
        "{table}"
    );
}

#[test]
fn a_reserved_name_needs_its_token() {
    let (desk, token) = (Desk::new(), "a-token-only-for-this-test");
    std::fs::write(desk.path("keys"), format!("ada {token}\n")).unwrap();
    let server = Server::spawn(&mut desk.command("serve --keys keys"));
    let line = format!("bench --suite ladder --tasks 1 --agent greedy --name ada --server {}", server.base);
    desk.refuses(&line, "reserved");
    assert!(output(desk.command(&line).env("PARLOR_TOKEN", token), "").contains("\nada "));
    assert!(!std::fs::read_to_string(desk.only_journal()).unwrap().contains(token));
}

#[test]
fn compare_pairs_runs_and_refuses_those_that_differ() {
    let desk = Desk::new();
    let run = |flags: &str| desk.json(&format!("bench --suite ladder --tasks 2 {flags}"));
    let (best, worst) = (run("--seed 1 --agent optimal"), run("--seed 1 --agent random"));
    std::fs::write(desk.path("worst.json"), worst.to_string()).unwrap();
    let pair = &desk.json(&format!("compare runs/{}.jsonl worst.json", id(&best)))["differences"][0];
    let gap = 1.0 - worst["score"].as_f64().unwrap();
    assert!(gap > 0.0 && (pair["difference"].as_f64().unwrap() - gap).abs() < 1e-9, "{pair}");
    assert_eq!(pair["significant"], false);
    let three = desk.json(&format!("compare {} {} greedy", id(&best), id(&worst)));
    assert!(three["differences"][0]["ci95"][0].as_f64() < pair["ci95"][0].as_f64(), "{three}");

    let hidden = run("--agent random --seed 1 --hide-par");
    desk.refuses(&format!("compare worst.json {}", id(&hidden)), "different settings");
    std::fs::write(desk.path("notes.txt"), "notes").unwrap();
    desk.refuses("compare worst.json notes.txt", "neither a journal nor the output");
    std::fs::write(desk.path("new.jsonl"), "{\"start\":{\"version\":3}}\n").unwrap();
    desk.refuses("compare worst.json new.jsonl", "version 3");
}

/// Saves scorecards that differ from a real one in their names and their tasks.
struct Forge {
    desk: Desk,
    card: Value,
}

impl Forge {
    fn new(suite: &str) -> Self {
        let desk = Desk::new();
        Self { card: desk.json(&format!("bench --suite {suite} --seed 1 --tasks 4 --agent random")), desk }
    }

    /// The file is named `id`, which is the agent's name, and then perhaps `-EFFORT` and `.NUMBER`.
    fn save(&self, id: &str, boards: Range<u32>, score: impl Fn(u32) -> f64) {
        let task = |board: u32| {
            let mut task = self.card["tasks"][0].clone();
            (task["board"], task["score"]) = (json!(board.to_string()), json!(score(board)));
            task["outcome"] = json!(if score(board) > 0.0 { "won" } else { "lost" });
            task["progress"] = json!(0.5_f64.midpoint(score(board)));
            if task["rung"].is_u64() {
                task["rung"] = json!(3 + board % 4);
            }
            task
        };
        let (mut card, player) = (self.card.clone(), id.split('.').next().unwrap());
        let (name, effort) = player.split_once('-').unzip();
        (card["id"], card["agent"]) = (json!(id), json!(name.unwrap_or(player)));
        card["settings"]["extra_body"] =
            json!(effort.map(|level| json!({ "reasoning": { "effort": level } })));
        card["tasks"] = boards.map(task).collect();
        std::fs::write(self.desk.path(id), card.to_string()).unwrap();
    }

    fn lead(&self, line: &str) -> Value {
        self.desk.json(&format!("compare {line}"))["differences"][0].take()
    }

    /// The labels in each comparison.
    fn pairs(&self, line: &str) -> Vec<String> {
        let all = self.desk.json(&format!("compare {line}"));
        let label =
            |place: &Value| all["entries"][place.as_u64().unwrap() as usize]["label"].as_str().unwrap();
        let pairs = all["differences"].as_array().unwrap().iter();
        pairs.map(|pair| format!("{} : {}", label(&pair["a"]), label(&pair["b"]))).collect()
    }
}

fn width(lead: &Value) -> f64 {
    lead["ci95"][1].as_f64().unwrap() - lead["ci95"][0].as_f64().unwrap()
}

#[test]
fn runs_pool_across_seeds_and_boards_are_paired_where_they_are_shared() {
    let forge = Forge::new("ladder");
    for (number, boards) in [(1, 0..20), (2, 20..40), (3, 40..60)] {
        forge.save(&format!("a.{number}"), boards.clone(), |board| f64::from(board % 4 < 3));
        forge.save(&format!("b.{number}"), boards, |board| f64::from(board % 4 < 2));
    }
    let leads = ["a.1 b.1 a.2 b.2", "a.1 a.2 b.2 b.3", "a.1 b.1", "a.1 b.2"].map(|runs| forge.lead(runs));
    assert!(leads.iter().all(|lead| (lead["difference"].as_f64().unwrap() - 0.25).abs() < 1e-9), "{leads:?}");
    assert_eq!(column(&leads, "boards"), json!([40, 20, 20, 0]));
    assert_eq!(column(&leads, "unpaired_boards"), json!([0, 40, 0, 40]));
    assert!(width(&leads[0]) < width(&leads[1]) && width(&leads[2]) < width(&leads[3]), "{leads:?}");
    assert_eq!(forge.lead("a.1 a.2 b.2 a.2 b.3 b.3"), leads[1]);

    let table = forge.desk.text("compare b.1 b.2 a.1 a.2");
    assert!(
        table.lines().nth(1).is_some_and(|row| row.contains("-0.250") && row.ends_with("40 of 40       a")),
        "{table}"
    );
}

#[test]
fn the_tasks_that_an_unclear_result_asks_for_settle_it() {
    let forge = Forge::new("ladder");
    let lead = |tasks: u64| {
        forge.save("a", 0..tasks as u32, |board| f64::from(board % 10 < 6));
        forge.save("b", 0..tasks as u32, |board| f64::from((2..7).contains(&(board % 10))));
        forge.lead("a b")
    };
    let more = lead(40)["more_tasks"].as_u64().unwrap();
    assert!(forge.desk.text("compare a b").contains(&format!("unclear: about {more} more tasks each")));
    assert_eq!([&lead(40 + more / 30 * 10)["significant"], &lead(40 + more)["significant"]], [false, true]);
}

#[test]
fn horizons_pool_and_a_board_that_is_played_again_adds_no_certainty() {
    let forge = Forge::new("horizon");
    for (id, boards) in [("a.1", 0..16), ("a.2", 16..32), ("a.3", 0..16), ("a.4", 32..48)] {
        forge.save(id, boards, |board| f64::from(board % 4 < 2 || board % 16 == 2));
    }
    let [two, again, three] =
        ["", "a.3", "a.4"].map(|more| forge.lead(format!("--against greedy a.1 a.2 {more}").trim()));
    assert!(again == two && width(&three) < width(&two), "{two} {again} {three}");

    forge.save("b", 13..21, |_| 0.0);
    assert_eq!(forge.lead("a.1 b --metric progress")["boards"], 3);
    forge.desk.refuses("compare a.4 b --metric progress", "the same --seed");
    forge.desk.refuses("compare a.1 greedy --metric progress", "no progress of greedy");
}

#[test]
fn efforts_are_told_apart_and_against_makes_only_its_own_comparisons() {
    let forge = Forge::new("ladder");
    for id in ["m-low", "m-high", "m", "n"] {
        forge.save(id, 0..10, |board| f64::from(board % 2));
    }
    assert_eq!(forge.pairs("m-low m-high m n").len(), 6);
    assert_eq!(
        forge.pairs("n m-low m-high m --against n"),
        ["m (low) : n", "m (high) : n", "m (default) : n"]
    );
    assert_eq!(forge.pairs("m-low n --against greedy"), ["m : greedy", "n : greedy"]);
    forge.desk.refuses("compare m-low m-high n --against o", "one of: m (low), m (high), n");
}

#[test]
fn the_gate_sets_the_last_name_against_the_first_and_is_widened_by_nothing_else() {
    let forge = Forge::new("ladder");
    for (id, score) in [
        ("old", 0.9),
        ("same", 0.85),
        ("bad", 0.1),
        ("m-low", 0.1),
        ("m-high", 0.9),
        ("n-low", 0.1),
        ("n-high", 0.9),
    ] {
        forge.save(id, 0..40, |_| score);
    }
    for runs in ["bad old", "old same", "old bad same", "m-high m-low n-high n-low"] {
        assert_eq!(forge.desk.json(&format!("compare {runs} --fail-if-worse"))["worse"], false, "{runs}");
    }
    assert_eq!(forge.lead("old bad same --fail-if-worse")["ci95"], forge.lead("old same")["ci95"]);
    assert_eq!(forge.desk.json("compare old bad --metric progress")["worse"], true);
    forge.desk.refuses("compare old same bad --fail-if-worse", "bad is worse than old, by 0.800");
    forge.desk.refuses("compare old m-low m-high --fail-if-worse", "m (low) is worse than old");
    forge.desk.refuses("compare old bad old --fail-if-worse", "put the name to be judged last");
}

#[test]
fn with_one_name_the_gate_sets_the_last_run_against_the_earlier_ones() {
    let forge = Forge::new("ladder");
    for (id, boards, score) in
        [("a.1", 0..20, 0.9), ("a.2", 20..40, 0.9), ("a.3", 40..60, 0.1), ("a-low", 0..20, 0.1)]
    {
        forge.save(id, boards, |_| score);
    }
    for runs in ["a.1 a.2 a.3", "a.3 a.1 a.2 a.3", "a.1 a.2 a-low"] {
        let verdict = "a (last run) is worse than a (earlier), by 0.800";
        forge.desk.refuses(&format!("compare {runs} --fail-if-worse"), verdict);
    }
    assert_eq!(forge.pairs("a.3 a.2 a.1 --fail-if-worse"), ["a (earlier) : a (last run)"]);
    for runs in ["a.1", "a.1 a.1"] {
        forge.desk.refuses(&format!("compare {runs} --fail-if-worse"), "nothing to compare");
    }
}

#[tokio::test]
async fn a_row_for_each_run_has_the_same_columns_in_every_format() {
    let (desk, (_mock, model)) = (Desk::new(), Mock::start([]).await);
    let climber = desk.json("bench --suite horizon --seed 1 --tasks 4 --agent greedy");
    let thinker = desk.json(&format!(
        r#"bench --suite ladder --tasks 2 {model} --price 1,2 --extra-body {{"reasoning_effort":"low"}}"#
    ));
    std::fs::write(desk.path("saved.json"), thinker.to_string()).unwrap();
    let export =
        |format: &str| desk.text(&format!("export {} saved.json --per run --format {format}", id(&climber)));
    let (rows, schema) =
        (json_lines(&export("jsonl")), serde_json::from_str::<Value>(&export("schema")).unwrap());
    assert_eq!(column(&rows, "horizon"), json!([climber["horizon"], null]));
    assert_eq!(column(&rows, "score"), json!([null, thinker["score"]]));
    assert_eq!(column(&rows, "reasoning_effort"), json!([null, "low"]));
    assert_eq!(column(&rows, "tokens_per_task"), json!([null, thinker["tokens"].as_f64().unwrap() / 2.0]));

    let csv = export("csv");
    let heads: Vec<_> = csv.lines().next().unwrap().split(',').collect();
    assert!(rows.iter().chain([&schema]).all(|row| row.as_object().unwrap().keys().eq(&heads)));
    assert_eq!(desk.text("export saved.json --per run --format schema"), export("schema"));
}

#[tokio::test]
async fn a_run_without_a_journal_is_exported_and_keeps_its_seed_until_it_ends() {
    let desk = Desk::new();
    let server = Server::spawn(&mut desk.command("serve"));
    let request = server.posting("/runs", json!({ "suite": "ladder", "tasks": 1 }));
    let started = ok(request.header("x-agent-name", "=1+1")).await;
    let run = started["run"].as_str().unwrap();
    let export = || json_lines(&desk.text(&format!("export {run} --server {}", server.base))).remove(0);
    let early = export();
    assert_eq!(json!([early["outcome"], early["seed"], early["grades"]]), json!(["pending", null, null]));
    desk.refuses(&format!("compare {run} {run}"), "unfinished");

    let task = &started["next_task"];
    server.send(&path_of(task), json!({ "moves": [task["state"]["legal_moves"][0], "give_up"] })).await;
    let row = export();
    assert!(
        row["seed"].is_string() && row["grades"][0]["grade"].is_string() && row["start"]["bolts"].is_array()
    );
    assert!(!row.to_string().contains(run));
    drop(server);

    let public = row["run"].as_str().unwrap();
    assert_eq!(json_lines(&desk.text(&format!("export {public}"))), std::slice::from_ref(&row));
    let csv = desk.text(&format!("export {public} --format csv --per move"));
    assert!(csv.starts_with("run,agent,suite,task,game,move,grade,") && csv.contains(",'=1+1,"), "{csv}");
}
