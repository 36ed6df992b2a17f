//! The patterns of tiles that merge, and a quick way to tell that a line has none.

use std::array::from_fn;
use std::sync::LazyLock;

use serde::Serialize;

use super::grid::{SIDE, Tile};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Rule {
    /// Two NOTs undo each other.
    #[default]
    Cancel,
    Not,
    /// NOT meets the ceiling.
    Overflow,
    /// A binary gate between two numbers.
    Gate,
    /// Two equal numbers.
    Join,
}

/// The rule that applies at `cursor`, how many tiles it takes, and the number that it makes.
#[inline]
pub fn first_rule(line: &[Tile; SIDE], cursor: usize, ceiling: u8) -> Option<(Rule, usize, u8)> {
    let tiles: [Tile; 3] = from_fn(|i| line.get(cursor + i).copied().unwrap_or_default());
    let not = |number| (if number == ceiling { Rule::Overflow } else { Rule::Not }, 2, ceiling - number);
    let [a, b, c] = tiles.map(Tile::number);
    Some(match tiles {
        [Tile::NOT, Tile::NOT, _] => (Rule::Cancel, 2, 0),
        [Tile::NOT, ..] if b > 0 => not(b),
        // Every other pattern starts with a number.
        _ if a == 0 => return None,
        [_, Tile::NOT, Tile::NOT] => (Rule::Cancel, 3, a),
        [_, Tile::NOT, _] => not(a),
        [_, Tile::XOR, _] if c > 0 => (Rule::Gate, 3, a ^ c),
        [_, Tile::OR, _] if c > 0 => (Rule::Gate, 3, a | c),
        [_, Tile::AND, _] if c > 0 => (Rule::Gate, 3, a & c),
        _ if a == b => (Rule::Join, 2, a),
        _ => return None,
    })
}

/// What follows from the kinds of a line's tiles alone. Most lines only slide, and looking that up is
/// much faster than trying the rules.
#[derive(Clone, Copy)]
pub struct Shape {
    /// The places of the tiles, and then those of the gaps.
    order: [u8; SIDE],
    gate_acts: bool,
}

impl Shape {
    #[inline]
    pub fn of(line: [Tile; SIDE]) -> Self {
        static SHAPES: LazyLock<[Shape; 256]> = LazyLock::new(|| from_fn(Shape::of_kinds));
        SHAPES[line.into_iter().rfold(0, |kinds, tile| kinds << 2 | tile.kind())]
    }

    fn of_kinds(kinds: usize) -> Self {
        // The numbers differ, so only gates make a rule apply.
        let line: [Tile; SIDE] =
            from_fn(|i| [Tile::EMPTY, Tile::of(1 << i), Tile::XOR, Tile::NOT][(kinds >> (2 * i)) % 4]);
        let mut order = [0, 1, 2, 3];
        order.sort_by_key(|&place| line[usize::from(place)] == Tile::EMPTY);
        let tiles = order.map(|place| line[usize::from(place)]);
        Self { order, gate_acts: (0..SIDE).any(|cursor| first_rule(&tiles, cursor, u8::MAX).is_some()) }
    }

    #[inline]
    pub fn close_up<T: Copy>(self, line: [T; SIDE]) -> [T; SIDE] {
        self.order.map(|place| line[usize::from(place) % SIDE])
    }

    /// Whether the closed-up line has a pattern.
    #[inline]
    pub fn merges(self, [a, b, c, d]: [Tile; SIDE]) -> bool {
        let join = |x: Tile, y: Tile| (x == y) & (x.number() > 0);
        self.gate_acts | join(a, b) | join(b, c) | join(c, d)
    }
}
