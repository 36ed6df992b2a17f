use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use crate::PlayOptions;
use crate::conformance::Table;

fn read(game: &str, setup: Value) -> Result<Value, String> {
    Table::try_new(game, setup, PlayOptions::default())
        .map(|table| json!([table.field("capacity"), table.field("tubes")]))
        .map_err(|error| error.to_string())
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
        "1. red red blue\n2. blue blue red\n3.",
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
fn bullets_and_slashes_are_no_colours() {
    for text in [
        "- red red blue\n- blue blue red\n-",
        "My level\n- red, red, blue\n- blue, blue, red\n- empty",
        "* red red blue\n* blue blue red\n*",
        "•\tred red blue\n•\tblue blue red\n-",
        "  + Tube 1: red red blue\n  + Tube 2: blue blue red\n  + Tube 3:",
        "- [red red blue]\n- [blue blue red]\n- []",
        "- red red blue\n- blue blue red\n- - - -",
        "\"- red red blue\",,\n\"- blue blue red\",,\n\"-\",,",
        "red red blue / blue blue red / -",
        "red red blue/blue blue red/-",
        "Level 3\nred, red, blue / blue, blue, red / empty",
        "red red blue / blue blue red\n-",
        "1: red red blue / 2: blue blue red / 3:",
        "red red blue | blue blue red | -",
        "red/red/blue;blue/blue/red;-",
        "red/red/blue blue/blue/red -",
        "red/red/blue\nblue/blue/red\n-",
        "- red / red / blue\n- blue / blue / red\n-",
        "// a / b / c\nred red blue\nblue blue red\n-",
        "1: [red red blue]\n2: [blue blue red]\n3: empty",
    ] {
        assert_eq!(typed(text), typed("red red blue\nblue blue red\n-"), "{text}");
    }
    for text in ["RRB/BBR/-", "RRB / BBR / -", "RRB, BBR, -", "R/R/B\nB/B/R\n-/-/-", "- RRB\n- BBR\n-"] {
        assert_eq!(typed(text), typed("RRB\nBBR\n-"), "{text}");
    }
    assert_eq!(typed("- RRB BBR"), typed("-\nRRB\nBBR"));
    assert_eq!(typed("- / red blue / blue red"), typed("-\nred blue\nblue red"));
}

#[test]
fn a_mark_with_another_use_is_no_bullet() {
    assert_eq!(typed("* o o\n* * o\n-")[1][1], json!(["*", "*", "o"]));
    let top_first = |text: &str| read("ball-sort", json!({ "board": text, "top_first": true })).unwrap();
    assert_eq!(top_first("- a b\n- b a\n- - -"), json!([3, [["b", "a"], ["a", "b"], []]]));
    assert_eq!(top_first("- a b\n- b a\n-"), json!([2, [["b", "a"], ["a", "b"], []]]));
    assert_eq!(top_first("a a b\n- a b\n- - b\n- - -")[0], 3);
}

#[test]
fn stacks_in_columns_are_refused_as_such() {
    for setup in [
        json!({ "board": "red blue -\nblue red -" }),
        json!({ "board": "RGB\nGBR\nBRG\nRGB", "empty": 2 }),
        json!({ "board": "a - - -\nb a - -\nb b a -" }),
        json!({ "board": "a\nb a\nb b a -" }),
        json!({ "board": "|a|b|c|\n|b|c|a|", "capacity": 2, "empty": 1 }),
        json!({ "board": "Tube 1,Tube 2,Tube 3\nred,blue,\nblue,red," }),
        json!({ "board": "a b -\nb a -\na b -\n1 2 3" }),
    ] {
        for game in ["color-sort", "ball-sort"] {
            let error = read(game, setup.clone()).unwrap_err();
            assert!(error.contains("typed as columns"), "{setup}: {error}");
        }
    }
    let rows = json!({ "board": "RGB\nGBR\nBRG\nRGB", "empty": 2, "capacity": 4 });
    assert_eq!(read("color-sort", rows).unwrap()[1][0], json!(["R", "G", "B"]));
}

#[test]
fn an_accent_is_the_same_composed_or_not() {
    assert_eq!(typed("caf\u{e9} red\nred CAFE\u{301}\n-"), typed("café red\nred café\n-"));
    assert_eq!(typed("\u{e9}a\nae\u{301}\n-"), json!([2, [["é", "a"], ["a", "é"], []]]));
    let lists = json!({ "board": [["\u{e9}"], ["e\u{301}"]], "capacity": 2 });
    assert_eq!(read("color-sort", lists), Ok(json!([2, [["é"], ["é"]]])));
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
        (
            json!({ "board": "? ? red red\n? ? red red\n-" }),
            "tube 1 holds \"?\", which reads as a hidden colour",
        ),
        (json!({ "board": "- a\na b\nb -" }), "tube 1 has a gap under a colour"),
        (json!({ "board": "a b\nb a" }), "every tube is full"),
        (json!({ "board": "a a b\nb b a\nempty, empty" }), "one line has 2 empty marks"),
        (json!({ "board": "Level 9 (top to bottom)\nred blue\nblue red\n-" }), "choose top first"),
        (json!({ "board": [["empty\u{fe0f}"], []] }), "a colour is a word"),
        (json!({ "board": "teal pink / red blue / blue red / -" }), "1 teal and 1 pink"),
        (json!({ "board": "" }), "this one has 0"),
        (json!({ "board": "a a\n-", "empty": 23 }), "this one has 25"),
        (json!({ "board": [["a", "a", "a"], []], "capacity": 2 }), "tube 1 holds 3, but the capacity is 2"),
        (json!({ "board": [vec!["a"; 17], []] }), "1 to 16, not 17"),
        (json!({ "board": [["a\u{1b}[2J"], []] }), "tube 1 holds \"a\u{fffd}[2J\""),
    ] {
        let error = read("color-sort", setup).unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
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

#[test]
fn a_games_text_is_not_taken_for_letters_or_a_heading() {
    for board in [json!([["red"], ["red"]]), json!([["tube", "bolt"], []])] {
        let text = Table::new("ball-sort", json!({ "board": board, "capacity": 3 })).play.text();
        assert_eq!(read("ball-sort", json!({ "board": text })), Ok(json!([3, board])));
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_text_is_refused_or_reads_back_as_it_was_shown(text in "(a|B|red|é|🔴|1|2|-|\\.|:|,| | |\n|\n|\\[|\\]|\"|Tube){0,24}") {
        if let Ok(table) = Table::try_new("ball-sort", json!({ "board": text }), PlayOptions::default())
            && let Ok(again) = Table::try_new("ball-sort", json!({ "board": table.play.text() }), PlayOptions::default())
        {
            prop_assert_eq!(again.play.text(), table.play.text());
        }
    }
}
