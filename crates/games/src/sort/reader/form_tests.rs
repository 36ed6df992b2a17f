//! Boards as other solvers and their users write them, and what is said about how they were read.

use serde_json::{Value, json};

use crate::conformance::Table;
use crate::{Catalog, LevelFile, PlayOptions};

const MID_GAME: &str = "a b b a\nb a c\nc c a b\nc\n-";

fn state(game: &str, setup: Value) -> Result<Value, String> {
    let table = Table::try_new(game, setup, PlayOptions::default()).map_err(|error| error.to_string())?;
    Ok(json!(table.play.fields()))
}

fn typed(game: &str, text: &str) -> Value {
    state(game, json!({ "board": text })).unwrap_or_else(|error| panic!("{text}: {error}"))
}

#[track_caller]
fn assert_reads_as(text: &str, plain: &str) {
    for game in ["color-sort", "ball-sort"] {
        let (read, meant) = (typed(game, text), typed(game, plain));
        assert_eq!((&read["tubes"], &read["capacity"]), (&meant["tubes"], &meant["capacity"]), "{text}");
        assert_eq!(read["warnings"], Value::Null, "{text}");
    }
}

#[test]
fn padding_is_found_in_any_spelling() {
    for mark in ["0", "X", "x", "e", "AIR", "null", "~", "*", "-1", "0.0", "N/A", "#N/A", "leer", "⚪", "9"]
    {
        assert_reads_as(&"a b b a\nb a c _\nc c a b\nc _ _ _\n_ _ _ _".replace('_', mark), MID_GAME);
        assert_reads_as(
            &"fig oat fig\noat oat fig\n_\n_".replace('_', mark),
            "fig oat fig\noat oat fig\n-\n-",
        );
    }
    assert_reads_as("[[1. 2.]\n [2. 1.]\n [0. 0.]]", "[1. 2.] [2. 1.] []");
    assert_reads_as("[[1.0,2.0],[2.0,1.0],[0.0,0.0]]", "1.0 2.0\n2.0 1.0\n-");
    assert_reads_as("tubes: [[a, b, a], [b, a, n/a], [b, n/a, n/a]]", "aba ba b");
    assert_reads_as("green/amber\ngreen/amber\n-", "green amber\ngreen amber\n-");
    assert_reads_as("N/A/A\nA/N/N\n-", "NAA ANN -");
    assert_reads_as("abba\nbac0\nccab\nc000\n0000", MID_GAME);
    assert_reads_as("a b b a\nb a c\nc c a b\nc\n0", MID_GAME);
    assert_reads_as("*\nred tan\ntan red", "-\nred tan\ntan red");
    assert_reads_as("1 2 1 1\n2 2 1 2\n3 3 3 3\nX X X X", "1211 2212 3333 -");
    let top_first = json!({ "board": "0 1 2\n2 1 1\n0 0 2\n0 0 0", "top_first": true });
    assert_eq!(
        state("color-sort", top_first).unwrap()["tubes"],
        json!([["2", "1"], ["1", "1", "2"], ["2"], []])
    );
    assert_eq!(typed("color-sort", "1 2\n2 1\n0 0")["assumed"][0], "\"0\" marks an empty slot.");
}

#[test]
fn a_colour_is_not_taken_for_padding() {
    let first = |setup: Value| state("color-sort", setup).map(|state| state["tubes"][0].clone());
    assert_eq!(first(json!({ "board": "1 0\n1 0\n-" })), Ok(json!(["1", "0"])));
    assert_eq!(first(json!({ "board": "XX\nYZ\nZY", "empty": 1 })), Ok(json!(["X", "X"])));
    for full in ["EE\nAD\nDA", "tan tan\nfig oat\noat fig", "red red\nred red\nfig oat\noat fig", "01\n10"] {
        assert!(first(json!({ "board": full })).unwrap_err().starts_with("every tube is full"), "{full}");
    }
    assert!(first(json!({ "board": "fig oat\noat fig\nthanks" })).unwrap_err().contains("1 thanks"));
    assert!(first(json!({ "board": "0 1\n0 1" })).unwrap_err().contains("listed top first"));
    let buried = first(json!({ "board": [[1, 2], [0, 1], [2, 0], [0, 0]] })).unwrap_err();
    assert!(
        buried.starts_with("\"0\" seems to mark empty slots, but lies under a colour in tube 2"),
        "{buried}"
    );
}

