//! The number or letter in front of a stack.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::tokens::{NOUNS, is_vacancy};
use crate::words::lines;

/// `C:`, `c)` or `- Tube C:` at the start of a line.
static LETTER: LazyLock<Regex> = LazyLock::new(|| {
    let pattern =
        format!(r"(?imR)^(?<before>[ \t]*(?:[*-] )?(?:(?:{}) )?)(?<letter>[a-z])[:)]", NOUNS.join("|"));
    Regex::new(&pattern).expect("the pattern is valid")
});

/// Letters are labels only where they run A, B, C down to the last stack. A title may begin with `Q:`, and a key
/// to the colours with `A: red`.
pub fn with_numbers_for_letters(text: &str) -> String {
    let (mut count, mut end) = (0, 0);
    let numbered = LETTER.replace_all(text, |found: &Captures| {
        if found["letter"].to_ascii_lowercase().as_bytes() != [b'a' + count] {
            return found[0].to_owned();
        }
        (count, end) = (count + 1, found.get_match().end());
        format!("{}{count}:", &found["before"])
    });
    let rows_below = lines(&text[end..]).skip(1).filter(|line| !is_vacancy(line.trim())).count();
    if count > 1 && rows_below < 2 { numbered.into_owned() } else { text.to_owned() }
}

/// Takes off `3:`, `3)` or `Tube 3.`.
pub fn without_label(line: &str) -> (bool, &str) {
    let noun = NOUNS
        .iter()
        .find(|noun| line.get(..noun.len()).is_some_and(|start| start.eq_ignore_ascii_case(noun)));
    let numbered = line[noun.map_or(0, |noun| noun.len())..].trim_start_matches([' ', '#']);
    let after = numbered.trim_start_matches(|c: char| c.is_ascii_digit());
    // `12..` is two items and two empty slots.
    let after_dot = after.strip_prefix('.').filter(|rest| rest.starts_with(char::is_whitespace));
    match after.trim_start().strip_prefix([':', ')']).or(after_dot).or(noun.map(|_| after)) {
        Some(rest) if after.len() < numbered.len() => (true, rest),
        _ => (false, line),
    }
}
