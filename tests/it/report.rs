//! What `parlor report` writes. `checks/web/report.ts` opens the page.

use serde_json::{Value, json};

use crate::runner_mock::*;

fn save(desk: &Desk, name: &str, card: &Value) {
    std::fs::write(desk.path(name), card.to_string()).unwrap();
}

/// The page, and the entries that its scripts are given.
fn report(desk: &Desk, runs: &str) -> (String, Value) {
    desk.text(&format!("report {runs} --out report.html"));
    let page = std::fs::read_to_string(desk.path("report.html")).unwrap();
    let data = page.split_once(r#"id="entries">"#).unwrap().1.split_once("</script>").unwrap().0;
    let entries = serde_json::from_str(data).unwrap();
    (page, entries)
}

#[test]
fn each_loss_is_kept_at_its_fatal_move_however_the_run_is_named() {
    let desk = Desk::new();
    let card = desk.json("bench --suite ladder --seed 1 --tasks 8 --agent random");
    let id = card["id"].as_str().unwrap();
    save(&desk, "saved.json", &card);
    let (page, entries) = report(&desk, id);
    assert!(page.contains(&format!("<b>{:.3}</b>", card["score"].as_f64().unwrap())));
    assert!(page.contains("<bdi>greedy</bdi> <small>baseline"));

    let lost: Vec<_> = desk.export(&card, "").into_iter().filter(|row| row["outcome"] != "won").collect();
    let losses = entries[0]["runs"][0]["losses"].as_array().unwrap();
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
    let (rows, (_, entries)) = (desk.export(&card, ""), report(&desk, card["id"].as_str().unwrap()));
    let mut losses = entries[0]["runs"][0]["losses"].as_array().unwrap().iter();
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
    let (page, entries) = report(&desk, "saved.json");
    assert!(!page.contains("<u>") && page.contains("<bdi>&lt;/script&gt;&lt;!--&lt;u&gt;&amp;amp;</bdi>"));
    assert_eq!(entries[0]["label"], name);
    assert_eq!(entries[0]["runs"][0]["losses"][0].get("scene"), Some(&Value::Null));
}

#[tokio::test]
async fn a_result_is_shown_with_what_the_model_was_allowed() {
    let (desk, (_mock, model)) = (Desk::new(), Mock::start([]).await);
    let limits = r#"--max-tokens 777 --extra-body {"effort":"low"}"#;
    let card = desk.json(&format!("bench --suite ladder --seed 1 --tasks 1 {model} {limits}"));
    let (page, _) = report(&desk, card["id"].as_str().unwrap());
    for words in ["tools: none (declared)", "at most 777 tokens a reply", "effort low"] {
        assert!(page.contains(words), "{words}");
    }
    assert!(!page.contains("127.0.0.1"));
}

#[tokio::test]
async fn runs_share_a_row_and_what_they_spent_is_divided_by_the_tasks_played() {
    let (desk, (_mock, model)) = (Desk::new(), Mock::start([]).await);
    let card = desk.json(&format!("bench --suite horizon --seed 1 --tasks 4 {model} --price 1000,1000"));
    let variation = |id: &str, change: &dyn Fn(&mut Value)| {
        let mut card = card.clone();
        card["id"] = json!(id);
        for task in card["tasks"].as_array_mut().unwrap() {
            (task["tokens"], task["cost"]) = (json!(600), json!(0.5));
        }
        change(&mut card);
        save(&desk, id, &card);
    };
    variation("one", &|_| {});
    variation("two", &|_| {});
    variation("enforced", &|card| {
        (card["settings"]["tools_enforced"], card["tools_enforced"]) = (json!(true), json!(true))
    });
    variation("begun", &|card| {
        card["finished"] = json!(false);
        for task in &mut card["tasks"].as_array_mut().unwrap()[1..] {
            (task["outcome"], task["tokens"], task["cost"]) = (json!("pending"), json!(30), json!(0));
        }
    });
    let (page, entries) = report(&desk, "one two one enforced begun");
    let entries = entries.as_array().unwrap();
    assert_eq!(column(entries, "variant"), json!(["declared", "enforced", "declared, unfinished"]));
    assert_eq!(entries[0]["runs"].as_array().unwrap().len(), 2);
    assert_eq!(json!([entries[2]["tokens_per_task"], entries[2]["cost_per_task"]]), json!([600.0, 0.5]));
    assert!(page.contains("tools: none (enforced)") && !page.contains(">Wins</th>"));
}
