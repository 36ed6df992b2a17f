//! The names of a board's colours.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;
use unicode_segmentation::UnicodeSegmentation;

use super::solver::MAX_COLORS;
use crate::words::is_invisible;

/// In characters.
pub const MAX_NAME: usize = 24;

/// Stored boards refer to these by position, so the order is fixed.
const STANDARD: [&str; MAX_COLORS] = [
    "red", "blue", "yellow", "green", "purple", "orange", "pink", "cyan", "brown", "gray", "lime", "navy",
    "teal", "maroon", "olive", "white", "black", "gold", "mint", "coral", "indigo", "beige", "magenta",
    "silver",
];

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Palette(Option<Arc<Vec<String>>>);

impl Palette {
    /// Numbers the colours, as the standard palette does if it has them all.
    pub fn of(names: Vec<String>) -> Self {
        Self((!names.iter().all(|name| Self::is_standard_name(name))).then(|| names.into()))
    }

    pub fn is_standard_name(name: &str) -> bool {
        STANDARD.contains(&name)
    }

    pub fn is_standard(&self) -> bool {
        self.0.is_none()
    }

    pub fn len(&self) -> usize {
        self.0.as_ref().map_or(STANDARD.len(), |names| names.len())
    }

    pub fn name(&self, color: u8) -> &str {
        self.0.as_ref().map_or_else(|| STANDARD[usize::from(color)], |names| &names[usize::from(color)])
    }

    pub fn color(&self, name: &str) -> Option<u8> {
        (0..self.len() as u8).find(|&color| self.name(color) == name)
    }
}

/// The name of the colour that `text` spells, or nothing if it marks an empty slot. A name is one word, so that a
/// board's `text` can be read back. Only a single letter keeps its case.
pub fn slot_of(text: &str) -> String {
    // An emoji is the same with or without the mark that asks for its coloured form.
    let name = Vec::from_iter(text.replace('\u{fe0f}', "").split_whitespace()).join("-");
    let name = if name.graphemes(true).count() == 1 { name } else { name.to_lowercase() };
    let is_vacancy = ["empty", "none", "blank", "null", "nil"].contains(&name.as_str())
        || name.chars().all(|c| "-–—_.".contains(c));
    if is_vacancy { String::new() } else { name.nfc().collect() }
}

/// Whether a board can hold this name as it is.
pub fn is_color_name(name: &str) -> bool {
    let is_reserved = |c: char| is_invisible(c) || ",;|/\"'“”‘’`[]()?❓❔".contains(c);
    let is_word = || name.graphemes(true).count() == 1 || name.contains(char::is_alphanumeric);
    Palette::is_standard_name(name)
        || name.chars().count() <= MAX_NAME
            && !name.contains(is_reserved)
            && is_word()
            && slot_of(name) == name
}
