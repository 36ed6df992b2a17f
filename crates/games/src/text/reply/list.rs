//! Moves that stand in a row.

use std::collections::BTreeSet;

use regex::Regex;

use super::compile;

/// A move's short text, and how many times it is made.
pub type Repeated = (String, usize);

const TRANSFER: &str = r"(?:(?:bolt|tube|t|b) *#?)?[0-9]{1,2} *(?:\([a-z ]+\) *)?(?:-+|→|(?:on|in)?to) *(?:(?:empty )?(?:bolt|tube|t|b) *#?)?[0-9]{1,2}|[(\[] *[0-9]{1,2} *, *[0-9]{1,2} *[)\]]";
const CLICK: &str = r"click(?: at| on)?[ (:]*(?:x *= *)?[0-9]{1,3}[ ,]+(?:y *= *)?[0-9]{1,3}";
const SELECT: &str = "select[ (:]+(?:piece |bar |corner )?[a-z]";
const GIVE_UP: &str = "give[-_ ]up";
/// Moves that models write in many ways. Any other is read as its example, with other numbers.
const FORMS: [&str; 5] = [TRANSFER, CLICK, SELECT, GIVE_UP, "up|down|left|right"];

const TIMES_AFTER: &str = r" *(?:[x*] *[0-9]{1,4}|(?:by )?[0-9]{1,4} *(?:x|times?|cells?|steps?|balls?)|twice|thrice|(?:two|three|four|five|six|seven|eight|nine|ten) times)";
const NUMBER_WORDS: [&str; 9] = ["tw", "thr", "four", "five", "six", "seven", "eight", "nine", "ten"];

patterns! {
    // What may stand before or between moves: signs, a step's number, and a few words.
    JOINT = r"^(?:[^a-z0-9#?\n]|#?[0-9]+ *[.):]|(?:moves?|pour|slide|step|then|and|from|next|finally|after that|followed by)\b)";
    TIMES_BEFORE = r"^[0-9]{1,4} *(?:[x*]|times) *";
    NUMBER = "[0-9]+";
    TIMES = &format!(r"^(?:{TIMES_AFTER}\b|(?<bracketed> *[(\[](?:{TIMES_AFTER}| *[0-9]{{1,4}}) *[)\]])| +[0-9]{{1,4}} *(?:,|$))");
    REMARK = r#"^["'`*]* *(?:\([^()]*\)|\[[a-z][^\[\]]*\])"#;
    STRUCK = r#"^["'`*]*[ :(\[-]*(?:[❌✗✘🚫]|(?:illegal|invalid|wrong|impossible|not (?:allowed|legal|possible|valid))\b)"#;
    FULL_STOP = r"^[^a-z0-9]*[.!] [^a-z0-9]*$";
    WORD = r#"^["'`*]* *[a-z]"#;
    REJECTION = r#"^["'`*]* *(?:(?:is|are|was|looks|seems) (?:an? |also |too )?(?:not|bad|wrong|worse|illegal|invalid|impossible|blocked|slow|slower|trap|mistake|tempting|dead)|would|could|might|fails?|loses?|cannot|[a-z]+n't|does not)\b"#;
}

pub struct List<'a> {
    pub moves: Vec<Repeated>,
    /// What follows the last move.
    pub rest: &'a str,
}

/// The next move of a line.
struct Found<'a> {
    gap: &'a str,
    times: Option<&'a str>,
    written: &'a str,
    rest: &'a str,
}

pub struct ListReader {
    /// A move that ends with its word. Neither pattern has groups, which cost ten times as much to find.
    bare: Regex,
    /// A move that runs into its count, as in `1-4x2`.
    counted: Regex,
    /// Whether one move can carry several items.
    has_counts: bool,
}

impl ListReader {
    pub fn for_moves_like(examples: &[&str]) -> Self {
        let known = FORMS.map(|form| (form, compile(&format!("^(?:{form})(?:x[0-9]+)?$"))));
        let form_of = |example: &&str| {
            let example = example.to_ascii_lowercase();
            match known.iter().find(|(_, pattern)| pattern.is_match(&example)) {
                Some((form, _)) => (*form).to_owned(),
                None => NUMBER.replace_all(&regex::escape(&example), "[0-9]+").into_owned(),
            }
        };
        let forms: BTreeSet<String> = examples.iter().chain(&["give_up"]).map(form_of).collect();
        let forms = Vec::from_iter(forms).join("|");
        Self {
            bare: compile(&format!(r"^(?:{forms})\>")),
            counted: compile(&format!("^(?:{forms})x *[0-9]")),
            has_counts: examples.iter().any(|example| example.contains('-') && example.contains('x')),
        }
    }

