//! What titles, comments and a level's other fields say about a board, to be compared with what was read.

use std::sync::LazyLock;

use regex::Regex;

use crate::sort::board::MAX_STACKS;

/// `6 tubes`, or `numTubes: 6`.
static COUNT: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?x) (?-u:\b) (?<before>[0-9]+) \x20 (?<after>[a-z]+) | (?<name>[a-z_\x20-]+) [:=] \x20* (?<value>[0-9]+)";
    Regex::new(pattern).expect("the pattern is valid")
});

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Subject {
    EmptyStacks,
    Capacity,
    Stacks,
}

/// In order, since `empty tubes` and `tube size` count no tubes.
const SUBJECTS: [(Subject, &[&str]); 3] = [
    (Subject::EmptyStacks, &["empt", "extra", "spare"]),
    (Subject::Capacity, &["capacity", "height", "size", "volume", "slots", "maxballs", "pertube"]),
    (Subject::Stacks, &["tubes", "bottles", "bolts", "vials", "stacks"]),
];

pub fn counts_in(remark: &str) -> Vec<(Subject, usize)> {
    let claim = |found: regex::Captures| {
        let words = found.name("after").or(found.name("name"))?.as_str().replace(['_', '-', ' '], "");
        let number = found.name("before").or(found.name("value"))?.as_str().parse().ok()?;
        let (subject, _) =
            SUBJECTS.iter().find(|(_, signs)| signs.iter().any(|sign| words.contains(sign)))?;
        (number <= MAX_STACKS).then_some((*subject, number))
    };
    COUNT.captures_iter(&remark.to_lowercase()).filter_map(claim).collect()
}

pub fn stated_capacity(line: &str) -> Option<u32> {
    let line = line.to_lowercase();
    let rest = line.split_once("capacity")?.1.trim_start_matches([' ', ':', '=']);
    rest.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
}

pub fn says_top_first(line: &str) -> bool {
    let line = line.to_lowercase();
    let mut ends = line
        .split(|c: char| !c.is_alphabetic())
        .filter(|word| ["top", "bottom", "first", "down"].contains(word));
    ends.next() == Some("top") && ends.next().is_some()
}
