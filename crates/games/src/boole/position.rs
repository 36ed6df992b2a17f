//! Sliding, merging and paying: the part of a move that leaves nothing to chance.

use super::grid::{Cell, Cells, Direction, Grid, SIDE, Tile};
use super::mode::{Mode, Width};
use super::pattern::{Rule, Shape, first_rule};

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
        let mut after = *self;
        after.slide(direction, |_| {}).then_some(after)
    }

    /// Tells `note` of each merge, and says whether anything changed.
    pub fn slide(&mut self, direction: Direction, mut note: impl FnMut(Merge)) -> bool {
        let mut changed = false;
        for &line in direction.lines() {
            let before = line.map(|cell| self.grid[cell]);
            let shape = Shape::of(before);
            let mut tiles = shape.close_up(before);
            if shape.merges(tiles) {
                tiles = self.merged(tiles, shape.close_up(line).map(Cells::only), line, &mut note);
            }
            for ((cell, tile), old) in line.into_iter().zip(tiles).zip(before) {
                self.grid[cell] = tile;
                changed |= tile != old;
            }
        }
        changed
    }

    pub fn directions(&self) -> impl Iterator<Item = Direction> {
        Direction::ALL.into_iter().filter(|&direction| self.slid(direction).is_some())
    }

    pub fn is_jammed(&self) -> bool {
        self.room() == 0 && self.directions().next().is_none()
    }

    /// How many cells are empty.
    pub fn room(&self) -> u32 {
        self.grid.holding(Tile::EMPTY).len()
    }

    /// The tiles that equal the record, once it is high enough for a bonus.
    pub fn best_tiles(&self) -> Cells {
        if self.width.rewards(self.record) {
            self.grid.holding(Tile::of(self.record))
        } else {
            Cells::default()
        }
    }

    /// Runs the cursor along a closed-up line, and pays for each merge at once.
    fn merged(
        &mut self,
        mut tiles: [Tile; SIDE],
        mut origins: [Cells; SIDE],
        line: [Cell; SIDE],
        note: &mut impl FnMut(Merge),
    ) -> [Tile; SIDE] {
        let (mut passed, mut count, mut cursor) = ([Tile::EMPTY; SIDE], 0, 0);
        while cursor < SIDE && tiles[cursor] != Tile::EMPTY {
            if let Some((rule, length, result)) = first_rule(&tiles, cursor, self.width.ceiling()) {
                let from = origins[cursor..][..length].iter().copied().fold(Cells::default(), Cells::union);
                let taken = [
                    tiles[cursor],
                    tiles[cursor + 1],
                    if length == 3 { tiles[cursor + 2] } else { Tile::EMPTY },
                ];
                let mut merge =
                    Merge { rule, tiles: taken, from, at: line[count], result, ..Merge::default() };
                self.pay(&mut merge);
                note(merge);
                cursor += length;
                if result == 0 {
                    continue;
                }
                // The result takes the last place of its pattern, from where all but a join may act again.
                cursor -= 1;
                (tiles[cursor], origins[cursor]) = (Tile::of(result), from);
                if rule != Rule::Join {
                    continue;
                }
            }
            passed[count] = tiles[cursor];
            (cursor, count) = (cursor + 1, count + 1);
        }
        passed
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