#[test]
fn counts_and_short_titles_are_no_stacks() {
    for heading in ["5", "5 4", "5\n4", "3 1 4", "5,4", "214", "B3", "Level 3\n5 4"] {
        assert_reads_as(&format!("{heading}\n{MID_GAME}"), MID_GAME);
        assert_reads_as(&format!("{heading}\nABBA\nBAC\nCCAB\nC\n-"), &MID_GAME.to_uppercase());
        assert_reads_as(
            &format!("{heading}\n4 5 5 4\n5 4 3 0\n3 3 4 5\n3 0 0 0\n0 0 0 0"),
            "4554 543 3345 3 -",
        );
    }
    for line in [
        "5;4;a,b,b,a;b,a,c,e;c,c,a,b;c,e,e,e;e,e,e,e;",
        "5 | a b b a | b a c | c c a b | c | -",
        "5 4 abba bac ccab c -",
    ] {
        assert_reads_as(line, MID_GAME);
    }
    assert_eq!(typed("color-sort", "3 4\n4 4 3 3\n3 4\n-")["tubes"][0], json!(["3", "4"]));
    assert_eq!(typed("color-sort", "2 2\na b\nb a\n-")["tubes"][0], json!(["2", "2"]));
}

#[test]
fn letters_label_stacks_as_numbers_do() {
    for text in [
        "A: red tan red\nB: tan red tan\nC:",
        "a) red, tan, red\nb) tan, red, tan\nc) -",
        "Mine\nTube A: [red tan red]\nTube B: [tan red tan]\nTube C: empty",
        "Q: can this be won?\rA: red tan red\rB: tan red tan\rC: -",
        "Tube A:\nred tan red\nTube B:\ntan red tan\nTube C:\n-",
        "Mine\nTube 1:\nred tan red\n\nTube 2:\n[tan red tan]\n\nTube 3:",
        "A: Easy\nB: Sorted\nred tan red\ntan red tan\n-",
        "A:\nred tan red\ntan red tan\n-",
    ] {
        assert_reads_as(text, "red tan red\ntan red tan\n-");
    }
    assert_reads_as("A: ABA\nB: BAB\nC: -", "ABA BAB -");
    assert_reads_as("A: red\nB: blue\nABA\nBAB\n-", "ABA BAB -");
    assert_reads_as("1: a b\n2: b a\n3:\n-", "ab ba - -");
    let below = state("ball-sort", json!({ "board": "red tan\ntan red\n-\nIs it lost?" })).unwrap_err();
    assert!(below.contains("\"lost?\"") && below.contains("no text may follow"), "{below}");
}

#[test]
fn marks_around_a_line_hide_no_stack() {
    for text in ["| a b a | b a | b |", "a,b,a   b,a  b"] {
        assert_reads_as(text, "aba ba b");
    }
    assert_reads_as("a,b,a;b,a,b;-;", "aba bab -");
    assert_reads_as("4;2;ab;ba;c;c;", "ab ba c c");
}

#[test]
fn a_board_on_one_line_may_have_a_title() {
    for board in ["RBR BRB -", "RBR, BRB, -", "red,tan,red; tan,red,tan; -", "1 2 1 | 2 1 2 | -"] {
        for title in ["Level 2", "Can you solve this?", "Mine", "1 empty tube"] {
            assert_reads_as(&format!("{title}\n{board}"), board);
        }
    }
    for (two_stacks, first) in [
        ("red blue red blue\ntan fig tan fig", json!(["red", "blue", "red", "blue"])),
        ("RGRG\nG R G R", json!(["R", "G", "R", "G"])),
        ("empty\nred tan red tan", json!([])),
    ] {
        let state = state("ball-sort", json!({ "board": two_stacks, "empty": 3, "capacity": 4 })).unwrap();
        assert_eq!(state["tubes"][0], first, "{two_stacks}");
    }
}

