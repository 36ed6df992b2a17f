//! Tiles, cells and directions.

use std::fmt::{self, Display};
use std::ops::{Index, IndexMut};

use serde::{Deserialize, Serialize, Serializer};
use serde_json::Value;

pub use crate::direction::Direction;

pub const SIDE: usize = 4;
const CELLS: usize = SIDE * SIDE;

/// Nothing, a number or a gate. The low byte is the number, and the next two bits are the kind.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Tile(u16);

impl Tile {
    pub const EMPTY: Self = Self(0);
    pub const XOR: Self = Self(0x200);
    pub const OR: Self = Self(0x600);
    pub const AND: Self = Self(0xa00);
    pub const NOT: Self = Self(0x300);
    /// In the order that a spawn picks from.
    pub const GATES: [Self; 4] = [Self::XOR, Self::OR, Self::AND, Self::NOT];

    /// Empty for 0.
    pub fn of(number: u8) -> Self {
        if number == 0 { Self::EMPTY } else { Self(0x100 | u16::from(number)) }
    }

    /// 0 for a gate or an empty cell.
    pub fn number(self) -> u8 {
        self.0 as u8
    }

    /// From 0 to 3: empty, a number, a binary gate or NOT.
    pub fn kind(self) -> usize {
        usize::from(self.0 >> 8) % 4
    }

    pub fn is_gate(self) -> bool {
        self.kind() >= 2
    }

    fn read(json: &Value) -> Option<Self> {
        match json {
            Value::String(name) => Self::GATES.into_iter().find(|gate| gate.to_string() == *name),
            number => u8::deserialize(number).ok().map(Self::of),
        }
    }
}

impl Display for Tile {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(match *self {
            Self::EMPTY => ".",
            Self::XOR => "XOR",
            Self::OR => "OR",
            Self::AND => "AND",
            Self::NOT => "NOT",
            tile => return tile.number().fmt(f),
        })
    }
}

impl Serialize for Tile {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if self.is_gate() { serializer.collect_str(self) } else { serializer.serialize_u8(self.number()) }
    }
}

/// Numbered in reading order. On the wire it is `[row, column]`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Cell(u8);

impl Cell {
    pub fn all() -> impl Iterator<Item = Self> {
        (0..CELLS as u8).map(Self)
    }

    pub fn row_and_column(self) -> [usize; 2] {
        [usize::from(self.0) / SIDE, usize::from(self.0) % SIDE]
    }
}

impl Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let [row, column] = self.row_and_column();
        write!(f, "row {row}, column {column}")
    }
}

impl Serialize for Cell {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.row_and_column().serialize(serializer)
    }
}

/// A set of cells, which yields them in reading order.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Cells(u16);

impl Cells {
    pub fn only(cell: Cell) -> Self {
        Self(1 << cell.0)
    }

    pub fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn len(self) -> u32 {
        self.0.count_ones()
    }

    pub fn iter(mut self) -> impl Iterator<Item = Cell> {
        std::iter::from_fn(move || {
            let first = Cell(self.0.trailing_zeros() as u8);
            self.0 &= self.0.checked_sub(1)?;
            Some(first)
        })
    }
}

impl Serialize for Cells {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter())
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Grid([Tile; CELLS]);

impl Grid {
    /// From its rows on the wire.
    pub fn read(json: &Value) -> Option<Self> {
        let rows = <[[Value; SIDE]; SIDE]>::deserialize(json).ok()?;
        let tiles: Option<Vec<Tile>> = rows.as_flattened().iter().map(Tile::read).collect();
        tiles?.try_into().ok().map(Self)
    }

    pub fn rows(&self) -> &[[Tile; SIDE]] {
        self.0.as_chunks().0
    }

    pub fn holding(&self, tile: Tile) -> Cells {
        Cells(self.0.iter().enumerate().fold(0, |set, (i, &held)| set | u16::from(held == tile) << i))
    }

    /// The empty cells in reading order, and how many there are.
    pub fn vacancies(&self) -> ([Cell; CELLS], usize) {
        let (mut cells, mut count) = ([Cell::default(); CELLS], 0);
        for cell in Cell::all() {
            cells[count] = cell;
            count += usize::from(self[cell] == Tile::EMPTY);
        }
        (cells, count)
    }

    pub fn largest_number(&self) -> u8 {
        self.0.iter().map(|tile| tile.number()).fold(0, u8::max)
    }
}

impl Index<Cell> for Grid {
    type Output = Tile;

    fn index(&self, cell: Cell) -> &Tile {
        &self.0[usize::from(cell.0) % CELLS]
    }
}

impl IndexMut<Cell> for Grid {
    fn index_mut(&mut self, cell: Cell) -> &mut Tile {
        &mut self.0[usize::from(cell.0) % CELLS]
    }
}

impl Direction {
    /// The lines in the order that they are settled, each from the wall that its tiles slide towards.
    pub fn lines(self) -> &'static [[Cell; SIDE]; SIDE] {
        const fn line(a: u8, b: u8, c: u8, d: u8) -> [Cell; SIDE] {
            [Cell(a), Cell(b), Cell(c), Cell(d)]
        }
        match self {
            Self::Up => {
                &const { [line(3, 7, 11, 15), line(2, 6, 10, 14), line(1, 5, 9, 13), line(0, 4, 8, 12)] }
            }
            Self::Down => {
                &const { [line(12, 8, 4, 0), line(13, 9, 5, 1), line(14, 10, 6, 2), line(15, 11, 7, 3)] }
            }
            Self::Left => {
                &const { [line(0, 1, 2, 3), line(4, 5, 6, 7), line(8, 9, 10, 11), line(12, 13, 14, 15)] }
            }
            Self::Right => {
                &const { [line(15, 14, 13, 12), line(11, 10, 9, 8), line(7, 6, 5, 4), line(3, 2, 1, 0)] }
            }
        }
    }
}
