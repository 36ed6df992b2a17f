use serde_json::json;

use crate::conformance::Table;
use crate::{Catalog, DealContext, DealError, PlayOptions, Setup, Status};

fn typed(game: &str, board: &str) -> Table {
    let stack = |word: &str| Vec::from_iter(word.chars().filter(|&letter| letter != '-'));
    Table::new(game, json!({ "board": Vec::from_iter(board.split(' ').map(stack)), "capacity": 4 }))
}

#[test]
fn levels_are_pinned() {
    insta::assert_snapshot!("color-sort", Table::pinned_levels("color-sort"));
    insta::assert_snapshot!("ball-sort", Table::pinned_levels("ball-sort"));
}

#[test]
fn the_built_in_levels_lie_in_their_tiers() {
    for level in 1..=30 {
        let (colors, tubes, par) =
            [(3, 5, 5..=10), (5, 7, 11..=17), (8, 10, 22..=27)][(level - 1) / 10].clone();
        let table = Table::new("color-sort", json!({ "level": level }));
        assert_eq!(
            (table.field("colors"), table.field("tubes").as_array().unwrap().len()),
            (colors.into(), tubes)
        );
        assert!(par.contains(&table.play.deal().par.unwrap()));
    }
}

#[test]
fn a_win_takes_no_more_pours_but_can_be_undone() {
    let mut table = Table::new("color-sort", json!({}));
    table.run("1-4,2-4,3-2,3-4,2-3,2-1,3-2,1-3");
    assert_eq!(table.refusal("2-1"), "this level is already won; undo, next or retry would work");
    table.run("undo");
    assert_eq!((table.play.status(), table.play.moves()), (Status::Playing, 7));
}

#[test]
fn stuck_does_not_wait_for_undos_to_run_out() {
    let mut table = typed("color-sort", "dcdc abda babb dcac -");
    table.run("2-5");
    assert_eq!(
        (table.play.status(), table.play.legal_move_texts()),
        (Status::Stuck, vec!["undo".into(), "retry".into()])
    );
}

#[test]
fn an_unsolvable_board_is_refused_from_the_wire_and_from_a_file() {
    let board = json!([["a", "b"], ["b", "a"]]);
    assert!(matches!(
        Table::try_new("color-sort", json!({ "board": board }), PlayOptions::default()),
        Err(DealError::Unsolvable)
    ));
    let mut catalog = Catalog::default();
    catalog.load_levels(&json!({ "levels": [{ "tube_capacity": 2, "tubes": board }] }).to_string()).unwrap();
    let deal = catalog.find("color-sort").unwrap().deal(&Setup::default(), DealContext::default());
    assert!(matches!(deal, Err(DealError::Unsolvable)));
}

#[test]
fn each_ball_counts_as_a_move() {
    let mut table = typed("ball-sort", "abbb baa a -");
    table.run("1-4");
    table.run("1-4x2");
    assert_eq!((table.field("tubes")[3].clone(), table.play.moves()), (json!(["b", "b", "b"]), 3));
    table.run("undo");
    assert_eq!(table.play.moves(), 1);
    assert_eq!(table.send(json!({ "from": 2, "to": 3, "count": 1 })).unwrap().text, "2-3");
}

#[test]
fn a_count_must_match_the_balls_and_the_room() {
    let mut table = typed("ball-sort", "abbb ab abb a -");
    assert!(table.refusal("3-5x3").starts_with("tube 3 has only 2 b balls on top"));
    assert!(table.refusal("1-2x3").starts_with("tube 2 has room for only 2"));
    assert!(table.refusal("1-5x0").starts_with("that is not a move"));
    assert!(Table::new("color-sort", json!({})).refusal("1-4x2").starts_with("this game takes no count"));
}

#[test]
fn balls_are_sorted_even_if_a_colour_lies_in_two_tubes() {
    let mut table = typed("ball-sort", "ab aa bb -");
    table.run("1-4");
    assert_eq!((table.play.status(), table.play.deal().par), (Status::Won, Some(1)));
}
