//! What titles, comments and a level's other fields say about a board, to be compared with what was read.

use std::sync::LazyLock;

use regex::Regex;

use super::Listing;
use crate::Setup;
use crate::sort::board::{Board, MAX_STACKS, Notes};
use crate::sort::solver::Rules;
use crate::sort::variant::Variant;
use crate::words::excerpt;

/// `6 tubes`, or `numTubes: 6`.
static COUNT: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?x) (?-u:\b) (?<before>[0-9]+) \x20 (?<after>[a-z]+) | (?<name>[a-z_\x20-]+) [:=] \x20* (?<value>[0-9]+)";
    Regex::new(pattern).expect("the pattern is valid")
});

#[derive(Clone, Copy, PartialEq, Eq)]
enum Subject {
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

impl Listing {
    pub(super) fn claimed_empty(&self) -> Option<u32> {
        let claim = self.claims().find(|&(_, subject, count)| subject == Subject::EmptyStacks && count > 0);
        claim.map(|(.., count)| count as u32)
    }

    fn claims(&self) -> impl Iterator<Item = (&String, Subject, usize)> {
        self.remarks.iter().flat_map(|remark| {
            counts_in(remark).into_iter().map(move |(subject, count)| (remark, subject, count))
        })
    }
}

impl Variant {
    /// Warns where the text around the stacks speaks of another board than the one that was read.
    pub(super) fn compare_claims(&self, listing: &Listing, setup: &Setup, board: &Board, notes: &mut Notes) {
        let (stack, total) = (self.stack, board.stack_count());
        let empty = board.stacks().filter(|items| items.is_empty()).count();
        let facts = [total, empty, total - empty, board.capacity(), board.color_count() as usize];
        // A larger number is a level's.
        match listing.counts.iter().find(|count| !facts.contains(count) && **count <= MAX_STACKS) {
            Some(count) => notes.warn(&format!(
                "the {count} above the board fits none of its counts: it has {total} {stack}s, {empty} of them \
                empty; write each empty one as a line with -"
            )),
            None if listing.counts.is_empty() => {}
            None => notes.assumed.push(format!("The numbers above the board are counts, not a {stack}.")),
        }
        let is_false = |&(_, subject, count): &(&String, Subject, usize)| match subject {
            Subject::EmptyStacks => count != empty,
            Subject::Capacity => count != board.capacity() && count != total,
            Subject::Stacks => count != total && count != total - empty,
        };
        if let Some((remark, ..)) = listing.claims().find(is_false) {
            notes.warn(&format!(
                "\"{}\" does not fit the board, which has {total} {stack}s of capacity {}, {empty} of them empty",
                excerpt(remark.trim()),
                board.capacity()
            ));
        }
        if !setup.top_first
            && !listing.is_top_first
            && listing.remarks.iter().any(|line| says_top_first(line))
        {
            notes.warn(&format!(
                "a comment or field says that each {stack} starts with its top, but it was read bottom first"
            ));
        }
        if let Some(rule) = &listing.doubtful_rule {
            notes.warn(&format!(
                "the line {} was read as an empty {stack}; delete it if it is none",
                excerpt(rule)
            ));
        }
        if listing.has_blank_cells && empty == 0 && !listing.counts.contains(&total) {
            notes.warn(&format!("blank cells were skipped; if one is an empty {stack}, write it as -"));
        }
        let is_other_game =
            |name: &&String| name.to_lowercase().contains("ball") != (self.rules == Rules::Ball);
        if let Some(name) = listing.game.as_ref().filter(is_other_game) {
            notes.warn(&format!(
                "the text names the game \"{}\", but another's rules were chosen",
                excerpt(name)
            ));
        }
    }
}

fn counts_in(remark: &str) -> Vec<(Subject, usize)> {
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
