//! The text around a board: which lines may be skipped, and what titles, comments and other fields say of it.

use std::sync::LazyLock;

use regex::Regex;
use unicode_segmentation::UnicodeSegmentation;

use crate::sort::board::MAX_STACKS;
use crate::sort::palette::{Palette, slot_of};
use crate::words::excerpt;

pub type Pattern = LazyLock<Regex>;

pub fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("the pattern is valid")
}

const NUMBERS: [&str; 5] = ["no", "one", "two", "three", "four"];

// These see a remark as `plain` leaves it.
static CAPACITY: Pattern = LazyLock::new(|| {
    pattern(
        r"(?:capacity|height|(?:tube|bottle) size)(?: of| is)? ([0-9]+) | ([0-9]+) (?:[a-z]+ )?per (?:tube|bottle|bolt)",
    )
});
static EMPTY: Pattern = LazyLock::new(|| {
    pattern(
        r"(?:empty|empties|spare|extra)(?: [a-z]+)? ([0-9]+) $| ([0-9]+|no|one|two|three|four) (?:more |are |x )?(?:empt|(?:spare|extra|free|blank) (?:tube|bottle|bolt|one|$))",
    )
});
static STACKS: Pattern = LazyLock::new(|| {
    pattern(
        r"^ (?:(?:n|num|number|of|total) )*(?:tubes|bottles|bolts) ([0-9]+) $| ([0-9]+) (?:tubes|bottles|bolts|vials)",
    )
});
static COLUMNS: Pattern = LazyLock::new(|| {
    pattern(r" (?:tube|bottle|bolt|t) [1a] (?:tube|bottle|bolt|t) [2b] |(?:as|in|per) column")
});
static ROWS: Pattern = LazyLock::new(|| pattern(r"(?:top|bottom) (?:row|line|shelf)"));
static ORDER: Pattern = LazyLock::new(|| {
    pattern(
        r"(?x) \s (?: (?<a>top|bottom) \s (?:(?:to|the|middle|[0-9]+)\s)* (?:top|bottom|down|up)
        | (?<b>top|bottom) \s (?:(?:colou?r|ball|nut|layer|item|one|is|comes|on|at|the)\s)* (?<after>first|left|last|right)
        | (?<before>first|left|last|right) (?:most)? \s (?:(?:colou?r|ball|nut|layer|item|one|is|at|the)\s)* (?<c>top|bottom)
        | from \s (?:the\s)? (?<d>top|bottom) \s $ )",
    )
});

/// What the text says of its board.
#[derive(Clone, Default)]
pub struct Claims {
    pub capacity: Option<usize>,
    /// Each count comes with the remark that gave it.
    pub empty: Option<(usize, String)>,
    pub stacks: Option<(usize, String)>,
    /// Bare numbers above the board, each of which must count something.
    pub numbers: Vec<usize>,
    pub top_first: Option<bool>,
    /// A remark that speaks of the order, but not clearly.
    pub unclear_order: Option<String>,
    pub is_in_columns: bool,
    pub lists_every_stack: bool,
}

impl Claims {
    pub fn with(mut self, remarks: &[impl AsRef<str>]) -> Self {
        for remark in remarks.iter().flat_map(|remark| remark.as_ref().lines()) {
            let (text, quoted) = (plain(remark), || excerpt(remark.trim()));
            // A larger number counts something else.
            let count = |pattern| number_in(pattern, &text).filter(|&count| count <= MAX_STACKS);
            self.capacity = self.capacity.or_else(|| number_in(&CAPACITY, &text));
            // In `0 = empty`, the number is a mark.
            self.empty = self.empty.or_else(|| count(&EMPTY).filter(|&n| n > 0).map(|n| (n, quoted())));
            self.stacks = self.stacks.or_else(|| count(&STACKS).map(|count| (count, quoted())));
            self.is_in_columns |= COLUMNS.is_match(&text);
            let text = ROWS.replace_all(&text, "row");
            if [" top ", " topmost ", " bottom ", " revers", " upside "]
                .iter()
                .any(|word| text.contains(word))
            {
                match is_top_first(&text).filter(|&order| self.top_first != Some(!order)) {
                    None => self.unclear_order = Some(quoted()),
                    order => self.top_first = order,
                }
            }
        }
        self
    }
}