#[test]
fn comments_fences_and_yaml_hold_the_same_board() {
    for text in [
        "# mine\na b b a # the first\n\n// more\nb a c // short\nc c a b\n/* nearly\ndone */\nc\n-",
        "Can this be won?\n```text\nabba\nbac\nccab\nc\n-\n```\nThanks a lot!",
        "[[a, b, b, a], // one\n[b, a, c, null], [c, c, a, b], [c,], [],]",
        "- - a\n  - b\n  - b\n  - a\n- [b, a, c]\n- [c, c, a, b]\n- - c\n- []",
        "---\nsize: 4\nvials:\r\n  - [a, b, b, a]\r\n  - [b, a, c, ~]\r\n  - [c, c, a, b]\r\n  - [c]\r\n  -\r\n",
        "(a, b, b, a) #first\n(b, a, c)\n#third\n(c, c, a, b)\n(c)\n()",
        "Tubes:\n- [a b b a]\n- [b a c]\n- [c c a b]\n- [c]\n- []",
        "game: mine\nabba\nbac\nccab\nc\n-",
        r#"{"Flasks": ["abba", "bac", "ccab", "c", ""]}"#,
        r#"{tags: ['x'], jars: [[a,b,b,a], [b,a,c,0], [c,c,a,b], [c,0,0,0], [0,0,0,0]]}"#,
    ] {
        assert_reads_as(text, MID_GAME);
    }
    assert_reads_as(
        r#"{"tubes": [{"colors": ["y", "n"]}, {"colors": ["n", "y"]}], "emptyTubes": 1}"#,
        "yn ny -",
    );
}

#[test]
fn a_level_file_takes_the_same_forms() {
    let catalog = Catalog::default();
    let game = catalog.find("color-sort").unwrap();
    for text in [
        r#"{"levels":[{"id":4,"bottles":[[1,2],[2,1],[0,0]]}]}"#,
        "// mine\n{\"levels\": [ /* one */ {\"id\": 4, \"tubes\": [[1,2],[2,1],[null,null]]},]}",
        "```json\n[{\"id\": 4, \"tubes\": [[1,2],[2,1],[]]}]\n```",
        "# mine\rlevels:\r  - id: 4\r    tubes:\r      - [1, 2]\r      - [2, 1]\r      - []\r",
        "- id: 4\n  tubes: [[1, 2], [2, 1], []]",
        "game: color-sort\nid: 4\ntubes: [[1, 2], [2, 1], []]",
    ] {
        assert!(LevelFile::is_meant(text), "{text}");
        let levels =
            LevelFile::parse(text).and_then(|file| file.read(|level| game.read_level(level))).unwrap();
        let level = json!({ "id": 4, "tube_capacity": 2, "tubes": [["1", "2"], ["2", "1"], []] });
        assert_eq!(json!(levels[0].to_json(game.write_level(&levels[0].deal))), level, "{text}");
    }
    let fault = |text: &str| LevelFile::parse(text).err().unwrap().to_string();
    assert!(fault("```\n{\"levels\": [\n{\"tubes\": [[\"a\" \"b\"]]}]}\n```").contains("line 3"));
    assert!(fault(&format!("levels:\n{}", "# a\n".repeat(300_000))).contains("must be strict JSON"));
}

#[test]
fn a_slip_is_named_in_a_refusal_for_pours_and_in_a_warning_for_balls() {
    for (board, slip) in [
        (
            "red red tan tan red\nred red tan fig\nfig fig fig tan\n-",
            "ube 1 has 5, and the colours add up to 5 red, expected 4 of each",
        ),
        ("a b b a\nb a a a b\n- - - -", "ube 2 has 5, and the colours add up to 5 a,"),
        ("red tan tan\ntan rde red\n-\n-", "see whether rde in tube 2 is misspelt"),
        ("a b b a\nb a b\n-", "add up to 3 a, expected 4 of each"),
    ] {
        let refusal = state("color-sort", json!({ "board": board })).unwrap_err();
        let warning = typed("ball-sort", board)["warnings"][0].to_string();
        assert!(refusal.contains(slip) && warning.contains(slip), "{refusal}\n{warning}");
    }
}

#[test]
fn text_that_speaks_of_another_board_is_warned_of() {
    for (board, doubt) in [
        (
            "6\nabba\nbaab\n-",
            "The 6 above the board fits none of its counts: it has 3 tubes, 1 of them empty",
        ),
        ("# top to bottom\nab\nba\n-", "A comment or field says that each tube starts with its top"),
        ("game: ball-sort\ntubes: [[a, b], [b, a], []]", "The text names the game \"ball-sort\""),
    ] {
        let state = typed("color-sort", board);
        assert!(state["warnings"][0].as_str().unwrap().starts_with(doubt), "{state}");
    }
}

