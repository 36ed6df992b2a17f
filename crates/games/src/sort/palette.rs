//! The names of a board's colours.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::solver::MAX_COLORS;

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
