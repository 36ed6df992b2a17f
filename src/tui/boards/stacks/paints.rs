//! A colour and a letter for each name on a board. No two names share either.

use std::collections::{BTreeMap, BTreeSet};

use ratatui::style::Color;

const KNOWN: [(&str, char, u32); 24] = [
    ("red", 'R', 0xf04a4a),
    ("blue", 'B', 0x3f86f5),
    ("yellow", 'Y', 0xf7dc4a),
    ("green", 'G', 0x35b65a),
    ("purple", 'P', 0x9a55e0),
    ("orange", 'O', 0xff9433),
    ("pink", 'K', 0xffa0cf),
    ("cyan", 'C', 0x55e0ea),
    ("brown", 'N', 0x8f5a32),
    ("gray", 'A', 0x9399a3),
    ("lime", 'L', 0xb4f060),
    ("navy", 'V', 0x2a3aa8),
    ("teal", 'T', 0x168a86),
    ("maroon", 'M', 0x8f1f3c),
    ("olive", 'E', 0x80852a),
    ("white", 'W', 0xf7f7f7),
    ("black", 'X', 0x353535),
    ("gold", 'D', 0xcfa019),
    ("mint", 'H', 0xa8f5d0),
    ("coral", 'Q', 0xff8070),
    ("indigo", 'I', 0x5a30b5),
    ("beige", 'J', 0xe3d3ac),
    ("magenta", 'Z', 0xe833cf),
    ("silver", 'S', 0xc6ccd6),
];

#[derive(Clone, Copy)]
pub struct Paint {
    pub letter: char,
    pub color: Color,
}

/// Each name's place in `KNOWN`.
pub struct Paints(BTreeMap<String, usize>);

impl Paints {
    /// A name of the player's own borrows a paint that is free, with its own initial if it can.
    pub fn for_colors<'a>(names: impl Iterator<Item = &'a String>) -> Self {
        let names: BTreeSet<&String> = names.collect();
        let known = |name: &str| KNOWN.iter().position(|(known, ..)| *known == name);
        let mut places: BTreeMap<_, _> =
            names.iter().filter_map(|&name| Some((name.clone(), known(name)?))).collect();
        for name in names.into_iter().filter(|name| known(name).is_none()) {
            let free = (0..KNOWN.len()).filter(|place| !places.values().any(|taken| taken == place));
            let place = free.min_by_key(|&place| !name.to_uppercase().starts_with(KNOWN[place].1));
            places.insert(name.clone(), place.unwrap_or(0));
        }
        Self(places)
    }

    pub fn of(&self, name: &str) -> Paint {
        let (_, letter, color) = KNOWN[self.0.get(name).copied().unwrap_or(0)];
        Paint { letter, color: Color::from_u32(color) }
    }
}
