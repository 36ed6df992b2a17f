//! What a single word or mark of a typed board means.

use unicode_normalization::UnicodeNormalization;
use unicode_segmentation::UnicodeSegmentation;

pub const NOUNS: [&str; 4] = ["tube", "bolt", "bottle", "stack"];

pub fn is_quote(c: char) -> bool {
    "\"'“”‘’`".contains(c)
}

pub fn is_vacancy(word: &str) -> bool {
    ["empty", "none", "blank"].iter().any(|name| word.eq_ignore_ascii_case(name))
        || word.chars().all(|c| "-–—_.".contains(c))
}

pub fn letters(word: &str) -> impl Iterator<Item = String> {
    word.graphemes(true).filter(|letter| !letter.trim().is_empty()).map(str::to_owned)
}

/// One word, so that a board's `text` can be read back. Only a single letter keeps its case.
pub fn folded(word: &str) -> String {
    // An emoji is the same with or without the mark that asks for its coloured form.
    let name = word.replace('\u{fe0f}', "").split_whitespace().collect::<Vec<_>>().join("-");
    if letters(&name).count() == 1 { name.nfc().collect() } else { name.to_lowercase().nfc().collect() }
}