    pub fn is_move(&self, text: &str) -> bool {
        !self.read(text).moves.is_empty()
    }

    /// The moves that a line starts with. Whatever is neither a move nor a joint ends them, so none is skipped.
    pub fn read<'a>(&self, line: &'a str) -> List<'a> {
        let (mut moves, mut rest, mut last_sentence) = (Vec::new(), line, 0);
        // Among commas, a slash offers a choice.
        let has_commas = line.contains(',');
        while let Some(Found { gap, times: before, written, rest: after }) = self.next_move(rest) {
            if !moves.is_empty() && gap.contains('/') && (has_commas || gap.contains("//")) {
                break;
            }
            if gap.contains(['.', '!']) && FULL_STOP.is_match(gap) {
                last_sentence = moves.len();
            }
            rest = after;
            // A comma closes the move, so no count or remark can follow.
            if rest.starts_with(',') {
                moves.push(self.spell(written, before.map_or(1, count), false));
                continue;
            }
            if STRUCK.is_match(rest) {
                return List { moves, rest };
            }
            let after = TIMES.captures(rest);
            let is_bracketed = after.as_ref().is_some_and(|after| after.name("bracketed").is_some());
            let after = after.map(|after| after.get_match().as_str());
            rest = &rest[after.map_or(0, |after| after.trim_end_matches(',').len())..];
            let times = after.or(before).map_or(1, count);
            moves.push(self.spell(written, times, is_bracketed));
            rest = &rest[REMARK.find(rest).map_or(0, |remark| remark.end())..];
        }
        // In "1-4, 3-1. 2-5 wastes a tube", the last move is only talked about.
        if REJECTION.is_match(rest) || (last_sentence > 0 && WORD.is_match(rest)) {
            moves.truncate(last_sentence);
        }
        List { moves, rest }
    }

    fn next_move<'a>(&self, text: &'a str) -> Option<Found<'a>> {
        let mut ahead = text;
        loop {
            ahead = ahead.trim_start_matches([',', ' ']);
            let gap = &text[..text.len() - ahead.len()];
            let after = |times: Option<&'a str>| {
                let start = &ahead[times.map_or(0, str::len)..];
                let (written, rest) = start.split_at(self.move_length(start)?);
                Some(Found { gap, times, written, rest })
            };
            let repeated = TIMES_BEFORE.find(ahead).and_then(|times| after(Some(times.as_str())));
            if let found @ Some(_) = repeated.or_else(|| after(None)) {
                return found;
            }
            ahead = &ahead[JOINT.find(ahead)?.end()..];
        }
    }

    /// Of the move that `text` starts with.
    fn move_length(&self, text: &str) -> Option<usize> {
        self.bare.find(text).map(|found| found.end()).or_else(|| self.counted.find(text)?.as_str().rfind('x'))
    }

    fn spell(&self, written: &str, times: usize, is_bracketed: bool) -> Repeated {
        let numbers = written.split(|c: char| !c.is_ascii_digit()).filter(|number| !number.is_empty());
        let text = match numbers.collect::<Vec<_>>()[..] {
            [x, y] if written.starts_with("click") => format!("click {x} {y}"),
            // A pour takes no count, so one in brackets is a remark on how much it carries.
            [from, to] if times == 1 || (is_bracketed && !self.has_counts) => {
                return ([from, "-", to].concat(), 1);
            }
            [from, to] => return (format!("{from}-{to}x{times}"), 1),
            [] if written.starts_with("select") => {
                format!("select {}", written[written.len() - 1..].to_uppercase())
            }
            [] if written.starts_with("give") => "give_up".to_owned(),
            _ => written.to_owned(),
        };
        (text, times)
    }
}

fn count(times: &str) -> usize {
    let in_words = || (2..).zip(NUMBER_WORDS).find(|(_, word)| times.contains(word)).map(|(count, _)| count);
    NUMBER.find(times).and_then(|number| number.as_str().parse().ok()).or_else(in_words).unwrap_or(1)
}
