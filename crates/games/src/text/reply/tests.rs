use serde_json::Value;

use super::*;
use crate::{Catalog, DealContext, Dice, PlayOptions, Setup};

fn reader(game: &str) -> Arc<ReplyReader> {
    ReplyReader::of(Catalog::with_example().find(game).unwrap().notation())
}

#[track_caller]
fn assert_reads(game: &str, cases: &[(&str, &str)]) {
    let reader = reader(game);
    let read = cases.iter().map(|(reply, moves)| (reply, moves, reader.read(reply).join(",")));
    let wrong: Vec<_> = read.filter(|(_, moves, read)| *moves != read).collect();
    assert!(wrong.is_empty(), "reply, expected and read: {wrong:#?}");
}

#[track_caller]
fn assert_all_read(moves: &str, replies: &[&str]) {
    assert_reads("color-sort", &replies.iter().map(|&reply| (reply, moves)).collect::<Vec<_>>());
}

#[test]
fn a_label_in_any_script_sets_the_answer_apart_from_what_came_before() {
    assert_all_read(
        "1-4,2-5",
        &[
            "2-4 太慢了。\n\n最终答案：1-4, 2-5",
            "2-4 太慢了。最终答案：1-4、2-5",
            "2-4, 3-1\nОтвет: 1-4, 2-5",
            "2-4 слишком медленно.\n\nИтог:\n1-4\n2-5",
            "2-4は遅い。\n**最終回答**: 1-4, 2-5",
            "2-4 ist zu langsam.\nEndgültige Lösung: 1-4, 2-5",
            "答案：1-4 然后 2-5\n\n2-4 太慢了。",
        ],
    );
}

#[test]
fn typesetting_is_undone() {
    assert_all_read(
        "1-4,2-5",
        &[
            "ＭＯＶＥＳ：１－４，２−５",
            "MOVES:\u{a0}1\u{2009}⟶\u{2009}4、2\u{200b}➡\u{fe0f}5\r\n",
            "MOVES: ١-٤, 2—5¹",
            r"MOVES: \(1 \to 4\),\; \(2 \Rightarrow 5\)",
            r"\[ \boxed{1\text{-}4,\ 2{-}5} \]",
            r"\textbf{MOVES:} $1\longrightarrow4 \quad 2\mapsto5$",
            "**MOVES**: `1-4`, **2 --> 5**",
            "<b>MOVES:</b> 1 &rarr; 4<br>2-&gt;5",
            "MOVES: ~~3-1~~ 1-4, 2=>5",
            "MOVES: (1, 4), (2, 5)",
            "MOVES: T1→T4 / T2→T5",
        ],
    );
}

#[test]
fn corrections_count_and_rejected_moves_and_remarks_do_not() {
    assert_all_read(
        "1-3,2-1",
        &[
            "MOVES: 1-3, 2-1\n\nMy previous answer: 1-2 was refused.",
            "MOVES: 1-2\nCorrection: 1-3, 2-1",
            "MOVES: 2-3, 1-2\nWait, that's wrong. It should be 1-3, 2-1.",
            "MOVES: 2-3... no wait, 1-3, 2-1",
            "MOVES: 1-3, 2-1\nIt should be easy from there, as 2-3 is then open.",
            "- 1-2: illegal, tube 2 is full\n- 1-3: good\n- 2-1: good",
            "1-2 ❌\n1-3 ✅\n2-1 ✅",
            "1-3, 2-1, 1-2 (illegal)",
            "1-3, 2-1\n\nWhy it works:\n- 1-3 frees the red.",
            "Plan: 1-3, 2-1\n\nCheck:\n- 1-3: ok\nAll good.",
            "Let me check each step:\n1. 1-3\n2. 2-1",
            "| Step | From | To |\n|---|---|---|\n| 1 | 1 | 3 |\n| 2 | 2 | 1 |",
            "MOVES:\n\n| To tube | From tube |\n|---|---|\n| 3 | 1 |\n| tube 1 | tube 2 |",
        ],
    );
}