#[test]
fn notes_stand_until_the_first_move() {
    let mut table = Table::new("fix-bolto", json!({ "board": "My level\nfig oat\noat fig", "empty": 1 }));
    let assumed = json!(["\"My level\" is a title.", "A bolt holds 2.", "1 empty bolt was added."]);
    assert_eq!(table.field("assumed"), assumed);
    table.run("0-2");
    assert_eq!(json!(table.play.fields()).get("assumed"), None);
}

#[test]
fn tuples_slots_and_a_field_for_each_stack_are_whole_stacks() {
    for text in [
        "[(1,2,1),(2,1,2),(0,0,0)]",
        "board = ((1, 2, 1), (2, 1, 2), ())",
        "int[][] b = {{1,2,1},{2,1,2},{}};",
        "tube1:\n  - 1\n  - 2\n  - 1\ntube2:\n  - 2\n  - 1\n  - 2\ntube3:\n",
        r#"{"A": [1,2,1], "B": [2,1,2], "C": []}"#,
        "[1][2][1]\n[2][1][2]\n[ ][ ][ ]",
        "1 2 1\n2 1 2\n[ ] [ ] [ ]",
        "1 2 1\n2 1 2\n# # #",
        r#"["121","212",""]"#,
        r#"{"tubes": [[1,2,1],[2,1,2]], "numEmpty": 1}"#,
        "1 empty tube\n1 2 1\n2 1 2",
    ] {
        assert_reads_as(text, "121 212 -");
    }
    assert_reads_as(r#"{"tubes": [[2,1,1],[1,2,2],[]], "topFirst": true}"#, "112 221 -");
    let flat = state("ball-sort", json!({ "board": "Tube 1:\nR\nG\nTube 2:\nG\nR\nTube 3:" })).unwrap_err();
    assert!(flat.contains("write each tube on one line"), "{flat}");
}

#[test]
fn a_ruled_line_is_no_empty_stack() {
    for text in [
        "Level 5\n-------\nRGRG\nGRGR\n-",
        "---\nRGRG\nGRGR\n-",
        "RGRG\n----\nGRGR\n----\n-",
        "~~~\nRGRG\nGRGR\n-\n~~~",
        "===\nRGRG\nGRGR\n-\n===",
        "| R | G | R | G |\n|---|---|---|---|\n| G | R | G | R |\n| - | - | - | - |",
    ] {
        assert_reads_as(text, "RGRG GRGR -");
    }
    assert_reads_as("----\nRGRG\nGRGR\n----", "- RGRG GRGR -");
}

#[test]
fn of_two_words_for_padding_the_one_that_draws_an_empty_stack_pads() {
    assert_reads_as("[[1,2,0,0],[1,1,2,2],[1,2,0,0],[-1,-1,-1,-1],[-1,-1,-1,-1]]", "1200 1122 1200 - -");
    assert_reads_as("A B X X\nB A A B\nB A X X\n0 0 0 0\n0 0 0 0", "ABXX BAAB BAXX - -");
}

#[test]
fn what_may_speak_of_another_board_is_a_warning() {
    for (text, sign) in [
        (r#"{"tubes": [[1,2,1,2],[2,1,2],[1]], "empty": 2}"#, "\"empty: 2\" does not fit"),
        (r#"{"tubes": [[1,2,1,2],[2,1,2,1],[]], "max_height": 5}"#, "\"max_height: 5\" does not fit"),
        (r#"{"tubes": [[1,2,1,2],[2,1,2,1],[]], "order": "top-to-bottom"}"#, "starts with its top"),
        ("6 tubes\nr g g r\ng r r g\nb b b\nb", "\"6 tubes\" does not fit"),
        ("a,b,a,\nb,a,b,\na,b,,\n,,,", "Blank cells"),
        ("a\tb\ta\nb\ta\t\nb\t\t\n\t\t", "Blank cells"),
        ("a,b,a;;b,a;b", "Blank cells"),
        (r#"aba,ba,b,"","""#, "Blank cells"),
        ("a b a / b a / b /", "Blank cells"),
        ("| a b a | | b a | b |", "Blank cells"),
        ("RGRG\nGRGR\n-\n--------", "read as an empty tube"),
        ("1 2 1 2\n2 1 2 1\n0 0 0 0\n-", "read as a colour"),
        ("R G B 0\nG B R 0\nB R G 0\n0 0 0 0", "Each colour comes 3 times"),
    ] {
        let warnings = &typed("ball-sort", text)["warnings"];
        assert!(warnings[0].as_str().is_some_and(|warning| warning.contains(sign)), "{text}: {warnings}");
    }
}
