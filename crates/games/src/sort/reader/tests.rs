use serde_json::{Value, json};

use crate::conformance::Table;
use crate::{Catalog, DealContext, LevelFile, Play, PlayOptions, Setup};

const MID_GAME: &str = "a b b a\nb a c\nc c a b\nc\n-";

fn begin(game: &str, setup: &Setup) -> Result<Box<dyn Play>, String> {
    static CATALOG: std::sync::LazyLock<Catalog> = std::sync::LazyLock::new(Catalog::default);
    let game = CATALOG.find(game).unwrap();
    let deal = game.deal(setup, DealContext::without_search()).map_err(|error| error.to_string())?;
    Ok(game.begin(&deal, PlayOptions::default()).unwrap())
}

/// The capacity and the tubes.
pub fn read(game: &str, setup: Value) -> Result<Value, String> {
    let state = json!(begin(game, &serde_json::from_value(setup).unwrap())?.fields());
    Ok(json!([state["capacity"], state["tubes"]]))
}

pub fn uneven(text: &str) -> Result<Box<dyn Play>, String> {
    begin("ball-sort", &Setup { uneven: true, ..Setup::builder().board(text).build() })
}

fn typed(text: &str) -> Value {
    read("color-sort", json!({ "board": text })).unwrap_or_else(|error| panic!("{text}: {error}"))
}

#[track_caller]
fn assert_all_read_as(plain: &str, texts: &[&str]) {
    let results = texts.iter().map(|text| (text, read("ball-sort", json!({ "board": text }))));
    let misread = Vec::from_iter(results.filter(|(_, board)| *board != Ok(typed(plain))));
    assert!(misread.is_empty(), "{misread:#?}");
}

#[test]
fn words_read_the_same_however_they_were_typed_or_saved() {
    let plain = "red red blue\nblue blue red\n-";
    assert_eq!(typed(plain), json!([3, [["red", "red", "blue"], ["blue", "blue", "red"], []]]));
    assert_all_read_as(
        plain,
        &[
            "\u{feff}My level 7\r\n\r\nRed,RED,blue\r\n\r\nblue, blue, red\r\nEmpty\r\n",
            "Stuck on this\nsince Monday\nred;red;blue;;\nblue;blue;red;;\n-;-;-;;\n;;;;",
            "red\tred\tblue\rblue\tblue\tred\r[]",
            "tube,bottom,middle,top\n1,red,red,blue\n2,blue,blue,red\n3,,,",
            "tube,top,middle,bottom\n1,blue,red,red\n2,red,blue,blue\n3,,,",
            "| Tube | Colours |\n|---|---|\n| 1 | red red blue |\n| 2 | blue blue red |\n| 3 | |",
            "Tube,Slot 1,Slot 2,Slot 3\n1,red,red,blue\n2,blue,blue,red\n3,,,",
            "Level 12 extra hard\nRed, red, blue.\n--\nBlue, blue, red.\nEmpty.",
            "\"red red blue\",,\n\"blue blue red\",,\n\"-\",,",
            "--- First row ---\nred red blue\nblue blue red\n--- Second row ---\n-",
            "Level 0\n1: red red blue\n2) blue blue red\n3:",
            "1. red red blue\n2. blue blue red\n3.",
            "a) red, red, blue\nb) blue, blue, red\nc) -",
            "Tube A:\nred red blue\nTube B:\nblue blue red\nTube C:\n-",
            "**Tube 1:** red > red > blue\n**Tube 2:** blue > blue > red\n**Tube 3:** empty",
            "[red,red,blue] [blue,blue,red] []",
            "board = [\n  ('red', 'red', 'blue'),\n  ('blue', 'blue', 'red'),\n  (),\n]",
            "Level 1 | moves: 0 | solved: false\n 1: [red red blue]\n 2: [blue blue red]\n 3: []\nlegal: 1-3, 2-3",
            "- red red blue\n- blue blue red\n- - - -",
            "* red red blue\n* blue blue red\n*",
            "  + Tube 1: red red blue\n  + Tube 2: blue blue red\n  + Tube 3:",
            "red red blue/blue blue red/-",
            "Level 3: red, red, blue / blue, blue, red / empty",
            "1: red red blue / 2: blue blue red / 3:",
            "red/red/blue;blue/blue/red;-",
            "red/red/blue blue/blue/red -",
            "red red blue, blue blue red, empty",
            "Top row:\nred red blue\nBottom row:\nblue blue red\nempty tube",
            "red red blue\nblue blue red\n+ 1 empty tube",
            "Level 9 (top to bottom)\nblue red red\nred blue blue\n-",
            "// the last one is the top\nred red blue\nblue blue red\n-",
        ],
    );
    let upside_down = json!({ "board": "blue red red\nred blue blue", "top_first": true, "empty": 1 });
    assert_eq!(read("color-sort", upside_down), Ok(typed(plain)));
}

