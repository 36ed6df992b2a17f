use serde_json::{Value, json};

use crate::conformance::Table;
use crate::{DealError, PlayOptions, Status};

fn level(level: u32) -> Table {
    Table::new("fix-bolto", json!({ "level": level }))
}

fn purse(table: &Table) -> [Value; 3] {
    ["coins", "robot_parts", "score"].map(|name| table.field(name))
}

#[test]
fn levels_1_to_40_are_pinned() {
    insta::assert_snapshot!(Table::pinned_levels("fix-bolto"));
}

#[test]
fn colours_and_par_grow_with_the_level() {
    let colors = [1, 2, 3, 4, 5, 14, 15, 900].map(|number| level(number).field("colors"));
    assert_eq!(colors, [3, 3, 4, 4, 5, 9, 10, 10]);
    let pars: Vec<_> = (1..=35).map(|number| level(number).play.deal().par.unwrap()).collect();
    assert!(pars.is_sorted() && pars[0] == 10, "{pars:?}");
}

#[test]
fn a_move_carries_as_much_of_the_run_as_fits() {
    let board = json!([["b", "a", "a", "a"], ["b", "b", "a"], ["b"], []]);
    let mut table = Table::new("fix-bolto", json!({ "board": board }));
    table.run("0-1");
    assert_eq!(table.field("bolts"), json!([["b", "a", "a"], ["b", "b", "a", "a"], ["b"], []]));
    table.run("0-3");
    assert_eq!((table.field("bolts")[3].clone(), table.play.moves()), (json!(["a", "a"]), 2));
}

#[test]
fn a_refusal_says_why_and_what_would_work() {
    let mut table = level(1);
    table.run("1-3");
    for (mv, reason) in [
        ("5-1", "there is no bolt 5, as bolts count from 0 to 4"),
        ("4-4", "a move needs two different bolts, not bolt 4 twice"),
        ("4-1", "bolt 4 is empty"),
        ("0-2", "bolt 2 is full"),
        ("0-3", "bolt 3 shows yellow, and blue goes only onto blue or an empty bolt"),
        ("next", "next comes only after a win"),
    ] {
        assert_eq!(table.refusal(mv), format!("{reason}; 0-4, 1-4, 2-4 or 3-4 would work, among others"));
    }
}

#[test]
fn moves_are_read_as_people_type_them() {
    let table = level(1);
    let loose = json!({ "FROM": "0", "to": 3.0, "direction": null });
    for form in
        ["0 - 3", "0 3", "0->3", "0 → 3", "Move 0 to 3", "0,3"].map(Value::from).into_iter().chain([loose])
    {
        assert_eq!(table.clone().send(form).unwrap().text, "0-3");
    }
    for (form, cause) in [
        (json!("-1-3"), "cannot read \"-1-3\""),
        (json!("0-3 1-4"), "cannot read"),
        (json!({ "from": -1, "to": 3 }), "-1 is negative"),
        (json!({ "from": 0, "too": 3 }), "unknown field `too`"),
        (json!({ "type": "undo", "count": 2 }), "undo takes no other field"),
        (json!([0, 3]), "neither text nor an object"),
    ] {
        let refusal = table.clone().refusal(form);
        assert!(refusal.contains(cause), "{refusal}");
    }
}

#[test]
fn only_the_first_win_of_a_level_pays() {
    let mut table = level(1);
    table.win();
    assert_eq!(purse(&table), [40, 1, 300]);
    assert_eq!(table.play.legal_move_texts(), ["next", "retry"]);
    table.run("retry");
    table.win();
    assert_eq!(purse(&table), [40, 1, 300]);
    table.run("next");
    table.win();
    assert_eq!((table.play.deal().level, purse(&table)), (Some(2), [60, 2, 600].map(Value::from)));
}

#[test]
fn the_bonus_ends_two_moves_over_par() {
    for (detour, expected) in [("0-3,3-4,4-3", [40, 1, 250]), ("0-3,3-4,4-3,3-4", [30, 1, 230])] {
        let mut table = level(1);
        table.run(detour);
        table.win();
        assert_eq!(purse(&table), expected);
    }
}

#[test]
fn undos_are_rationed() {
    assert_eq!([3, 4].map(|number| level(number).play.undos_left()), [Some(9), Some(3)]);
    let mut table = level(4);
    assert!(table.refusal("undo").starts_with("there is no move to undo"));
    table.run("0-4,undo,0-4,undo,0-4,undo,0-4");
    assert!(table.refusal("undo").starts_with("no undo is left"));
    table.run("retry");
    assert_eq!(table.play.undos_left(), Some(3));
}

#[test]
fn undo_reaches_back_past_a_checkpoint() {
    let mut table = level(1);
    table.run("0-3");
    table.run(&["3-4,4-3"; 31].join(","));
    let before = table.play.text();
    table.run("1-4,2-3,undo,undo");
    assert_eq!((table.play.text(), table.play.moves()), (before, 63));
}

#[test]
fn the_extra_bolt_outlasts_undo_but_not_retry() {
    let mut table = level(1);
    table.run("0-3,extra_bolt,1-5,undo,undo");
    assert_eq!((table.field("bolts")[5].clone(), table.field("coins")), (json!([]), json!(0)));
    assert!(table.refusal("extra_bolt").starts_with("this level already has its extra bolt"));
    table.run("retry");
    assert_eq!((table.field("extra_bolt_used"), table.field("coins")), (json!(false), json!(0)));
    assert!(table.refusal("extra_bolt").starts_with("an extra bolt costs 20 coins and you have 0"));
}

fn letters(stacks: &str) -> Value {
    let stack = |word: &str| word.chars().filter(|&c| c != '-').map(String::from).collect::<Vec<_>>();
    json!({ "board": stacks.split(' ').map(stack).collect::<Vec<_>>() })
}

#[test]
fn stuck_needs_no_undo_left_and_the_extra_bolt_rescues_it() {
    let mut table = Table::new("fix-bolto", letters("dcdc abda babb dcac -"));
    table.run("1-4");
    assert_eq!(table.play.status(), Status::Playing);
    table.run("undo,1-4,undo,1-4,undo,1-4");
    assert_eq!(table.play.status(), Status::Stuck);
    assert_eq!(table.play.legal_move_texts(), ["extra_bolt", "retry"]);
    table.run("extra_bolt");
    table.win();
    assert_eq!(table.play.status(), Status::Won);
}

#[test]
fn a_custom_board_is_refused_only_if_the_extra_bolt_cannot_save_it() {
    assert_eq!(Table::new("fix-bolto", letters("dcdc abda babb dcac")).play.deal().par, None);
    let hopeless = Table::try_new("fix-bolto", letters("acad bbac bcda ddcb"), PlayOptions::default());
    assert!(matches!(hopeless, Err(DealError::Unsolvable)));
}
