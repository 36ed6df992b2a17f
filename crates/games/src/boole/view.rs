//! A state as text and as fields, and the way back from the fields.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::State;
use super::grid::{Cell, Cells, Grid, SIDE, Tile};
use super::mode::{Mode, Width};
use super::position::Position;
use super::spawn::Words;

pub fn text(state: &State) -> String {
    let Position { grid, mode, width, record, score } = state.position;
    let label = |tile: Tile| match tile.number() {
        0 => tile.to_string(),
        number => format!("{number}={}", binary(number, width)),
    };
    let column = label(Tile::of(width.ceiling())).len();
    let rows = grid.rows().iter().map(|row| row.map(|tile| format!("{:>column$}", label(tile))).join("  "));
    format!(
        "Rows, top first; a number is decimal=binary, and . is empty.\n{}\n\
        Score {score}. Mode {}: {} bits, ceiling {}, record {record}.",
        rows.collect::<Vec<_>>().join("\n"),
        mode.id(),
        width.bits(),
        width.ceiling(),
    )
}

pub fn binary(number: u8, width: Width) -> String {
    format!("{number:0digits$b}", digits = width.bits().into())
}

#[derive(Serialize)]
pub struct Fields<'a> {
    mode: Mode,
    score: u64,
    grid: &'a [[Tile; SIDE]],
    bits: u8,
    ceiling: u8,
    record: u8,
    best_tiles: Cells,
    promoted_tile: Option<Cell>,
}

pub fn fields(State { position, promoted_tile, .. }: &State) -> Fields<'_> {
    Fields {
        mode: position.mode,
        score: position.score,
        grid: position.grid.rows(),
        bits: position.width.bits(),
        ceiling: position.width.ceiling(),
        record: position.record,
        best_tiles: position.best_tiles(),
        promoted_tile: *promoted_tile,
    }
}

pub fn state_from_json(json: &Value) -> Option<State> {
    let mode = Mode::deserialize(&json["mode"]).ok()?;
    let position = Position {
        grid: Grid::read(&json["grid"])?,
        mode,
        width: mode.width(u8::deserialize(&json["bits"]).ok()?)?,
        record: u8::deserialize(&json["record"]).ok()?,
        // No game gets near this limit, which leaves room to play on.
        score: json["score"].as_u64().filter(|&score| score < 1 << 53)?,
    };
    let promoted = <[usize; 2]>::deserialize(&json["promoted_tile"]).ok();
    let promoted_tile = Cell::all().find(|cell| Some(cell.row_and_column()) == promoted);
    let fits = position.grid.largest_number().max(position.record) <= position.width.ceiling();
    (fits && position.grid != Grid::default()).then(|| State {
        position,
        promoted_tile,
        words: Words::new(0),
        is_jammed: position.is_jammed(),
    })
}