#[test]
fn reasoning_and_later_turns_are_dropped() {
    let thoughts = [
        ("<think>", "</think>"),
        ("", "</mm:think>"),
        ("[THINK]", "[/THINK]"),
        ("<|START_THINKING|>", "<|END_THINKING|><|START_RESPONSE|>"),
        ("<|begin_of_thought|>", "<|end_of_thought|>"),
        ("<scratchpad>", "</scratchpad>"),
        ("<|channel>thought\n", "<channel|>"),
        ("<|channel|>analysis<|message|>", "<|end|><|start|>assistant<|channel|>final<|message|>"),
        ("", "<|end|><|start|>assistant<|channel|>final<|message|>"),
        ("analysis", "assistantfinal"),
        ("", "[BEGIN FINAL RESPONSE]"),
    ];
    for (start, end) in thoughts {
        let thought = format!("{start}MOVES: 3-1{end}");
        assert_reads("color-sort", &[(&format!("{thought}1-4"), "1-4"), (&format!("{thought}No idea."), "")]);
    }
    for end in
        ["<|im_end|>", "<end_of_turn>", "</s>", "<｜end▁of▁sentence｜>", "<|end|>", "<|user|>", "<seed:eos>"]
    {
        assert_all_read("1-4", &[&format!("MOVES: 1-4{end}\n<think>Hm.</think>MOVES: 3-1")]);
    }
    assert_all_read("1-4", &["1-4\nUser: Again.\nMOVES: 3-1", "assistantfinal1-4assistantfinal3-1"]);
    assert_all_read("", &["<think>MOVES: 3-1", "analysisTry this.\nMOVES: 3-1"]);
    assert_all_read(
        "1-4",
        &["[Analysis]\nEasy.\nMOVES: 1-4", "<|im_start|>assistant\n1-4", "1-4<think>3-1</think>"],
    );
}

#[test]
fn the_last_label_with_moves_is_the_answer() {
    assert_all_read(
        "1-4,2-5",
        &[
            "2-3 is bad.\n**MOVES:** 1-4, 2 -> 5\nThat frees 3-1.",
            "Moves: 9-9\nNo, wait. Moves: 1→4 2–5",
            "MOVES: 3-1\nRevised plan: 1-4, 2-5",
            "MOVES: 3-1\nOops, and so MOVES: 1-4 (yellow), 2-5 (not 2-3)",
            "MOVES: 1-4, 2-5\n\nFinal answer: 2 moves",
            "MOVES: 1-4, 2-5\n\nWhy these moves:\n1. 1-4 frees red",
            "MOVES: 1-4, 2-5\n\n3-1 would lose.",
            "MOVES: 1-4, 2-5. 3-1 wastes a tube.",
            "MOVES: 1-4,\n2-5",
            "MOVES: 1-4, 2-5\n1-4: frees yellow\n2-5: frees red",
            "MOVES:\n1 - 1-4\n2 - 2-5",
            "3-1\n## Final Answer\n\n```text\n1-4\n2-5\n```\n3-2",
            "<answer>\n1-4\n2-5\n</answer>\n3-1",
            "<|begin_of_box|>1-4, 2-5<|end_of_box|>",
            r#"{"why":"not 3-1","moves":[{"from":1,"to":"4"},{"to":5,"from":2}]}"#,
            "{\n \"moves\": [\n  \"1-4\",\n  \"2-5\"\n ],\n \"why\": \"not 3-1\"\n}",
        ],
    );
}

#[test]
fn without_a_label_the_last_list_or_proposal_is_the_answer() {
    assert_all_read(
        "1-4,2-5",
        &[
            "Board:\n```\n1: [red]\n```\nNot 3-1, but\n```text\n1-4\n2-5\n```\nRight?",
            "Plan:\n1. 1-4\n   - from tube 1 to tube 4\n1: [red]\n2. Move 2 to 5 (then 3-1 works)",
            "1. 3-1\n2. 3-2\nThat is stuck. Again:\n1. 1-4\n2. Pour the red from tube 2 into tube 5.",
            "Step 1:\n1-4\n\nStep 2:\n2-5",
            "| Step | Move |\n|---|---|\n| 1 | 1-4 |\n| 2 | 2-5 |",
            "Legal moves:\n- 3-1\n- 3-2\n\nSolved in two moves: 1-4, 2-5",
            "Options:\n- 3-1\n- 1-4\n\nI play 1-4, 2-5.",
            "I would move from tube 1 to tube 4, and after that 2-5.",
            "Never play 3-1. First pour 1 into 4. Then 2-5.",
        ],
    );
}

#[test]
fn a_move_that_is_only_mentioned_is_not_played() {
    assert_all_read(
        "",
        &[
            "Avoid 2-4.",
            "Don't use these MOVES: 2-4",
            "I won't play 2-4.",
            "2-4 is a trap.",
            "2-4 and 3-5 are bad.",
            "Should I play 2-4?",
            "If I pour 2 into 4, red is buried.",
            "Tubes 1-3 are full.",
            "Legal moves: 1-4, 1-5, 2-4",
            "LEGAL MOVES: 1-4, 1-5, 2-4",
            "The possible moves are:\n1. 1-4\n2. 1-5",
            "Your moves so far: 1-4, 2-5.",
            "MOVES: 1-4\nThat loses.\nMOVES: none",
            "Option 1: 1-4, 2-5\nOption 2: 3-1, 3-2",
            "I play 1-4 or 2-5.",
        ],
    );
}

