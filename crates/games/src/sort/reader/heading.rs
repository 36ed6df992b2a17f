//! What stands above the stacks of a typed board: titles, and counts such as `5 4`.

use std::collections::{HashMap, HashSet};

use super::dividers::DIVIDERS;
use super::tokens::{colors_of, is_padding_word, is_spelt_in_letters, is_vacancy};

/// Of stacks, of colours, of empty stacks, and the capacity.
const MAX_COUNTS: usize = 4;

/// Whether two lines are a title and a whole board. As a stack, the first would hold colours that come only once.
pub fn heads_a_line(title: &str, board: &str) -> bool {
    let (title, board) = (title.to_lowercase(), board.to_lowercase());
    let words = || title.split(|c: char| !c.is_alphabetic()).filter(|word| word.chars().count() > 1);
    let mut known: HashSet<_> = board.split(|c: char| !c.is_alphabetic()).collect();
    let parts = board.split(|c: char| c.is_whitespace() || DIVIDERS.contains(&c));
    parts.filter(|part| !part.is_empty()).count() > 2
        && words().any(|word| !is_vacancy(word) && word.chars().any(|letter| !board.contains(letter)))
        && words().all(|word| known.insert(word))
}

/// The numbers of a row that has nothing else.
pub fn counts_in(words: &[String]) -> Option<Vec<usize>> {
    let counts: Vec<usize> = words.iter().map(|word| word.parse().ok()).collect::<Option<_>>()?;
    (1..=MAX_COUNTS).contains(&counts.len()).then_some(counts)
}

/// Takes off the first rows if they are counts. Colours may be numbers too, so the board must not add up with
/// those rows. If they are, it must add up without them, and one of the counts must be true.
pub fn take_counts(stacks: &mut Vec<Vec<String>>) -> Vec<usize> {
    let leading: Vec<_> = stacks.iter().take(MAX_COUNTS).map_while(|words| counts_in(words)).collect();
    if leading.is_empty() || Tally::of(stacks.iter()).adds_up() {
        return Vec::new();
    }
    let is_heading = |&rows: &usize| {
        let (counts, rest) = (leading[..rows].concat(), Tally::of(stacks[rows..].iter()));
        let facts = [stacks.len() - rows, rest.colors.len(), rest.widest];
        let has_numbers = rest.colors.keys().any(|name| name.parse::<u32>().is_ok());
        counts.len() <= MAX_COUNTS
            && !rest.colors.is_empty()
            && (!has_numbers || rest.adds_up() && counts.iter().any(|count| facts.contains(count)))
    };
    let rows = (1..=leading.len()).rev().find(is_heading).unwrap_or(0);
    stacks.drain(..rows);
    leading[..rows].concat()
}

/// The colours of some rows, leaving out whatever may be padding.
pub struct Tally {
    colors: HashMap<String, usize>,
    widest: usize,
}

impl Tally {
    pub fn of<'a>(rows: impl Iterator<Item = &'a Vec<String>> + Clone) -> Self {
        let in_letters = is_spelt_in_letters(rows.clone());
        let mut tally = Self { colors: HashMap::new(), widest: 1 };
        for row in rows.map(|words| colors_of(words, in_letters)) {
            tally.widest = tally.widest.max(row.len());
            for name in row.into_iter().filter(|name| !is_padding_word(name)) {
                *tally.colors.entry(name).or_default() += 1;
            }
        }
        tally
    }

    pub fn adds_up(&self) -> bool {
        let counts = || self.colors.values();
        counts().min() == counts().max() || counts().all(|count| count % self.widest == 0)
    }
}
