//! Notices stacks that were typed as columns. They are refused, since either end could be the top.

use std::collections::HashMap;

use super::tokens::{NOUNS, folded, is_vacancy};

/// A line such as `Tube 1, Tube 2`.
pub fn is_heading(line: &str) -> bool {
    let line = line.to_ascii_lowercase();
    let words: Vec<_> = line.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty()).collect();
    words.len() > 1 && words.iter().all(|word| NOUNS.contains(word))
}

/// The last row counts 1, 2, 3 under colours that are no numbers.
pub fn has_numbers_below(rows: &[Vec<String>]) -> bool {
    let Some((last, above @ [_, ..])) = rows.split_last() else { return false };
    let counts_from = |first: u32| (first..).zip(last).all(|(number, word)| word.parse() == Ok(number));
    last.len() > 2
        && (counts_from(0) || counts_from(1))
        && above.iter().flatten().all(|word| word.parse::<u32>().is_err())
}

/// The colours would fill stacks as high as there are rows, and not stacks as long as a row.
pub fn fill_columns(rows: &[Vec<String>], capacity: Option<u32>) -> bool {
    let mut counts: HashMap<String, usize> = HashMap::new();
    for word in rows.iter().flatten().filter(|word| !is_vacancy(word)) {
        *counts.entry(folded(word)).or_default() += 1;
    }
    let fill = |size: usize| counts.values().all(|count| count.is_multiple_of(size));
    let (height, width) = (rows.len(), rows.iter().map(Vec::len).max().unwrap_or(0));
    // Columns of unequal height make the rows longer towards the floor.
    let widths = rows.iter().map(Vec::len);
    let is_grid = height > 1
        && (widths.clone().is_sorted() || widths.rev().is_sorted())
        && !rows.iter().any(|row| row.iter().all(|word| is_vacancy(word)));
    let rows_are_no_stacks = match capacity {
        Some(capacity) => capacity as usize == height && width > height,
        None => !fill(width),
    };
    is_grid && fill(height) && rows_are_no_stacks
}
