use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use crate::games::conformance::Table;
use crate::games::{DealError, Terms};

fn read(game: &str, setup: Value) -> Result<Value, DealError> {
    Table::try_new(game, setup, Terms::default())
        .map(|table| json!([table.field("capacity"), table.field("tubes")]))
}

fn typed(text: &str) -> Value {
    read("color-sort", json!({ "board": text })).unwrap_or_else(|error| panic!("{text}: {error}"))
}

#[test]
fn words_read_the_same_however_they_were_typed_or_saved() {
    let expected = json!([3, [["red", "red", "blue"], ["blue", "blue", "red"], []]]);
    for text in [
        "red red blue\nblue blue red\n-",
        "\u{feff}My level 7\r\n\r\nRed,RED,blue\r\n\r\nblue, blue, red\r\nEmpty\r\n",
        "Stuck on this\nsince Monday\nred;red;blue;;\nblue;blue;red;;\n-;-;-;;\n;;;;",
        "red\tred\tblue\rblue\tblue\tred\r[]",
        "tube,bottom,middle,top\n1,red,red,blue\n2,blue,blue,red\n3,,,",
        "\"red red blue\",,\n\"blue blue red\",,\n\"-\",,",
        "1: red red blue\n2) blue blue red\nTube 3:",
        "[red,red,blue] [blue,blue,red] []",
        "[\n  [\"red\", \"red\", \"blue\"],\n  [\"blue\", \"blue\", \"red\"],\n  []\n]",
        "[['red', 'red', 'blue'], ['blue', 'blue', 'red'], []]",
        "Level 1 | moves: 0 | solved: false\n 1: [red red blue]\n 2: [blue blue red]\n 3: []\nlegal: 1-3, 2-3",
    ] {
        assert_eq!(typed(text), expected, "{text}");
    }
    let upside_down = json!({ "board": "blue red red\nred blue blue", "top_first": true, "empty": 1 });
    assert_eq!(read("color-sort", upside_down), Ok(expected));
}

#[test]
fn one_character_is_one_colour_and_keeps_its_case() {
    for text in ["BBb\nbbB\n-", "BBb bbB -", "Puzzle\nBBb\nbbB\n---", "level 12\nB B b\nb,b,B\nempty"] {
        assert_eq!(typed(text), json!([3, [["B", "B", "b"], ["b", "b", "B"], []]]), "{text}");
    }
    assert_eq!(typed("❤️🔵\n🔵 ❤\n-"), json!([2, [["❤", "🔵"], ["🔵", "❤"], []]]));
    assert_eq!(typed("12\n21\n.."), json!([2, [["1", "2"], ["2", "1"], []]]));
    assert_eq!(typed("1 2\n2 1\n-"), json!([2, [["1", "2"], ["2", "1"], []]]));
}

#[test]
fn a_finished_first_stack_is_no_title() {
    assert_eq!(typed("teal teal\nred blue\nblue red\n-")[1][0], json!(["teal", "teal"]));
    assert_eq!(typed("TT\nRB\nBR\n-")[1][0], json!(["T", "T"]));
}

#[test]
fn capacity_follows_from_slots_counts_or_the_title() {
    assert_eq!(typed("a a - -\na b - -\nb b b a")[0], 4);
    assert_eq!(typed("a a b\na b\nb b a")[0], 4);
    assert_eq!(typed("capacity 4\na a\na a\n-")[0], 4);
    assert_eq!(typed("a a\na a\nb b\nb b\n-")[0], 2);
}

#[test]
fn a_name_with_a_space_becomes_one_word() {
    assert_eq!(typed("light blue, red\nred, Light  Blue\n-")[1][0], json!(["light-blue", "red"]));
}

#[test]
fn a_fault_names_its_cause() {
    for (setup, cause) in [
        (
            json!({ "board": "blue blue teal teal\nblue teal teal teal\nred red red red\n-" }),
            "3 blue and 5 teal, expected 4 of each",
        ),
        (json!({ "board": "? ? red red\n? ? red red\n-" }), "tube 1 has a hidden colour"),
        (json!({ "board": "- a\na b\nb -" }), "tube 1 has a gap under a colour"),
        (json!({ "board": "a b\nb a" }), "every tube is full"),
        (json!({ "board": "a a b\nb b a\nempty, empty" }), "one line has 2 empty marks"),
        (json!({ "board": "Level 9 (top to bottom)\nred blue\nblue red\n-" }), "add --top-first"),
        (json!({ "board": "" }), "this one has 0"),
        (json!({ "board": "a a\n-", "empty": 23 }), "this one has 25"),
        (json!({ "board": [["a", "a", "a"], []], "capacity": 2 }), "tube 1 holds 3, but the capacity is 2"),
        (json!({ "board": [vec!["a"; 17], []] }), "1 to 16, not 17"),
        (json!({ "board": [["a\u{1b}[2J"], []] }), "tube 1 holds \"a\u{fffd}[2J\""),
    ] {
        let error = read("color-sort", setup).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_misspelt_ball_is_no_colour_of_its_own() {
    let board = "red bleu\nblue red\nteal pink\npink teal\nnone";
    let error = read("ball-sort", json!({ "board": board })).unwrap_err().to_string();
    assert!(error.contains("1 bleu and 1 blue, expected 2 of each"), "{error}");
    assert_eq!(read("ball-sort", json!({ "board": board, "capacity": 2 })).unwrap()[1][4], json!([]));
}

#[test]
fn a_games_text_can_be_pasted_back_at_any_move() {
    for game in ["fix-bolto", "color-sort", "ball-sort"] {
        let mut table = Table::new(game, json!({ "level": 12 }));
        while let Some(mv) = table.best_move() {
            assert_eq!(
                Table::new(game, json!({ "board": table.play.text() })).play.text(),
                table.play.text()
            );
            table.run(&mv);
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_text_is_refused_or_reads_back_as_it_was_shown(text in "(a|B|red|é|🔴|1|2|-|\\.|:|,| | |\n|\n|\\[|\\]|\"|Tube){0,24}") {
        if let Ok(table) = Table::try_new("ball-sort", json!({ "board": text }), Terms::default())
            && let Ok(again) = Table::try_new("ball-sort", json!({ "board": table.play.text() }), Terms::default())
        {
            prop_assert_eq!(again.play.text(), table.play.text());
        }
    }
}
