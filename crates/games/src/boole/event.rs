//! What a move did. It is recorded without allocating, and put into words only when someone reads it.

use std::fmt::{self, Display};

use serde::{Serialize, Serializer};

use super::grid::{Cell, Cells, SIDE, Tile};
use super::pattern::Rule;
use super::position::Merge;
use super::spawn::Spawn;

#[derive(Serialize)]
pub struct Moved {
    pub points: u64,
    pub merges: Merges,
    /// The new width in bits, if it grew.
    pub promoted_to: Option<u8>,
    pub spawned: Spawn,
    #[serde(skip)]
    pub final_score: Option<u64>,
}

#[derive(Default)]
pub struct Merges {
    /// Each merge leaves its line a tile shorter at least.
    slots: [Merge; SIDE * (SIDE - 1)],
    count: usize,
}

impl Merges {
    pub fn push(&mut self, merge: Merge) {
        self.slots[self.count] = merge;
        self.count += 1;
    }

    fn as_slice(&self) -> &[Merge] {
        &self.slots[..self.count]
    }
}

impl Merge {
    fn inputs(&self) -> &[Tile] {
        self.tiles.strip_suffix(&[Tile::EMPTY]).unwrap_or(&self.tiles)
    }
}

impl Serialize for Merges {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Wire<'a> {
            rule: Rule,
            tiles: &'a [Tile],
            from: Cells,
            result: u8,
            at: Option<Cell>,
            points: u16,
            bonus: u16,
            promotion: bool,
        }
        serializer.collect_seq(self.as_slice().iter().map(|merge| {
            let &Merge { rule, from, at, result, points, bonus, promotion, .. } = merge;
            let at = (result > 0).then_some(at);
            Wire { rule, tiles: merge.inputs(), from, result, at, points, bonus, promotion }
        }))
    }
}

impl Display for Merge {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { tiles: [first, second, third], result, points, bonus, .. } = self;
        match self.rule {
            Rule::Cancel => return f.write_str("two NOTs cancelled"),
            Rule::Gate if *result == 0 => return write!(f, "{first} {second} {third} = 0 vanished"),
            Rule::Gate => write!(f, "{first} {second} {third} = {result}"),
            Rule::Not => write!(f, "{first} {second} = {result}"),
            Rule::Overflow => write!(f, "{first} {second} overflowed"),
            Rule::Join => write!(f, "two {result}s joined"),
        }?;
        match bonus {
            0 => write!(f, " (+{points})"),
            _ => write!(f, " (+{result}, record bonus +{bonus})"),
        }
    }
}

impl Display for Moved {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.merges.as_slice() {
            [] => f.write_str("Nothing merged")?,
            [first, others @ ..] => {
                write!(f, "Scored {}: {first}", self.points)?;
                others.iter().try_for_each(|merge| write!(f, "; {merge}"))?;
            }
        }
        if let Some(bits) = self.promoted_to {
            write!(f, ". Promoted to {bits} bits")?;
        }
        write!(f, ". New {} at {}.", self.spawned.tile, self.spawned.at)?;
        self.final_score.map_or(Ok(()), |score| write!(f, " The grid is jammed: final score {score}."))
    }
}