#[test]
fn letters_lists_and_padding_read_the_same() {
    assert_all_read_as(
        MID_GAME,
        &[
            "abba bac ccab c -",
            "abba, bac, ccab, c, \"\"",
            "Abba\nBac\nCcab\nC\n-",
            "abba bac ccab\nc -",
            "abba\nbac-\nccab\nc---\n----",
            "|abba|\n|bac-|\n|ccab|\n|c---|\n|----|",
            "abba\nbac0\nccab\nc000\n0000",
            "a b b a\nb a c\nc c a b\nc\n0",
            "[a][b][b][a]\n[b][a][c][ ]\n[c][c][a][b]\n[c][ ][ ][ ]\n[ ][ ][ ][ ]",
            "Level 5\n-------\nabba\nbac\n--------\nccab\nc\n-",
            "/**\n * Mine.\n * Bottom colour first.\n * One spare tube.\n */\nabba\nbac\nccab\nc\n-",
            "5 4\nabba\nbac\nccab\nc\n-",
            "5;4;a,b,b,a;b,a,c,e;c,c,a,b;c,e,e,e;e,e,e,e;",
            "# mine\na b b a # the first\n\n// more\nb a c // short\nc c a b\n/* nearly\ndone */\nc\n-",
            "Can this be won?\n```text\nabba\nbac\nccab\nc\n-\n```\nThanks a lot!",
            "[[a, b, b, a], // one\n[b, a, c, null], [c, c, a, b], [c,], [],]",
            "- - a\n  - b\n  - b\n  - a\n- [b, a, c]\n- [c, c, a, b]\n- - c\n- []",
            "---\nsize: 4\nvials:\r\n  - [a, b, b, a]\r\n  - [b, a, c, ~]\r\n  - [c, c, a, b]\r\n  - [c]\r\n  -\r\n",
            "Tubes:\n- [a b b a]\n- [b a c]\n- [c c a b]\n- [c]\n- []",
            "int[][] b = {{a,b,b,a},{b,a,c},{c,c,a,b},{c},{}};",
            r#"{"Flasks": ["abba", "bac", "ccab", "c", ""]}"#,
            r#"{"A": [a,b,b,a], "B": [b,a,c], "C": [c,c,a,b], "D": [c], "E": []}"#,
            r#"{"tubes": [[a,b,b,a], [c,a,b], [b,a,c,c], [c], []], "topFirst": true}"#,
            r#"{"tubes": [[a,b,b,a], [b,a,c], [c,c,a,b], [c], []], "top_first": false}"#,
            r#"{tags: ['x'], jars: [[a,b,b,a], [b,a,c,0], [c,c,a,b], [c,0,0,0], [0,0,0,0]]}"#,
        ],
    );
    for mark in ["0", "X", "e", "AIR", "null", "~", "*", "#", "-1", "0.0", "N/A", "#N/A", "leer", "⚪", "9"]
    {
        assert_all_read_as(MID_GAME, &[&"a b b a\nb a c _\nc c a b\nc _ _ _\n_ _ _ _".replace('_', mark)]);
    }
    assert_all_read_as("1200 1122 1200 -", &["[[1,2,0,0],[1,1,2,2],[1,2,0,0],[-1,-1,-1,-1]]"]);
    assert_all_read_as(
        "yn ny -",
        &[r#"{"tubes": [{"colors": ["y", "n"]}, {"colors": ["n", "y"]}], "emptyTubes": 1}"#],
    );
}

#[test]
fn what_may_be_a_title_padding_or_two_colours_is_a_colour_if_it_adds_up() {
    for (text, first) in [
        ("teal teal\nred blue\nblue red\n-", json!(["teal", "teal"])),
        ("2 2\na b\nb a\n-", json!(["2", "2"])),
        ("1 0\n1 0\n-", json!(["1", "0"])),
        ("BBb\nbbB\n-", json!(["B", "B", "b"])),
        ("❤️🔵\n🔵 ❤\n-", json!(["❤", "🔵"])),
        ("caf\u{e9} red\nred CAFE\u{301}\n-", json!(["café", "red"])),
        ("Sky  Blue\nred, red, sky blue\nred, sky blue", json!(["sky-blue"])),
        ("light blue red\nred light blue\n-", json!(["light-blue", "red"])),
    ] {
        assert_eq!(typed(text)[1][0], first, "{text}");
    }
}

#[test]
fn capacity_follows_from_slots_counts_or_the_title() {
    for text in ["a a - -\na b - -\nb b b a", "a a b\na b\nb b a", "capacity 4\na a\na a\n-"] {
        assert_eq!(typed(text)[0], 4, "{text}");
    }
}

#[test]
fn a_refusal_names_the_line_and_the_cause() {
    let cases = [
        (
            "blue blue teal teal\nblue teal teal teal\nred red red red\n-",
            "3 blue and 5 teal, expected 4 of each",
        ),
        (
            "red red tan tan red\nred red tan fig\nfig fig fig tan\n-",
            "tube 1 (line 1) has 5, and the colours add up to 5 red",
        ),
        ("Mine\nred tan tan\ntan rde red\n-", "rde in tube 2 (line 3) is misspelt"),
        ("fig fig fgi\nred tan tan\ntan red red\n-", "fgi in tube 1"),
        ("red, tan, red\ntan red, tan\n-", "put commas between"),
        ("sky blue red red\nred sky blue\nsky blue sky blue\nred\n-", "\"sky blue\" seems to be one colour"),
        ("fig oat\noat fig\n-\nthanks", "thanks in tube 4"),
        ("? ? red red\n? ? red red\n-", "tube 1 (line 1) holds \"?\", which reads as a hidden colour"),
        ("- a\na b\nb -", "tube 1 (line 1) has a gap under a colour"),
        ("[[1,2],[0,1],[2,0],[0,0]]", "since \"0\" stands for an empty slot"),
        ("a b\nb a", "every tube is full"),
        ("EE\nAD\nDA", "every tube is full"),
        ("a a b\nb b a\nempty, empty", "has 2 empty marks"),
        ("a b a\nb a\n\nb", "line 3 is blank"),
        ("a,b\n,\nb,a", "line 2 is blank"),
        ("a,b,a;;b,a;b", "line 1 is blank or has a blank cell"),
        ("a b a\nb a\n----\nb", "line 3 may be an empty tube or a ruled line"),
        ("abab\nba--\n----\nab--\n----", "line 3 may be an empty tube or a ruled line"),
        ("a b a\n--\nb a\nb\n-", "line 2 may be an empty tube or a ruled line"),
        ("leer\naba\nba\nb", "\"leer\" does not fit"),
        ("6 tubes\nabba\nbaab\n-", "\"6 tubes\" does not fit"),
        ("6\nabba\nbaab\n-", "\"6\" does not fit"),
        ("aba\nba\nb\nAnd two spare tubes.", "does not fit"),
        ("Left to right, top to bottom\nab\nba\n-", "which end"),
        ("a a\na b\nb b\nb a\n-", "give the capacity"),
        ("red blue -\nblue red -", "typed as columns"),
        ("Tube 1,Tube 2\nred,blue\nblue,red", "typed as columns"),
        ("1: a b\n3: b a\n4: -", "is no colour"),
        ("", "no tubes were found"),
        ("b b\na\u{1b}[2J a\n-", "holds \"a\u{fffd}"),
        (&"a b\n".repeat(9_000), "too long"),
    ];
    for game in ["color-sort", "ball-sort"] {
        let results = cases.iter().map(|(text, cause)| (cause, read(game, json!({ "board": text }))));
        let wrong = Vec::from_iter(
            results.filter(|(cause, result)| !result.as_ref().is_err_and(|error| error.contains(*cause))),
        );
        assert!(wrong.is_empty(), "{wrong:#?}");
    }
}

#[test]
fn a_setup_settles_a_doubt_and_has_limits() {
    for (setup, expected) in [
        (json!({ "board": "aba\nba\n\nb", "empty": 0 }), Ok("aba ba b")),
        (json!({ "board": "XX\nYZ\nZY", "empty": 1 }), Ok("XX YZ ZY -")),
        (json!({ "board": "ab\nba\nab\nba", "capacity": 4 }), Ok("capacity 4\nab\nba\nab\nba")),
        (json!({ "board": "# bottom first\nab\nba\n-", "top_first": true }), Err("starts with its bottom")),
        (json!({ "board": "a a\n-", "empty": 99 }), Err("this one has 101")),
        (
            json!({ "board": [["a", "a", "a"], []], "capacity": 2 }),
            Err("tube 1 holds 3, but the capacity is 2"),
        ),
        (json!({ "board": [vec!["a"; 17], []] }), Err("1 to 16, not 17")),
    ] {
        match expected {
            Ok(plain) => assert_eq!(read("color-sort", setup), Ok(typed(plain))),
            Err(cause) => assert!(read("color-sort", setup).unwrap_err().contains(cause), "{cause}"),
        }
    }
    assert_eq!(json!(uneven("a b b\na\n-").unwrap().fields())["tubes"], json!([["a", "b", "b"], ["a"], []]));
}

#[test]
fn parlors_own_data_is_taken_as_written() {
    let tubes = json!([["light", "x"], ["0"], ["x", "x"], []]);
    assert_eq!(read("ball-sort", json!({ "board": tubes, "capacity": 2 })), Ok(json!([2, tubes])));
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
fn notes_stand_until_the_first_move() {
    let mut table = Table::new("fix-bolto", json!({ "board": "My level\nfig oat\noat fig", "empty": 1 }));
    let assumed = json!(["\"My level\" is not a bolt.", "A bolt holds 2.", "1 empty bolt was added."]);
    assert_eq!(table.field("assumed"), assumed);
    table.run("0-2");
    assert_eq!(json!(table.play.fields()).get("assumed"), None);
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
