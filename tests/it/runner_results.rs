//! The baselines through `parlor bench`, and what `compare` and `export` make of runs.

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
    let three = desk.json(&format!("compare {0} {1} {1}", id(&best), id(&worst)));
    assert!(three["differences"][0]["ci95"][0].as_f64() < pair["ci95"][0].as_f64(), "{three}");

    for (flags, cause) in [("--seed 2", "different boards"), ("--seed 1 --hide-par", "different settings")] {
        desk.refuses(&format!("compare worst.json {}", id(&run(&format!("--agent random {flags}")))), cause);
    }
    std::fs::write(desk.path("notes.txt"), "notes").unwrap();
    desk.refuses("compare worst.json notes.txt", "neither a journal nor the output");
    std::fs::write(desk.path("new.jsonl"), "{\"start\":{\"version\":3}}\n").unwrap();
    desk.refuses("compare worst.json new.jsonl", "version 3");

    for (name, score) in [("wins", 1.0), ("losses", 0.0)] {
        let mut card = best.clone();
        let task = |board: u32| {
            let mut task = best["tasks"][0].clone();
            (task["board"], task["score"]) = (json!(board.to_string()), json!(score));
            task
        };
        (card["agent"], card["tasks"]) = (json!(name), (0..20).map(task).collect());
        std::fs::write(desk.path(name), card.to_string()).unwrap();
    }
    let table = desk.text("compare losses wins");
    assert!(
        table.lines().nth(1).is_some_and(|row| row.contains("-1.000") && row.ends_with("wins")),
        "{table}"
    );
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
