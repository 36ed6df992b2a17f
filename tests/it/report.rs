//! What `parlor report` writes, and `parlor compare` as a gate. `checks/web/report.ts` opens the page.

use serde_json::{Value, json};

use crate::runner_mock::*;

fn save(desk: &Desk, name: &str, card: &Value) {
    std::fs::write(desk.path(name), card.to_string()).unwrap();
}

/// The page, and the runs that its scripts are given.
fn report(desk: &Desk, runs: &str) -> (String, Value) {
    desk.text(&format!("report {runs} --out report.html"));
    let page = std::fs::read_to_string(desk.path("report.html")).unwrap();
    let data = page.split_once(r#"id="runs">"#).unwrap().1.split_once("</script>").unwrap().0;
    let runs = serde_json::from_str(data).unwrap();
    (page, runs)
}

#[test]
fn each_loss_is_kept_at_its_fatal_move_however_the_run_is_named() {
    let desk = Desk::new();
    let card = desk.json("bench --suite ladder --seed 1 --tasks 8 --agent random");
    let id = card["id"].as_str().unwrap();
    save(&desk, "saved.json", &card);
    let (page, runs) = report(&desk, id);
    assert!(page.contains(&format!("<b>{:.3}</b>", card["score"].as_f64().unwrap())));
    assert!(page.contains("<bdi>greedy</bdi> <small>baseline"));

    let lost: Vec<_> = desk.export(&card, "").into_iter().filter(|row| row["outcome"] != "won").collect();
    let losses = runs[0]["losses"].as_array().unwrap();
    assert_eq!(column(losses, "task"), column(&lost, "task"));
    assert!(lost.iter().any(|row| row["first_fatal"].is_u64()));
    for (loss, row) in losses.iter().zip(&lost) {
        assert_eq!(loss["fatal"]["turn"], row["first_fatal"]);
        if let Some(number) = row["first_fatal"].as_u64() {
            assert_eq!(
                [&loss["scene"]["before"]["moves"], &loss["scene"]["state"]["moves"]],
                [number - 1, number]
            );
        }
    }

    let journal = std::fs::read_to_string(desk.only_journal()).unwrap();
    let start: Value = serde_json::from_str(journal.lines().next().unwrap()).unwrap();
    assert!(!page.contains(start["start"]["run"].as_str().unwrap()));
    for run in ["saved.json".to_owned(), format!("runs/{id}.jsonl")] {
        assert!(report(&desk, &run).0 == page, "{run}");
    }
    desk.refuses("report saved.json --out ./saved.json", "is no report");
    desk.refuses("report saved.json --out no/report.html", "a folder that exists");
    desk.refuses("report missing.json --out report.html", "no file and no known run");
}

#[test]
fn a_game_that_is_dealt_again_from_its_seed_is_shown_where_it_ended() {
    let desk = Desk::new();
    let card = desk.json("bench --suite smoke --seed 100000000000000000000 --agent random");
    let (rows, (_, runs)) = (desk.export(&card, ""), report(&desk, card["id"].as_str().unwrap()));
    let mut losses = runs[0]["losses"].as_array().unwrap().iter();
    let loss = losses.rfind(|loss| loss["scene"]["state"]["game"] == "sp80").unwrap();
    let (row, state) = (&rows[loss["task"].as_u64().unwrap() as usize - 1], &loss["scene"]["state"]);
    assert_eq!(state["cups"], row["start"]["cups"]);
    assert_ne!(state["text"], row["start"]["text"]);
}

#[test]
fn a_scorecard_from_elsewhere_is_reported_without_boards_and_its_text_stays_text() {
    let (desk, name) = (Desk::new(), "</script><!--<u>&amp;");
    let mut card = Desk::new().json("bench --suite ladder --seed 1 --tasks 4 --agent random");
    (card["agent"], card["suite"]) = (json!(name), json!(name));
    save(&desk, "saved.json", &card);
    let (page, runs) = report(&desk, "saved.json");
    assert!(!page.contains("<u>") && page.contains("<bdi>&lt;/script&gt;&lt;!--&lt;u&gt;&amp;amp;</bdi>"));
    assert_eq!(runs[0]["name"], name);
    assert_eq!(runs[0]["losses"][0].get("scene"), Some(&Value::Null));
}

#[tokio::test]
async fn a_result_is_shown_with_what_the_model_was_allowed() {
    let (desk, (_mock, model)) = (Desk::new(), Mock::start([]).await);
    let limits = r#"--max-tokens 777 --extra-body {"effort":"low"}"#;
    let card = desk.json(&format!("bench --suite ladder --seed 1 --tasks 1 {model} {limits}"));
    let (page, _) = report(&desk, card["id"].as_str().unwrap());
    for words in
        ["tools: none · protocol: ", "token limit: 777", "extra body: {&quot;effort&quot;:&quot;low&quot;}"]
    {
        assert!(page.contains(words), "{words}");
    }
    assert!(!page.contains("127.0.0.1"));
}

/// Saves `card` as a run that wins none of `boards`, and makes that much progress on each.
fn save_losses(desk: &Desk, name: &str, card: &Value, boards: std::ops::Range<u32>, progress: Option<f64>) {
    let task = |board: u32| {
        let mut task = card["tasks"][0].clone();
        (task["board"], task["score"], task["progress"]) =
            (json!(board.to_string()), json!(0), json!(progress));
        task
    };
    let mut card = card.clone();
    card["tasks"] = boards.map(task).collect();
    save(desk, name, &card);
}

#[test]
fn the_gate_fails_only_when_the_last_run_is_clearly_worse_than_the_first() {
    let desk = Desk::new();
    let card = desk.json("bench --suite ladder --seed 1 --tasks 1 --agent random");
    for (name, progress) in
        [("far", Some(0.1)), ("nearly", Some(0.85)), ("near", Some(0.9)), ("points", None)]
    {
        save_losses(&desk, name, &card, 0..40, progress);
    }
    let gate = "compare --metric progress --fail-if-worse";
    for runs in ["far near", "near nearly", "near far near"] {
        assert_eq!(desk.json(&format!("{gate} {runs}"))["worse"], false, "{runs}");
    }
    assert_eq!(desk.json("compare near far --fail-if-worse")["differences"][0]["difference"], 0.0);
    assert_eq!(desk.json("compare near far --metric progress")["worse"], true);

    let failed = desk.command(&format!("{gate} near nearly far")).output().unwrap();
    let [table, verdict] = [failed.stdout, failed.stderr].map(|text| String::from_utf8(text).unwrap());
    assert_eq!(failed.status.code(), Some(1));
    assert!(table.contains("Paired boards: 40."), "{table}");
    assert!(verdict.contains("the last run is worse than the first, by 0.800"), "{verdict}");
    desk.refuses(&format!("{gate} near greedy"), "no progress of greedy");
    desk.refuses(&format!("{gate} near points"), "leave out --metric progress");
}

#[test]
fn progress_in_horizon_pairs_the_boards_that_both_runs_met() {
    let desk = Desk::new();
    let card = desk.json("bench --suite horizon --seed 1 --tasks 4 --agent greedy");
    for (name, boards, progress) in [("a", 0..8, 0.75), ("b", 5..13, 0.5), ("c", 20..28, 0.5)] {
        save_losses(&desk, name, &card, boards, Some(progress));
    }
    let pair = &desk.json("compare a b --metric progress")["differences"][0];
    assert_eq!(json!([pair["difference"], pair["boards"]]), json!([0.25, 3]));
    desk.refuses("compare a c --metric progress", "the same --seed");
}
