//! Tells a mark between two stacks from a mark between two colours.

use super::tokens::{is_quote, is_vacancy};

/// The likeliest to divide stacks come first.
pub const DIVIDERS: [char; 5] = ['/', '|', ';', '\t', ','];

/// The text of each stack on a line, which is one of `lines`.
pub fn stacks_on<'a>(line: &'a str, lines: &[&str]) -> Vec<&'a str> {
    let has_slashes = |line: &str| line.matches('/').count() >= 2;
    let is_whole_board = match lines {
        [_] => true,
        [titles @ .., last] => line == *last && has_slashes(line) && !titles.iter().any(|t| has_slashes(t)),
        [] => false,
    };
    match line.contains('[') {
        true => vec![line],
        false if is_whole_board => stacks_of_board(line),
        false if holds_several(line) => line.split('/').collect(),
        false => vec![line],
    }
}

/// Nothing stands between two marks, or beyond one. A line that is framed by marks has no such gap.
pub fn has_gap(stacks: &[&str]) -> bool {
    let is_blank = |stack: &&str| stack.trim().chars().all(is_quote);
    match stacks {
        [first, inside @ .., last] if is_blank(first) && is_blank(last) => inside.iter().any(is_blank),
        _ => stacks.iter().any(is_blank),
    }
}

/// A line starts inside a stack, so its first mark is between colours, and another kind is between stacks.
fn stacks_of_board(line: &str) -> Vec<&str> {
    let is_gap = |c: char| c.is_whitespace() || is_quote(c) || DIVIDERS.contains(&c);
    if let Some(mark) = mark_after_counts(line) {
        return line.split(mark).collect();
    }
    let inside = line.trim_start_matches(|c| is_gap(c) || c == '-').trim_end_matches(is_gap);
    let first_gap: String = inside.chars().skip_while(|&c| !is_gap(c)).take_while(|&c| is_gap(c)).collect();
    let marks = DIVIDERS.into_iter().filter(|&mark| inside.contains(mark));
    let Some(likeliest) = marks.clone().next() else { return vec![line] };
    let outer = marks.chain(inside.contains(' ').then_some(' ')).find(|&mark| !first_gap.contains(mark));
    match outer.unwrap_or(likeliest) {
        ' ' => line.split(' ').filter(|stack| !stack.is_empty()).collect(),
        mark => line.split(mark).collect(),
    }
}

/// In `5;4;a,b,b,a;…` the first mark is between stacks, since the line starts with a count.
fn mark_after_counts(line: &str) -> Option<char> {
    [';', '|', '/'].into_iter().find(|&mark| {
        let is_stack =
            |part: &&str| part.trim().split([',', ' ']).filter(|word| !word.is_empty()).count() > 2;
        line.split(mark).next().is_some_and(|first| first.trim().parse::<u8>().is_ok())
            && line.split(mark).filter(is_stack).count() > 1
    })
}

/// What lies between the slashes is too much for the name of a colour.
fn holds_several(line: &str) -> bool {
    let is_stack = |part: &str| part.contains(',') || part.split_whitespace().count() > 2;
    line.split('/').any(is_stack) && line.split('/').all(|part| is_stack(part) || is_vacancy(part.trim()))
}
