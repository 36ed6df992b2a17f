//! Finding the moves in whatever a model wrote.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::{Captures, Regex};
use serde_json::Value;

use crate::MOVES_PER_LIST;

/// Moves that models write in many ways. Any other is read as its example, with other numbers.
const FORMS: [&str; 4] = [
    r"(?<from>[0-9]{1,2}) *(?:-+>|=>|[-–→>]|(?:on|in)?to) *(?:bolt|tube)? *(?<to>[0-9]{1,2})(?: *[x×] *(?<count>[0-9]{1,2}))?",
    r"click(?: at| on)?[ (]*(?:x *= *)?(?<x>[0-9]{1,3})[ ,]+(?:y *= *)?(?<y>[0-9]{1,3})",
    "select (?:piece )?[a-hA-H]",
    "up|down|left|right",
];

macro_rules! patterns {
    ($($name:ident = $pattern:literal;)*) => {
        $(static $name: LazyLock<Regex> = LazyLock::new(|| Regex::new($pattern).expect("a valid pattern"));)*
    };
}

patterns! {
    // A chat template may open the tag in the prompt, and a model may never close it.
    THOUGHT = r"(?s)^.*[<\[]/(?:think|thinking|thought|reasoning)[>\]]|[<\[](?:think|thinking|thought|reasoning)[>\]].*";
    NUMBER = "[0-9]+";
    OBJECT = r"\{[^{}]*\}";
    LABEL = r#"(?m)(?:^[^\w\n]*(?:final |my )?|[.!] +\**)(?:moves|answer)\**:|"moves" *:|<answer>|\\boxed"#;
    EMPHASIS = r#"\*\*[^*\n]+\*\*|`[^`\n]+`|"[^"\n]+""#;
    // What may stand before or between the moves of a list.
    JOINT = r"^(?:[\W\d]|move|pour|step|then|and|from|bolt|tube)*$";
    COMMENT = r"\( *[a-z]|#|//";
    PROSE = r"^[,.!]? *[a-z]";
}

pub struct ReplyReader {
    moves: Regex,
}

impl ReplyReader {
    pub fn for_moves_like(examples: &[&str]) -> Self {
        let compile = |forms: &str| Regex::new(&format!(r"\b(?:{forms})\b")).expect("a valid pattern");
        let form_of = |example: &&str| match FORMS.into_iter().find(|form| compile(form).is_match(example)) {
            Some(form) => form.to_owned(),
            None => NUMBER.replace_all(&regex::escape(example), "[0-9]+").into_owned(),
        };
        // Examples of one form would repeat its group names.
        let forms: BTreeSet<String> = examples.iter().chain(&["give_up"]).map(form_of).collect();
        Self { moves: compile(&Vec::from_iter(forms).join("|")) }
    }

    /// The moves as short texts, from the plainest statement of them: what follows the last label, else the
    /// last fenced block, else the whole reply.
    pub fn read(&self, reply: &str) -> Vec<String> {
        let reply = reply.to_lowercase();
        let reply = THOUGHT.replace_all(&reply, "");
        let reply = OBJECT.replace_all(&reply, |object: &Captures| {
            let text = serde_json::from_str(&object[0]).ok().as_ref().and_then(short_text);
            text.map_or_else(|| object[0].to_owned(), |text| format!("\"{text}\""))
        });
        let labelled = LABEL.find_iter(&reply).last().map(|label| &reply[label.end()..]);
        let fenced: Vec<_> = reply.split("```").skip(1).step_by(2).collect();
        let parts = labelled.into_iter().chain(fenced.into_iter().rev()).chain([&*reply]);
        let mut moves =
            parts.map(|part| self.in_part(part)).find(|moves| !moves.is_empty()).unwrap_or_default();
        moves.truncate(MOVES_PER_LIST);
        moves
    }

    /// Lists count before emphasis, and that before prose, where "right" may be no move at all.
    fn in_part(&self, part: &str) -> Vec<String> {
        let mut moves: Vec<_> = part.lines().flat_map(|line| self.listed(line)).collect();
        if moves.is_empty() {
            moves.extend(EMPHASIS.find_iter(part).flat_map(|span| self.listed(span.as_str())));
        }
        if moves.is_empty() {
            moves.extend(self.moves.captures_iter(part).map(|found| spell(&found)));
        }
        moves
    }

