use super::*;

fn launch(changes: Value) -> Value {
    json!(run(&mut start(changes), "launch"))
}

fn spills(changes: Value) -> Value {
    launch(changes)["spills"].take()
}

#[test]
fn water_creeps_along_a_bar_left_first_and_falls_past_its_ends() {
    let launch = launch(json!({"pieces": [bar(5, 3, 3)]}));
    let start = json!([[[6, 1]], [[6, 2]], [[5, 2], [7, 2]], [[4, 2], [8, 2]], [[4, 3], [8, 3]]]);
    assert_eq!(launch["path"].as_array().unwrap()[..5], start.as_array().unwrap()[..]);
    assert_eq!((&launch["spills"], &launch["dry"]), (&json!([[4, 15], [8, 15]]), &json!([[1, 13]])));
}

#[test]
fn a_cup_is_fed_through_its_mouth_and_sheds_water_from_its_rim() {
    assert_eq!(launch(json!({"cups": [cup(5, 13, "up")]}))["fed"], json!([[6, 13]]));
    let rim = launch(json!({"cups": [cup(6, 13, "up")]}));
    assert_eq!((&rim["fed"], &rim["spills"]), (&json!([[7, 13]]), &json!([[5, 15]])));
}

#[test]
fn a_win_needs_every_cup_and_no_spill_but_an_open_edge_is_harmless() {
    for (changes, status) in [
        (json!({"cups": [cup(5, 13, "up")]}), Status::Won),
        (json!({"cups": [cup(5, 13, "up"), cup(0, 13, "up")]}), Status::Playing),
        (json!({"cups": [cup(6, 13, "up")]}), Status::Playing),
        (json!({"cups": [cup(6, 13, "up")], "walls": []}), Status::Won),
    ] {
        let mut state = start(changes);
        run(&mut state, "launch");
        assert_eq!(state.status, status);
    }
}

#[test]
fn corners_turn_water_in_their_notch_and_spread_it_elsewhere() {
    let walls = json!(["bottom", "left", "right"]);
    for (pieces, expected) in [
        (json!([corner(5, 5, "right")]), json!([[15, 5]])),
        (json!([corner(6, 5, "left")]), json!([[0, 5]])),
        (json!([corner(6, 5, "right")]), json!([[15, 5], [5, 15]])),
        // Heading right, it leaves through the underside.
        (json!([corner(5, 5, "right"), corner(10, 5, "left")]), json!([[10, 15]])),
        // Heading left, it turns up and leaves the board.
        (json!([corner(6, 5, "left"), corner(2, 5, "right")]), json!([])),
    ] {
        let level = json!({"walls": walls, "cups": [cup(12, 13, "up")], "pieces": pieces});
        assert_eq!(spills(level), expected, "{pieces}");
    }
}

#[test]
fn streams_cross_and_a_sideways_one_feeds_a_sideways_cup() {
    let cups = [cup(14, 4, "left"), cup(8, 13, "up")];
    let launch = launch(json!({"spouts": [6, 9], "cups": cups, "pieces": [corner(5, 5, "right")]}));
    assert_eq!((&launch["fed"], &launch["spills"]), (&json!([[14, 5], [9, 13]]), &json!([])));
}

#[test]
fn a_bars_spout_pours_unless_the_cell_below_is_filled() {
    let with = |other| spills(json!({"pieces": [other, spout_bar(10, 6, 3, 1)]}));
    assert_eq!(with(bar(10, 6, 3)), json!([[11, 15], [6, 15]]));
    assert_eq!(with(bar(10, 7, 3)), json!([[6, 15]]));
}

#[test]
fn of_overlapping_pieces_the_water_meets_the_first() {
    assert_eq!(spills(json!({"pieces": [corner(5, 5, "right"), bar(6, 6, 2)]})), json!([]));
    assert_eq!(spills(json!({"pieces": [bar(6, 6, 2), corner(5, 5, "right")]})), json!([[8, 15]]));
}
