//! What a single word or mark of a typed board means.

use unicode_normalization::UnicodeNormalization;
use unicode_segmentation::UnicodeSegmentation;

pub const NOUNS: [&str; 4] = ["tube", "bolt", "bottle", "stack"];

pub fn is_quote(c: char) -> bool {
    "\"'“”‘’`".contains(c)
}

pub fn is_vacancy(word: &str) -> bool {
    ["empty", "none", "blank", "null", "nil"].iter().any(|name| word.eq_ignore_ascii_case(name))
        || word.chars().all(|c| "-–—_.".contains(c))
}

/// What other programs write for an empty slot, and a board may also use as a colour.
pub fn is_padding_word(word: &str) -> bool {
    const WORDS: &str = "x xx e air void free gap space nothing nan na undefined * ~ # □ ∅ ⬜ ❌";
    word.parse().is_ok_and(|number: f64| number == 0.0 || number == -1.0)
        || WORDS.split(' ').any(|padding| word.eq_ignore_ascii_case(padding))
}

pub fn letters(word: &str) -> impl Iterator<Item = String> {
    word.graphemes(true).filter(|letter| !letter.trim().is_empty()).map(str::to_owned)
}

pub fn letters_of(words: &[String]) -> Vec<String> {
    words
        .iter()
        .flat_map(|word| if is_vacancy(word) { vec!["-".to_owned()] } else { letters(word).collect() })
        .collect()
}

/// No stack has two colours written as words, so each word must be a whole stack, such as `RGBB`.
pub fn is_spelt_in_letters<'a>(mut stacks: impl Iterator<Item = &'a Vec<String>>) -> bool {
    stacks.all(|words| {
        words.len() <= 1 || words.iter().all(|word| is_vacancy(word) || letters(word).count() == 1)
    })
}

pub fn colors_of(words: &[String], in_letters: bool) -> Vec<String> {
    let words = if in_letters { letters_of(words) } else { words.to_vec() };
    words.iter().filter(|word| !is_vacancy(word)).map(|word| folded(word)).collect()
}

/// One word, so that a board's `text` can be read back. Only a single letter keeps its case.
pub fn folded(word: &str) -> String {
    // An emoji is the same with or without the mark that asks for its coloured form.
    let name = word.replace('\u{fe0f}', "").split_whitespace().collect::<Vec<_>>().join("-");
    if letters(&name).count() == 1 { name.nfc().collect() } else { name.to_lowercase().nfc().collect() }
}
