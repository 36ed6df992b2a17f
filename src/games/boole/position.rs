//! Sliding, merging and paying: the part of a move that leaves nothing to chance.

use serde::Serialize;

use super::grid::{Cell, Cells, Direction, Grid, SIDE, Tile};
use super::mode::{Mode, Width};

/// All that a player can see, and so all that the reference player is given.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Position {
    pub grid: Grid,
    pub mode: Mode,
    pub width: Width,
    /// The largest number that a merge has made.
    pub record: u8,
    pub score: u64,
}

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

/// Two or three tiles that became one, or none.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Merge {
    pub rule: Rule,
    /// Front first. Of two tiles, the third is empty.
    pub tiles: [Tile; 3],
    /// Where they, or the tiles that they were made of, lay before the move.
    pub from: Cells,
    pub at: Cell,
    pub result: u8,
    /// The bonus included.
    pub points: u16,
    pub bonus: u16,
    pub promotion: bool,
}

impl Position {
    pub fn empty(mode: Mode) -> Self {
        Self { grid: Grid::default(), mode, width: mode.first_width(), record: 0, score: 0 }
    }

    /// The position before the spawn, unless the move changes nothing.
    pub fn slid(&self, direction: Direction) -> Option<Self> {
        self.slid_noting(direction, |_| {})
    }

    pub fn slid_noting(&self, direction: Direction, mut note: impl FnMut(Merge)) -> Option<Self> {
        let mut after = Self { grid: Grid::default(), ..*self };
        for line in direction.lines() {
            after.settle(&self.grid, line, &mut note);
        }
        (after.grid != self.grid).then_some(after)
    }

    pub fn directions(&self) -> impl Iterator<Item = Direction> {
        Direction::ALL.into_iter().filter(|&direction| self.slid(direction).is_some())
    }

    pub fn is_jammed(&self) -> bool {
        self.room() == 0 && self.directions().next().is_none()
    }

    /// How many cells are empty.
    pub fn room(&self) -> u32 {
        self.grid.holding(Tile::Empty).len()
    }

    /// The tiles that equal the record, once it is high enough for a bonus.
    pub fn best_tiles(&self) -> Cells {
        if self.width.rewards(self.record) {
            self.grid.holding(Tile::Number(self.record))
        } else {
            Cells::default()
        }
    }

    /// Lays one line of `before` into this grid.
    fn settle(&mut self, before: &Grid, line: [Cell; SIDE], note: &mut impl FnMut(Merge)) {
        let (mut tiles, mut origins, mut count) = ([Tile::Empty; SIDE], [Cells::default(); SIDE], 0);
        for cell in line {
            // An empty cell is overwritten by the next, which is faster than a branch that skips it.
            (tiles[count], origins[count]) = (before[cell], Cells::only(cell));
            count += usize::from(before[cell] != Tile::Empty);
        }
        let (mut cursor, mut laid) = (0, 0);
        while cursor < count {
            let at = line[laid];
            if let Some((rule, length, result)) = first_rule(&tiles[cursor..count], self.width.ceiling()) {
                let used = cursor..cursor + length;
                let from = origins[used.clone()].iter().copied().fold(Cells::default(), Cells::union);
                let mut merge = Merge { rule, from, at, result, ..Merge::default() };
                merge.tiles =
                    std::array::from_fn(|i| if i < length { tiles[cursor + i] } else { Tile::Empty });
                self.pay(&mut merge);
                note(merge);
                cursor = used.end;
                if result == 0 {
                    continue;
                }
                // The result takes the last place of its pattern, from where all but a join may act again.
                cursor -= 1;
                (tiles[cursor], origins[cursor]) = (Tile::Number(result), from);
                if rule != Rule::Join {
                    continue;
                }
            }
            self.grid[at] = tiles[cursor];
            (cursor, laid) = (cursor + 1, laid + 1);
        }
    }

    fn pay(&mut self, merge: &mut Merge) {
        match merge.rule {
            Rule::Cancel => {}
            Rule::Overflow => {
                merge.points = self.width.overflow_points();
                merge.promotion = self.promote();
            }
            Rule::Not | Rule::Gate | Rule::Join => {
                if merge.result > self.record {
                    self.record = merge.result;
                    merge.bonus =
                        if self.width.rewards(self.record) { 2 * u16::from(self.record) } else { 0 };
                    merge.promotion = self.record == self.width.ceiling() && self.promote();
                }
                merge.points = u16::from(merge.result) + merge.bonus;
            }
        }
        self.score += u64::from(merge.points);
    }

    fn promote(&mut self) -> bool {
        let wider = self.mode.width(self.width.bits() + 1);
        self.width = wider.unwrap_or(self.width);
        wider.is_some()
    }
}

/// The rule that applies at the start of `tiles`, how many tiles it takes, and the number that it makes.
#[inline]
fn first_rule(tiles: &[Tile], ceiling: u8) -> Option<(Rule, usize, u8)> {
    use Tile::*;
    Some(match *tiles {
        [Not, Not, ..] => (Rule::Cancel, 2, 0),
        [Number(a), Not, Not, ..] => (Rule::Cancel, 3, a),
        [Not, Number(a), ..] | [Number(a), Not, ..] if a == ceiling => (Rule::Overflow, 2, 0),
        [Not, Number(a), ..] | [Number(a), Not, ..] => (Rule::Not, 2, ceiling - a),
        [Number(a), Xor, Number(b), ..] => (Rule::Gate, 3, a ^ b),
        [Number(a), Or, Number(b), ..] => (Rule::Gate, 3, a | b),
        [Number(a), And, Number(b), ..] => (Rule::Gate, 3, a & b),
        [Number(a), Number(b), ..] if a == b => (Rule::Join, 2, a),
        _ => return None,
    })
}
