//! A sort game's move, as it is written.

use std::fmt::{self, Display};
use std::num::NonZeroU8;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize};

use crate::lenient;

/// A move between two stacks, numbered as the player sees them.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Transfer {
    #[serde(deserialize_with = "lenient::whole")]
    pub from: u8,
    #[serde(deserialize_with = "lenient::whole")]
    pub to: u8,
    /// How many balls. A pour decides its own amount.
    #[serde(default = "one", skip_serializing_if = "is_one", deserialize_with = "count")]
    pub count: NonZeroU8,
}

fn one() -> NonZeroU8 {
    NonZeroU8::MIN
}

fn is_one(count: &NonZeroU8) -> bool {
    *count == one()
}

fn count<'de, D: Deserializer<'de>>(deserializer: D) -> Result<NonZeroU8, D::Error> {
    NonZeroU8::new(lenient::whole(deserializer)?)
        .ok_or_else(|| serde::de::Error::custom("`count` is at least 1"))
}

impl Display for Transfer {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}-{}", self.from, self.to)?;
        if is_one(&self.count) { Ok(()) } else { write!(f, "x{}", self.count) }
    }
}

impl FromStr for Transfer {
    type Err = ();

    /// `0-3` or `1-4x2`, and what people type for it: `0 3`, `0->3`, `move 0 to 3`.
    fn from_str(text: &str) -> Result<Self, ()> {
        // Nearly every move is in this form, and looking for the others costs more than playing it.
        if let Some((Ok(from), Ok(to))) = text.split_once('-').map(|(from, to)| (from.parse(), to.parse())) {
            return Ok(Self { from, to, count: one() });
        }
        let text = ["move", "pour"].iter().find_map(|verb| text.strip_prefix(verb)).unwrap_or(text);
        let (text, count) = text.split_once(['x', '×', '*']).unwrap_or((text, "1"));
        let count = count.trim().parse().map_err(drop)?;
        let joints = ["->", "=>", "-", "–", "→", ">", ",", "to", " "];
        let (from, to) = joints.iter().find_map(|joint| text.trim().split_once(joint)).ok_or(())?;
        Ok(Self { from: from.trim().parse().map_err(drop)?, to: to.trim().parse().map_err(drop)?, count })
    }
}
