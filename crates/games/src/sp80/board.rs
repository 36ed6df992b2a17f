//! A level as its file has it. These are board coordinates, in which the water starts at the top.

use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

use super::geometry::{Direction, Point, Rect};
use crate::lenient;

pub const MAX_SIZE: usize = 20;
pub const MAX_PIECES: usize = 8;
/// No piece goes above this row.
pub const TOP_ROW: i32 = 3;
/// The side of the frame, in pixels.
pub const FRAME: i32 = 64;

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Board {
    pub size: u8,
    #[serde(default)]
    pub rotation: u16,
    pub action_budget: u16,
    /// The columns of the fixed spouts.
    pub spouts: Vec<u8>,
    pub walls: Vec<Wall>,
    pub cups: Vec<Cup>,
    pub pieces: Vec<Piece>,
    /// What a level file claims as par. It proves nothing, and serves only as ARC's baseline.
    #[serde(default, deserialize_with = "stated_count", skip_serializing_if = "Option::is_none")]
    pub shortest_win: Option<u16>,
}

/// A field for information, which spoils no level by holding something else.
fn stated_count<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<u16>, D::Error> {
    Ok(lenient::whole(Value::deserialize(deserializer)?).ok().filter(|&count| count > 0))
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Wall {
    Bottom,
    Left,
    Right,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Cup {
    pub x: u8,
    pub y: u8,
    pub opens: Direction,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Piece {
    pub kind: Kind,
    pub x: u8,
    pub y: u8,
    pub w: u8,
    pub h: u8,
    /// How far along a bar its spout is.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub spout: Option<u8>,
    /// The top cell that a corner leaves open.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub notch: Option<Direction>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Bar,
    Corner,
}

impl Cup {
    pub fn rect(self) -> Rect {
        let (w, h) = if self.opens == Direction::Up { (3, 2) } else { (2, 3) };
        Rect::new(Point::new(self.x, self.y), w, h)
    }

    pub fn mouth(self) -> Point {
        let (dx, dy) = match self.opens {
            Direction::Up => (1, 0),
            Direction::Left => (0, 1),
            Direction::Right | Direction::Down => (1, 1),
        };
        Point::new(i32::from(self.x) + dx, i32::from(self.y) + dy)
    }

    pub fn cells(self) -> impl Iterator<Item = Point> {
        self.rect().cells().filter(move |&cell| cell != self.mouth())
    }
}

impl Piece {
    pub fn start(self) -> Point {
        Point::new(self.x, self.y)
    }

    /// The same piece, starting at `at`, which is on the board.
    pub fn starting_at(self, at: Point) -> Self {
        Self { x: at.x as u8, y: at.y as u8, ..self }
    }

    pub fn rect(self, at: Point) -> Rect {
        Rect::new(at, self.w, self.h)
    }

    pub fn cells(self, at: Point) -> impl Iterator<Item = Point> {
        let notch = self.notch.map(|side| if side == Direction::Left { at } else { at.step(side) });
        self.rect(at).cells().filter(move |&cell| Some(cell) != notch)
    }

    pub fn spout_cell(self, at: Point) -> Option<Point> {
        self.spout.map(|along| Point::new(at.x + i32::from(along), at.y))
    }

    pub fn fault(self) -> Option<&'static str> {
        let has_notch = matches!(self.notch, Some(Direction::Left | Direction::Right));
        match self.kind {
            _ if self.w == 0 || self.h == 0 => Some("needs a `w` and an `h` of 1 or more"),
            Kind::Bar if self.notch.is_some() => Some("is a bar, which takes no `notch`"),
            Kind::Bar if self.spout.is_some_and(|along| along >= self.w || self.h > 1) => {
                Some("needs a `spout` from 0 to `w` - 1, and an `h` of 1")
            }
            Kind::Corner if (self.w, self.h) != (2, 2) || !has_notch || self.spout.is_some() => {
                Some("is a corner, which is 2 by 2, has a `notch` of left or right, and takes no `spout`")
            }
            Kind::Bar | Kind::Corner => None,
        }
    }
}

impl Board {
    pub fn rect(&self) -> Rect {
        Rect::new(Point::new(0, 0), self.size, self.size)
    }

    pub fn starts(&self) -> Vec<Point> {
        self.pieces.iter().map(|piece| piece.start()).collect()
    }

    pub fn wall_rects(&self) -> impl Iterator<Item = Rect> {
        self.walls.iter().map(|wall| match wall {
            Wall::Bottom => Rect::new(Point::new(0, self.size - 1), self.size, 1),
            Wall::Left => Rect::new(Point::new(0, 0), 1, self.size),
            Wall::Right => Rect::new(Point::new(self.size - 1, 0), 1, self.size),
        })
    }

    /// Each fixed spout, and the permanent water below it.
    pub fn sources(&self) -> impl Iterator<Item = (Point, Point)> {
        self.spouts.iter().map(|&x| (Point::new(x, 0), Point::new(x, 1)))
    }

    pub fn is_inside_walls(&self, rect: Rect) -> bool {
        self.rect().encloses(rect) && !self.wall_rects().any(|wall| wall.meets(rect))
    }

    /// Whether a piece may have this box.
    pub fn admits(&self, rect: Rect) -> bool {
        rect.y >= TOP_ROW
            && self.is_inside_walls(rect)
            && !self.cups.iter().any(|cup| cup.rect().grown().meets(rect))
    }

    /// Pixels to a cell.
    pub fn scale(&self) -> i32 {
        FRAME / i32::from(self.size)
    }

    /// Pixels around the board.
    pub fn margin(&self) -> i32 {
        FRAME % i32::from(self.size) / 2
    }

    pub fn is_turned(&self) -> bool {
        self.rotation == 180
    }

    /// From the board to the screen, and equally back.
    pub fn turn(&self, cell: Point) -> Point {
        let last = i32::from(self.size) - 1;
        if self.is_turned() { Point::new(last - cell.x, last - cell.y) } else { cell }
    }

    pub fn turn_rect(&self, rect: Rect) -> Rect {
        if self.is_turned() { Rect::new(self.turn(rect.bottom_right()), rect.w, rect.h) } else { rect }
    }

    pub fn turn_direction(&self, direction: Direction) -> Direction {
        if self.is_turned() { direction.opposite() } else { direction }
    }
}