    /// The moves that a line starts with, up to any comment.
    fn listed(&self, line: &str) -> Vec<String> {
        let (mut moves, mut end) = (Vec::new(), 0);
        for found in self.moves.captures_iter(line) {
            let place = found.get_match();
            let gap = &line[end..place.start()];
            if !JOINT.is_match(gap) || (end > 0 && COMMENT.is_match(gap)) {
                break;
            }
            moves.push(spell(&found));
            end = place.end();
        }
        let is_first_word = matches!(&moves[..], [word] if line.starts_with(word.as_str()));
        if is_first_word && PROSE.is_match(&line[end..]) { Vec::new() } else { moves }
    }
}

fn spell(found: &Captures) -> String {
    let field = |name: &str| Some(found.name(name)?.as_str().to_owned());
    with_numbers(field).unwrap_or_else(|| found[0].to_owned())
}

/// The short text of a move in JSON.
pub fn short_text(object: &Value) -> Option<String> {
    let field = |name: &str| match object.get(name)? {
        Value::String(text) => Some(text.clone()),
        other => other.as_u64().map(|number| number.to_string()),
    };
    let word_and_numbers = || {
        let numbers = object.as_object()?.values().filter(|value| value.is_u64());
        Some(numbers.fold(field("type")?, |text, number| format!("{text} {number}")))
    };
    let select = || Some(format!("select {}", field("piece")?));
    with_numbers(field)
        .or_else(select)
        .or_else(|| field("direction"))
        .or_else(|| field("move"))
        .or_else(word_and_numbers)
}

fn with_numbers(field: impl Fn(&str) -> Option<String>) -> Option<String> {
    let Some((from, to)) = field("from").zip(field("to")) else {
        return Some(format!("click {} {}", field("x")?, field("y")?));
    };
    let count = field("count").filter(|count| count != "1").map(|count| format!("x{count}"));
    Some(format!("{from}-{to}{}", count.unwrap_or_default()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Catalog, DealContext, Dice, PlayOptions, Setup};

    fn reader(game: &str) -> ReplyReader {
        let about = Catalog::with_example().find(game).unwrap().about();
        ReplyReader::for_moves_like(&about.moves.iter().map(|(text, _)| *text).collect::<Vec<_>>())
    }

    #[track_caller]
    fn assert_reads(game: &str, cases: &[(&str, &str)]) {
        let reader = reader(game);
        for (reply, moves) in cases {
            assert_eq!(reader.read(reply).join(","), *moves, "in {reply:?}");
        }
    }

    #[test]
    fn transfers_are_found_in_chat_fences_and_json() {
        assert_reads(
            "ball-sort",
            &[
                ("2-3 is bad.\n**MOVES:** 1-4, 2 -> 5, 1-4x2\nThat frees 3-1.", "1-4,2-5,1-4x2"),
                ("Moves: 9-9\nNo, wait. Moves: 1→4 2–5", "1-4,2-5"),
                ("Board:\n```\n1: [red]\n```\nNot 3-1, but\n```text\n1-4\n2-5\n```\nRight?", "1-4,2-5"),
                ("Plan:\n1. 1-4\n2. Move 2 to 5 (then 3-1 works)\n3. 3-2 frees red", "1-4,2-5,3-2"),
                ("I would move from tube 1 to tube 4, and after that 2-5.", "1-4,2-5"),
                (
                    r#"{"why":"not 3-1","moves":[{"from":1,"to":"4","count":2},{"to":5,"from":2}]}"#,
                    "1-4x2,2-5",
                ),
                (r#"{"moves":["1-4","2-5"],"why":"not 3-1"}"#, "1-4,2-5"),
                (r#"{"why":"not 3-1","move":"1-4"}"#, "1-4"),
                ("<think>MOVES: 3-1</think>1-4", "1-4"),
                ("maybe 3-1\n</think>\nMOVES: give_up", "give_up"),
                ("<think>MOVES: 3-1", ""),
                ("٣-٤, then 1-4", "1-4"),
                ("I will not give up, there is one left.", ""),
            ],
        );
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
            ],
        );
        assert_reads(
            "sp80",
            &[
                ("MOVES: select B, left, Select piece c, launch", "select b,left,select piece c,launch"),
                ("MOVES: click (12, 40), left, move up, launch", "click 12 40,left,up,launch"),
                (
                    r#"[{"type":"click","x":1,"y":2},{"direction":"up"},{"type":"launch"}]"#,
                    "click 1 2,up,launch",
                ),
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
                assert!(moves.iter().all(|mv| reader.moves.is_match(mv)), "{noise:?} gave {moves:?}");
                assert_eq!(reader.read(&format!("{noise}</think>\nMOVES: {mv}")), [mv]);
            }
        }
    }
}
