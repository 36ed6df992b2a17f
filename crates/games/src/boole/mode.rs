//! The eight modes, and what each width of number pays.

use serde::{Deserialize, Serialize};

use crate::words::{either, excerpt};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Mode {
    Crumb,
    Trit,
    #[default]
    Nibble,
    Pentad,
    Hexad,
    Ascii,
    Byte,
    Gauntlet,
}

#[derive(Debug, thiserror::Error)]
#[error("there is no mode \"{0}\"; choose {known}", known = either(Mode::ALL.map(Mode::id)))]
pub struct UnknownMode(String);

impl Mode {
    pub const ALL: [Self; 8] = {
        use Mode::*;
        [Crumb, Trit, Nibble, Pentad, Hexad, Ascii, Byte, Gauntlet]
    };

    pub fn named(name: &str) -> Result<Self, UnknownMode> {
        let id = name.trim().to_ascii_lowercase();
        let id = if id == "tribit" { "trit" } else { &id };
        Self::ALL.into_iter().find(|mode| mode.id() == id).ok_or_else(|| UnknownMode(excerpt(name)))
    }

    pub fn id(self) -> &'static str {
        match self {
            Self::Crumb => "crumb",
            Self::Trit => "trit",
            Self::Nibble => "nibble",
            Self::Pentad => "pentad",
            Self::Hexad => "hexad",
            Self::Ascii => "ascii",
            Self::Byte => "byte",
            Self::Gauntlet => "gauntlet",
        }
    }

    pub fn first_width(self) -> Width {
        Width(match self {
            Self::Crumb | Self::Gauntlet => 2,
            Self::Trit => 3,
            Self::Nibble => 4,
            Self::Pentad => 5,
            Self::Hexad => 6,
            Self::Ascii => 7,
            Self::Byte => 8,
        })
    }

    /// The width of so many bits, if this mode ever has it.
    pub fn width(self, bits: u8) -> Option<Width> {
        let first = self.first_width().0;
        let last = if self == Self::Gauntlet { 8 } else { first };
        (first..=last).contains(&bits).then_some(Width(bits))
    }
}

/// From 2 to 8 bits.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Width(u8);

impl Width {
    pub fn bits(self) -> u8 {
        self.0
    }

    pub fn ceiling(self) -> u8 {
        u8::MAX >> (8 - self.0)
    }

    pub fn overflow_points(self) -> u16 {
        3 * u16::from(self.ceiling())
    }

    /// The least record that earns a bonus.
    fn bonus_floor(self) -> Option<u8> {
        match self.0 {
            2 => None,
            3 => Some(6),
            4 => Some(5),
            5 => Some(15),
            6 => Some(31),
            7 => Some(42),
            _ => Some(85),
        }
    }

    pub fn rewards(self, record: u8) -> bool {
        self.bonus_floor().is_some_and(|floor| record >= floor)
    }

    /// Of 100 spawns.
    pub fn gate_chance(self) -> u8 {
        match self.0 {
            2 => 45,
            3 => 32,
            4 => 24,
            5 | 6 => 20,
            _ => 18,
        }
    }
}
