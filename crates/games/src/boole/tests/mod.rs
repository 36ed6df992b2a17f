mod players;
mod rules;
mod vectors;

use serde_json::json;

use super::grid::Grid;
use super::*;
use crate::conformance::Table;
use crate::{Deal, DealContext, Illegal, PlayOptions, Setup, Status};

const LEFT: Move = Move::Slide { direction: Direction::Left };

fn start(mode: Mode, seed: u64) -> State {
    Boole::start(&Deal::unnumbered(Board { mode, seed }, None), None)
}

/// Rows are split by `/`. Whatever is left out is empty.
fn grid(rows: &str) -> Grid {
    let mut cells = vec![vec![json!(0); 4]; 4];
    for (row, words) in cells.iter_mut().zip(rows.split('/')) {
        for (cell, word) in row.iter_mut().zip(words.split_whitespace()) {
            *cell = word.replace('.', "0").parse().unwrap_or_else(|_| word.into());
        }
    }
    Grid::read(&json!(cells)).unwrap()
}

fn position(mode: Mode, rows: &str) -> Position {
    Position { grid: grid(rows), ..Position::empty(mode) }
}

fn state(mode: Mode, rows: &str) -> State {
    let position = position(mode, rows);
    State { position, is_jammed: position.is_jammed(), ..start(mode, 0) }
}

fn fields(state: &State) -> Value {
    json!(Boole::fields(state, PlayOptions::default()))
}

#[test]
fn a_drawn_seed_fits_json_and_shows_in_no_field() {
    let deal = Boole::deal(&Setup::default(), DealContext::new(u64::MAX)).unwrap();
    assert_eq!((deal.seed, deal.drawn, deal.level), (Some((1 << 53) - 1), true, None));
    assert_eq!(json!(deal.board), json!({ "mode": "nibble", "seed": deal.seed }));
    let state = Boole::start(&deal, None);
    let shown = format!("{}{}{}", fields(&state), Boole::text(&state), picture::picture(&state));
    assert!(!shown.contains(&deal.board.seed.to_string()));
    assert!(!Table::new("boole", json!({ "seed": 0 })).play.deal().drawn);
}

#[test]
fn modes_are_found_by_name() {
    for mode in Mode::ALL {
        assert_eq!(Table::new("boole", json!({ "mode": mode.id().to_uppercase() })).field("mode"), mode.id());
    }
    assert_eq!(Table::new("boole", json!({ "mode": "tribit" })).play.deal().mode.as_deref(), Some("trit"));
    let error = Table::try_new("boole", json!({ "mode": "word" }), PlayOptions::default()).err().unwrap();
    assert!(error.to_string().starts_with("there is no mode \"word\"; choose crumb, trit,"), "{error}");
}

#[test]
fn a_move_that_changes_nothing_is_refused_and_draws_nothing() {
    let mut state = state(Mode::Nibble, "1 2 XOR");
    let mut untouched = state.clone();
    assert_eq!(Boole::play(&mut state, LEFT).err(), Some(Illegal("left changes nothing".into())));
    assert_eq!((state.position, state.words.draw()), (untouched.position, untouched.words.draw()));
}

#[test]
fn an_event_says_what_merged_where_and_what_it_paid() {
    let mut state = state(Mode::Gauntlet, "1 OR 2 / . NOT . 7 / 6 AND 1 / NOT NOT 6 6");
    let event = Boole::play(&mut state, LEFT).unwrap();
    assert_eq!(
        event.to_string(),
        format!(
            "Scored 42: 1 OR 2 = 3 (+3); NOT 7 overflowed (+21); 6 AND 1 = 0 vanished; two NOTs cancelled; \
            two 6s joined (+6, record bonus +12). Promoted to 4 bits. New {} at {}.",
            event.spawned.tile, event.spawned.at
        )
    );
    let event = json!(event);
    assert_eq!((&event["points"], &event["promoted_to"]), (&json!(42), &json!(4)));
    assert_eq!(
        event["merges"][1],
        json!({ "rule": "overflow", "tiles": ["NOT", 7], "from": [[1, 1], [1, 3]], "result": 0, "at": null,
            "points": 21, "bonus": 0, "promotion": true })
    );
    assert_eq!(
        event["merges"][4],
        json!({ "rule": "join", "tiles": [6, 6], "from": [[3, 2], [3, 3]], "result": 6, "at": [3, 0],
            "points": 18, "bonus": 12, "promotion": false })
    );
}

#[test]
fn an_event_holds_the_most_merges_that_a_move_can_make() {
    let mut state = state(Mode::Nibble, &["NOT 1 NOT 1"; 4].join("/"));
    assert_eq!(json!(Boole::play(&mut state, LEFT).unwrap())["merges"].as_array().unwrap().len(), 12);
}

#[test]
fn the_last_move_tells_the_final_score() {
    let mut state = start(Mode::Byte, 1);
    let mut sentence = String::new();
    while let Some(&mv) = Boole::legal_moves(&state).first() {
        assert!(!sentence.contains("jammed"));
        sentence = Boole::play(&mut state, mv).unwrap().to_string();
    }
    assert_eq!(Boole::status(&state), Status::Lost);
    assert!(sentence.ends_with(&format!("jammed: final score {}.", Boole::points(&state).unwrap())));
}

#[test]
fn tiles_of_a_high_record_are_marked() {
    for (rows, marked) in [("4 4 / 4", json!([])), ("5 5 / 5", json!([[0, 0], [1, 0]]))] {
        let mut state = state(Mode::Nibble, rows);
        Boole::play(&mut state, LEFT).unwrap();
        assert_eq!(fields(&state)["best_tiles"], marked);
    }
}

#[test]
fn the_old_ceiling_is_marked_for_one_move() {
    let mut state = state(Mode::Gauntlet, "2 / 1 OR 2 / 3");
    Boole::play(&mut state, LEFT).unwrap();
    assert_eq!(fields(&state)["promoted_tile"], json!([1, 0]));
    assert_eq!(fields(&Boole::state_from_json(&fields(&state)).unwrap()), fields(&state));
    Boole::play(&mut state, Direction::Right.into()).unwrap();
    assert_eq!(fields(&state)["promoted_tile"], Value::Null);
}

#[test]
fn an_impossible_state_is_not_recognized() {
    let faults = json!({
        "mode": "word", "bits": 5, "record": 16, "score": u64::MAX, "grid": grid("NOT 16").rows(),
    });
    for (name, value) in faults.as_object().unwrap() {
        let mut json = fields(&start(Mode::Nibble, 0));
        assert!(Boole::state_from_json(&json).is_some());
        json[name] = value.clone();
        assert!(Boole::state_from_json(&json).is_none(), "{name}");
    }
}

#[test]
fn the_picture_labels_every_tile_in_ascii() {
    let svg = picture::picture(&state(Mode::Byte, "1 255 XOR OR / AND NOT"));
    assert!(svg.is_ascii());
    for label in ["1", "00000001", "255", "11111111", "XOR", "OR", "AND", "NOT", "Score 0"] {
        assert!(svg.contains(&format!(">{label}<")), "{label}");
    }
}
