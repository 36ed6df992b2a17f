//! The board as an SVG, for players that look at it.

use super::State;
use super::grid::{Cell, SIDE, Tile};
use super::mode::Width;
use super::position::Position;
use super::view::binary;
use crate::svg::{self, INK, PAPER};

const TILE: usize = 112;
const GAP: usize = 12;
const MARGIN: usize = 28;
const HEADER: usize = 104;
const GRID: usize = SIDE * (TILE + GAP) - GAP;
const WIDTH: usize = GRID + 2 * MARGIN;
const HEIGHT: usize = HEADER + GRID + MARGIN;

const HOLLOW: &str = "#e7e2d4";
const FADED_INK: &str = "#5a6872";
const BEST_RING: &str = "#e0a100";
const PROMOTED_RING: &str = "#d6336c";
/// Face and ink, from numbers of few bits to those that fill the width.
const SHADES: [(&str, &str); 4] =
    [("#d5e9ee", INK), ("#a3d0dc", INK), ("#2b7590", PAPER), ("#17455e", PAPER)];

pub fn picture(state: &State) -> String {
    let Position { mode, width, record, score, .. } = state.position;
    let (mode, bits, ceiling, right) = (mode.id(), width.bits(), width.ceiling(), WIDTH - MARGIN);
    let tiles: String = Cell::all().map(|cell| tile(state, cell)).collect();
    let body = format!(
        r#"<text x="{MARGIN}" y="54" font-size="32" font-weight="bold" fill="{INK}">Boole</text>
<text x="{right}" y="54" font-size="28" font-weight="bold" text-anchor="end" fill="{INK}">Score {score}</text>
<text x="{MARGIN}" y="84" font-size="17" fill="{FADED_INK}">{mode}: {bits} bits, ceiling {ceiling}</text>
<text x="{right}" y="84" font-size="17" text-anchor="end" fill="{FADED_INK}">record {record}</text>
{tiles}"#
    );
    svg::document(WIDTH, HEIGHT, &body)
}

fn tile(state: &State, cell: Cell) -> String {
    let Position { grid, width, .. } = state.position;
    let [row, column] = cell.row_and_column();
    let (x, y) = (MARGIN + column * (TILE + GAP), HEADER + row * (TILE + GAP));
    let (face, ink) = colors(grid[cell], width);
    let label = |y: usize, size: usize, words: String| {
        format!(r#"<text x="{}" y="{y}" font-size="{size}" fill="{ink}">{words}</text>"#, TILE / 2)
    };
    // Gates are round, so that shape tells them from numbers as well as colour.
    let (corner, labels) = match grid[cell] {
        Tile::EMPTY => (12, String::new()),
        gate if gate.is_gate() => (TILE / 2, label(67, 30, gate.to_string())),
        tile => (12, label(60, 42, tile.to_string()) + &label(90, 17, binary(tile.number(), width))),
    };
    let ring = if state.promoted_tile == Some(cell) {
        PROMOTED_RING
    } else if state.position.best_tiles().iter().any(|best| best == cell) {
        BEST_RING
    } else {
        "none"
    };
    format!(
        r#"<g transform="translate({x} {y})" text-anchor="middle" font-weight="bold"><rect width="{TILE}" height="{TILE}" rx="{corner}" fill="{face}" stroke="{ring}" stroke-width="6"/>{labels}</g>
"#
    )
}

fn colors(tile: Tile, width: Width) -> (&'static str, &'static str) {
    match tile {
        Tile::EMPTY => (HOLLOW, INK),
        Tile::XOR => ("#7048a8", PAPER),
        Tile::OR => ("#3b7d3f", PAPER),
        Tile::AND => ("#a85a14", PAPER),
        Tile::NOT => ("#b3312c", PAPER),
        _ => SHADES[tile.number().ilog2() as usize * SHADES.len() / usize::from(width.bits())],
    }
}
