use super::*;
use crate::sp80::geometry::Point;

#[test]
fn the_top_rows_edges_walls_and_cups_block_a_piece_at_the_cost_of_an_action() {
    for (x, y, mv) in [(8, 3, "up"), (0, 5, "left"), (13, 5, "right"), (8, 14, "down"), (3, 11, "down")] {
        let mut state = start(json!({"pieces": [bar(x, y, 3)]}));
        assert_eq!(json!(run(&mut state, mv))["effect"], "blocked");
        assert_eq!((state.layout[0], state.actions_left), (Point::new(x, y), 29));
    }
}

#[test]
fn a_letter_selects_what_a_click_can_reach() {
    let mut state =
        start(json!({"pieces": [corner(8, 8, "left"), bar(8, 8, 3), bar(8, 9, 2), bar(1, 4, 2)]}));
    for (select, selected) in [("select B", 1), ("select piece a", 0), ("select  d", 3)] {
        run(&mut state, select);
        assert_eq!(state.selected, Some(selected));
    }
    for (select, cause) in [("select C", "covered"), ("select E", "the last is D")] {
        assert!(state.play(select.parse().unwrap()).unwrap_err().0.contains(cause));
    }
    assert_eq!(state.actions_left, 27);
    assert!("select 1".parse::<Move>().is_err());
}

#[test]
fn a_click_selects_the_first_box_that_holds_it() {
    let mut state =
        start(json!({"pieces": [corner(8, 8, "left"), bar(8, 8, 3), bar(8, 9, 2), bar(1, 4, 2)]}));
    assert_eq!(state.selected, Some(3));
    for (click, selected) in [("click 32 32", 0), ("click 43 35", 1), ("click 63 63", 1)] {
        run(&mut state, click);
        assert_eq!(state.selected, Some(selected));
    }
    assert_eq!(fields(&state)["pieces"][2]["click"], Value::Null);
    assert_eq!(state.legal_moves().len(), 4 + 3 + 1);
    assert!(state.play("click 64 0".parse().unwrap()).is_err());
    assert_eq!(state.actions_left, 27);
}

#[test]
fn the_margin_of_a_large_board_hits_nothing() {
    let mut state = start(json!({"size": 20, "pieces": [bar(0, 6, 3)]}));
    assert_eq!(json!(run(&mut state, "click 1 20"))["effect"], "missed");
    assert_eq!(json!(run(&mut state, "click 2 20"))["effect"], "selected");
}

#[test]
fn a_turned_level_is_played_and_reported_as_seen() {
    let mut state = start(json!({"rotation": 180}));
    assert_eq!(fields(&state)["pieces"][0]["box"], json!([3, 9, 3, 1]));
    run(&mut state, "left,up");
    assert_eq!(fields(&state)["pieces"][0]["box"], json!([2, 8, 3, 1]));
    assert_eq!(fields(&state)["cups"][0]["opening"], "down");
    assert_eq!(json!(run(&mut state, "click 8 32"))["effect"], "selected");
    assert_eq!(json!(run(&mut state, "launch"))["spills"], json!([[9, 0]]));
    assert_eq!(frame::frame(&state)[32][8], 9);
}

#[test]
fn a_failed_launch_selects_anew_and_the_fifth_loses_on_a_winning_layout() {
    let mut state = start(json!({"cups": [cup(5, 13, "up")], "pieces": [bar(10, 6, 3), bar(4, 6, 3)]}));
    run(&mut state, "click 42 26,launch");
    assert_eq!((state.selected, state.launches_left), (Some(1), 3));
    run(&mut state, "launch,launch,launch,left");
    assert!(state.status == Status::Playing && Launch::run(&state.board, &state.layout).wins());
    run(&mut state, "launch");
    assert_eq!(state.status, Status::Lost);
}

#[test]
fn the_last_action_loses_though_it_shows() {
    let level = json!({"action_budget": 2, "cups": [cup(5, 13, "up")], "pieces": [spout_bar(10, 6, 3, 0)]});
    let (mut slid, mut launched) = (start(level.clone()), start(level));
    run(&mut slid, "up");
    assert_eq!(frame::frame(&slid)[0][31..33], [14, 0]);
    run(&mut slid, "up");
    assert_eq!((slid.status, slid.layout[0]), (Status::Lost, Point::new(10, 4)));
    run(&mut launched, "up,launch");
    assert_eq!((launched.status, launched.selected, launched.launches_left), (Status::Lost, None, 4));
    let frame = frame::frame(&launched);
    assert_eq!([frame[20][44], frame[20][40], frame[24][40], frame[28][40]], [8, 4, 6, 12]);
}

#[test]
fn a_state_on_the_wire_is_recognized() {
    for level in 1..=8 {
        let mut state = State::new(generator::level(level, None).0);
        run(&mut state, "down,launch,left");
        let seen = Sp80::state_from_json(&fields(&state)).unwrap();
        assert_eq!((fields(&seen), &seen.layout), (fields(&state), &state.layout));
    }
    let mut broken = fields(&start(json!({})));
    broken["pieces"][0]["box"] = json!([250, 3, 250, 1]);
    assert!(Sp80::state_from_json(&broken).is_none());
}

#[test]
fn the_picture_is_ascii_and_names_each_piece() {
    let svg = picture::picture(&start(json!({"pieces": [bar(10, 6, 3), corner(3, 4, "left")]})));
    assert!(svg.is_ascii() && svg.starts_with("<svg ") && svg.ends_with("</svg>"));
    assert!(svg.contains("A: select with \"click 42 26\"") && svg.contains("B: selected"));
}