/// Words and numbers in lower case, each between single spaces: `numTubes: 6` becomes ` num tubes 6 `. A level's
/// number counts nothing, and goes.
fn plain(remark: &str) -> String {
    static WORD: Pattern = LazyLock::new(|| pattern(r"[A-Z]?[a-z]+|[A-Z]+|[0-9]+"));
    static LEVEL: Pattern = LazyLock::new(|| pattern(r"(?i)level\W*[0-9]+"));
    WORD.find_iter(&LEVEL.replace_all(remark, "level"))
        .fold(" ".to_owned(), |text, word| text + &word.as_str().to_lowercase() + " ")
}

fn number_in(pattern: &Regex, text: &str) -> Option<usize> {
    let number = pattern.captures(text)?.iter().skip(1).flatten().next()?.as_str();
    number.parse().ok().or_else(|| NUMBERS.iter().position(|word| *word == number))
}

fn is_top_first(text: &str) -> Option<bool> {
    let has = |words: &[&str]| words.iter().any(|word| text.contains(word));
    let without_direction = text.replace(" left to right", "");
    let mut orders = ORDER.captures_iter(&without_direction).map(|found| {
        let is = |groups: &[&str], words: &[&str]| {
            groups.iter().filter_map(|group| found.name(group)).any(|word| words.contains(&word.as_str()))
        };
        is(&["a", "b", "c", "d"], &["top"]) ^ is(&["before", "after"], &["last", "right"]) ^ has(&[" false "])
    });
    let order = orders.next()?;
    // "Left to right, top to bottom" may say how the stacks stand on a screen.
    let is_unclear = has(&[" not ", " no ", " t ", " revers", " right to left"])
        || order && has(&[" left to right", " row"]);
    (!is_unclear && orders.all(|other| other == order)).then_some(order)
}

/// Whether `line`, one of `lines`, may be no stack. A stack's colours come again, and a title's words do not.
pub fn may_be_title(line: &str, lines: &[&str]) -> bool {
    static LABEL: Pattern =
        LazyLock::new(|| pattern(r"(?i)^\W*(?:(?:tube|bottle|bolt|t)\W*[0-9]+|[0-9]+ *[:)])"));
    static TABLE_HEAD: Pattern =
        LazyLock::new(|| pattern(r"(?i)^\W*(?:tube|bottle|bolt)s? *[,;|\t]|(?:slot|layer|position) ?1\W"));
    let words_of = |line: &str| {
        Vec::from_iter(
            line.split(|c: char| c.is_whitespace() || ",;|/[](){}\"'".contains(c))
                .filter(|word| !word.is_empty())
                .map(slot_of),
        )
    };
    let letters_of = |word: &str| Vec::from_iter(word.graphemes(true).map(str::to_owned));
    let times = |item: &String, all: &[String]| all.iter().filter(|other| *other == item).count();
    let recur = |own: &[String], all: &[String]| {
        2 * own.iter().filter(|item| times(item, all) > 1).count() > own.len()
    };
    let words = words_of(line);
    let single_words = lines.iter().filter(|line| !line.contains(' '));
    let is_spelt = words.len() == 1
        && recur(&letters_of(line), &Vec::from_iter(single_words.flat_map(|line| letters_of(line))));
    // Such as `AAAB` and `teal x4`, which may be finished stacks.
    let is_run = |word: &String| {
        let letters = letters_of(word);
        word.parse::<u32>().is_err()
            && letters.iter().any(|letter| times(letter, &letters) > 2.max(letters.len() / 2))
    };
    let is_slot = |word: &String| word.is_empty() || Palette::is_standard_name(word);
    let is_short_stack = words.len() < 3 && words.iter().any(is_slot) && !EMPTY.is_match(&plain(line));
    COLUMNS.is_match(&plain(line))
        || TABLE_HEAD.is_match(line)
        || line.contains(char::is_alphanumeric)
            && !(LABEL.is_match(line) || is_spelt || is_short_stack || words.iter().any(is_run))
            && !recur(&words, &Vec::from_iter(lines.iter().flat_map(|line| words_of(line))))
}

/// Below the board, an unknown word may well be an empty stack. So only a sentence or a count is skipped there.
pub fn may_be_footer(line: &str, lines: &[&str]) -> bool {
    let text = plain(line);
    let speaks_of_stacks = ["empt", "spare", "extra", "free", "blank", "tube", "bottle", "bolt"]
        .iter()
        .any(|word| text.contains(word));
    let is_sentence =
        line.ends_with(['.', '!', '?']) || line.split_once(": ").is_some_and(|(name, _)| name.len() > 3);
    let is_count = [&EMPTY, &CAPACITY, &STACKS].iter().any(|pattern| pattern.is_match(&text));
    (is_count || ORDER.is_match(&text) || is_sentence && !speaks_of_stacks) && may_be_title(line, lines)
}