#[test]
fn only_one_of_several_answers_is_played() {
    assert_all_read(
        "1-4,2-5",
        &[
            "MOVES: 1-4, 2-5 or 3-1, 3-2",
            "MOVES: 1-4, 2-5 / 3-1, 3-2",
            "MOVES: 1-4, 2-5\nAlternatively:\n3-1, 3-2",
            "MOVES: 1-4, 2-5\nAlternative MOVES: 3-1, 3-2",
            "MOVES: 1-4, 2-5\n\n3-1, 3-2",
            "MOVES: 1-4, 2-5, 3-?, 3-1",
            "1-4, 2-5\nor\n3-1, 3-2",
            r"\boxed{1-4, 2-5} or \boxed{3-1}",
        ],
    );
}

#[test]
fn a_count_repeats_a_move_or_carries_several_balls() {
    let counts = ["left x3", "left×3", "3x left", "left (3 times)", "left three times", "left*3", "left 3"];
    for count in counts {
        assert_reads("sp80", &[(&format!("MOVES: {count}, launch"), "left,left,left,launch")]);
    }
    assert_reads("sp80", &[("MOVES: 1. left 2. up", "left,up")]);
    assert_reads("ball-sort", &[("MOVES: 1-4x2, 2-5 (×3), 3-1 twice, 1-2 x1", "1-4x2,2-5x3,3-1x2,1-2")]);
    assert_all_read("1-4,2-5", &["MOVES: 1-4 (x2), 2-5"]);
    assert_eq!(reader("boole").read("MOVES: up x9999").len(), MOVES_PER_LIST);
}

#[test]
fn words_are_moves_only_in_the_games_that_have_them() {
    assert_reads(
        "boole",
        &[
            ("Right, rows 1-2 are full.\nLEFT", "left"),
            ("All right, I play **up**, since the left is full.", "up"),
            ("I slide down. No launch, no update.", "down"),
            ("Left seems best.", "left"),
            (r"\boxed{\left[ \text{up} \right]}", "up"),
            ("MOVES: up. Right now that is all.", "up"),
            ("MOVES: up\n\nRight!", "up"),
            ("MOVES: give up", "give_up"),
            ("I will not give up, there is one left.", ""),
        ],
    );
    assert_reads(
        "sp80",
        &[
            ("MOVES: select B, left, Select piece c, launch", "select B,left,select C,launch"),
            ("MOVES: click (12, 40), left, move up, launch", "click 12 40,left,up,launch"),
            (r#"[{"type":"click","x":1,"y":2},{"direction":"up"},{"type":"launch"}]"#, "click 1 2,up,launch"),
        ],
    );
}

#[test]
fn every_games_legal_moves_are_read_in_both_forms() {
    for game in Catalog::with_example().games() {
        let deal = game.deal(&Setup::default(), DealContext::default()).unwrap();
        let (play, reader) =
            (game.begin(&deal, PlayOptions::SINGLE_ATTEMPT).unwrap(), reader(game.about().id));
        let texts = play.legal_move_texts();
        assert_eq!(reader.read(&texts.join(", ")), texts);
        assert_eq!(reader.read(&serde_json::to_string(&play.legal_moves()).unwrap()), texts);
    }
}

#[test]
fn any_reply_is_read_without_a_panic_and_cannot_hide_a_last_line_of_moves() {
    let scraps =
        "<think>|</think>|```|{|}|\"|:|,|\n| |-|→|x|1|40|999|٣|İ|ß|\0|🎲|**|`|moves|from|to|click|left|(";
    let scraps: Vec<_> = scraps.split('|').collect();
    let mut dice = Dice::new("replies", &[]);
    for (game, mv) in [("ball-sort", "1-4x2"), ("sp80", "click 3 9")] {
        let reader = reader(game);
        for _ in 0..500 {
            let noise: String = (0..dice.below(30)).map(|_| scraps[dice.below(scraps.len())]).collect();
            let moves = reader.read(&noise);
            assert_eq!(reader.read(&format!("MOVES: {}", moves.join(", "))), moves, "{noise:?}");
            assert_eq!(reader.read(&format!("{noise}</think>\nMOVES: {mv}")), [mv], "{noise:?}");
        }
    }
}

#[test]
#[ignore = "needs ../shared; .ci/run runs it"]
fn shared_replies_are_read() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../shared/cases/replies.jsonl");
    for line in std::fs::read_to_string(path).expect(path).lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        let reply = case["reply"].as_str().unwrap_or_default();
        let read = Value::from(reader(case["game"].as_str().unwrap()).read(reply));
        let mut accepted = case["or"].as_array().into_iter().flatten().chain([&case["moves"]]);
        assert!(accepted.any(|moves| *moves == read), "{} gave {read}", case["name"]);
    }
}
