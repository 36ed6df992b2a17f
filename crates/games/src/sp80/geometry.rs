//! Cells, boxes and directions.

use std::fmt::{self, Display};

use serde::{Deserialize, Serialize};

pub use crate::direction::Direction;

/// A cell, counted from the top left. On the wire it is `[x, y]`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(from = "[u8; 2]", into = "[i32; 2]")]
pub struct Point {
    pub x: i32,
    pub y: i32,
}

impl Point {
    pub fn new(x: impl Into<i32>, y: impl Into<i32>) -> Self {
        Self { x: x.into(), y: y.into() }
    }

    pub fn step(self, direction: Direction) -> Self {
        let (dx, dy) = direction.offset();
        Self { x: self.x + dx, y: self.y + dy }
    }
}

impl From<[u8; 2]> for Point {
    fn from([x, y]: [u8; 2]) -> Self {
        Self::new(x, y)
    }
}

impl From<Point> for [i32; 2] {
    fn from(Point { x, y }: Point) -> Self {
        [x, y]
    }
}

impl Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "({},{})", self.x, self.y)
    }
}

/// A box of cells. On the wire it is `[x, y, w, h]`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "[u8; 4]", into = "[i32; 4]")]
pub struct Rect {
    pub x: i32,
    pub y: i32,
    pub w: i32,
    pub h: i32,
}

impl Rect {
    pub fn new(Point { x, y }: Point, w: impl Into<i32>, h: impl Into<i32>) -> Self {
        Self { x, y, w: w.into(), h: h.into() }
    }

    pub fn top_left(self) -> Point {
        Point::new(self.x, self.y)
    }

    pub fn bottom_right(self) -> Point {
        Point::new(self.x + self.w - 1, self.y + self.h - 1)
    }

    /// Row by row.
    pub fn cells(self) -> impl Iterator<Item = Point> {
        (self.y..self.y + self.h).flat_map(move |y| (self.x..self.x + self.w).map(move |x| Point { x, y }))
    }

    pub fn holds(self, cell: Point) -> bool {
        self.meets(Self::new(cell, 1, 1))
    }

    pub fn encloses(self, other: Self) -> bool {
        self.holds(other.top_left()) && self.holds(other.bottom_right())
    }

    pub fn meets(self, other: Self) -> bool {
        self.x < other.x + other.w
            && other.x < self.x + self.w
            && self.y < other.y + other.h
            && other.y < self.y + self.h
    }

    /// With one more cell on all sides.
    pub fn grown(self) -> Self {
        Self { x: self.x - 1, y: self.y - 1, w: self.w + 2, h: self.h + 2 }
    }
}

impl From<[u8; 4]> for Rect {
    fn from([x, y, w, h]: [u8; 4]) -> Self {
        Self::new(Point::new(x, y), w, h)
    }
}

impl From<Rect> for [i32; 4] {
    fn from(Rect { x, y, w, h }: Rect) -> Self {
        [x, y, w, h]
    }
}

impl Direction {
    fn offset(self) -> (i32, i32) {
        match self {
            Self::Up => (0, -1),
            Self::Down => (0, 1),
            Self::Left => (-1, 0),
            Self::Right => (1, 0),
        }
    }

    pub fn opposite(self) -> Self {
        match self {
            Self::Up => Self::Down,
            Self::Down => Self::Up,
            Self::Left => Self::Right,
            Self::Right => Self::Left,
        }
    }
}
