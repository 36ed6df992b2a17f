//! A position as a standalone SVG, for players that see.

use std::fmt::{self, Display};

use super::board::Kind;
use super::geometry::Point;
use super::moves::{Move, letter};
use super::state::State;
use super::view::{SeenPiece, View};
use crate::svg::{self, INK};

/// Lengths, in the picture's units.
const CELL: i32 = 32;
const BORDER: i32 = 40;
const LINE: i32 = 24;

const FIELD: &str = "#ffffff";
const GRID: &str = "#dfe3ea";
const WALL: &str = "#64748b";
const CUP: &str = "#15803d";
const MOUTH: &str = "#bbf7d0";
const WATER: &str = "#0ea5e9";
const BAR: &str = "#c4b5fd";
const CORNER: &str = "#f9a8d4";
const SELECTED: &str = "#fbbf24";

pub fn picture(state: &State) -> String {
    let picture = Picture { state, view: View::of(state) };
    let width = CELL * i32::from(picture.view.size) + 2 * BORDER;
    let height = width + LINE * (picture.captions().len() as i32 - 1);
    svg::document(width as usize, height as usize, &picture.to_string())
}

struct Picture<'a> {
    state: &'a State,
    view: View,
}

impl Display for Picture<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { state, view } = self;
        let (side, captions) = (CELL * i32::from(view.size), self.captions());
        write!(f, r#"<g font-size="14" transform="translate({BORDER} {BORDER})">"#)?;
        grid(f, view.size.into())?;
        fill(f, &view.walls, WALL)?;
        for cup in &view.cups {
            fill(f, &cup.cells, CUP)?;
            fill(f, &[cup.mouth], MOUTH)?;
        }
        for source in &view.spouts {
            fill(f, &[source.cell], INK)?;
            fill(f, &[source.water], WATER)?;
            self.arrow(f, source.cell)?;
        }
        state.drawing_order().try_for_each(|index| self.piece(f, index, &view.pieces[index]))?;
        for (row, caption) in (1..).zip(captions) {
            write!(f, r#"<text y="{}">{caption}</text>"#, side + LINE * row)?;
        }
        f.write_str("</g>")
    }
}

impl Picture<'_> {
    fn captions(&self) -> Vec<String> {
        let View { pieces, actions_left, action_budget, launches_left, .. } = &self.view;
        let pieces = pieces.iter().enumerate().map(|(index, piece)| match piece.click {
            _ if piece.selected => format!("{}: selected (yellow)", letter(index)),
            Some(pixel) => format!("{}: select with \"{}\"", letter(index), Move::Click(pixel)),
            None => format!("{}: covered by another piece", letter(index)),
        });
        let legend = "Arrows are spouts. Feed every green cup; strike no grey wall.".to_owned();
        let budgets =
            format!("Actions left: {actions_left} of {action_budget}. Launches left: {launches_left}.");
        [legend, budgets].into_iter().chain(pieces).collect()
    }

    fn piece(&self, f: &mut fmt::Formatter, index: usize, piece: &SeenPiece) -> fmt::Result {
        let color = match piece.kind {
            _ if piece.selected => SELECTED,
            Kind::Bar => BAR,
            Kind::Corner => CORNER,
        };
        // The second coat hides the outline between cells.
        write!(f, r#"<g stroke="{INK}" stroke-width="3" stroke-linejoin="round">"#)?;
        fill(f, &piece.cells, color)?;
        f.write_str("</g>")?;
        fill(f, &piece.cells, color)?;
        for &cell in &piece.cells {
            if piece.spout == Some(cell) {
                fill(f, &[cell], INK)?;
                self.arrow(f, cell)?;
            } else {
                label(f, cell, letter(index))?;
            }
        }
        Ok(())
    }

    /// Points the way that a spout pours.
    fn arrow(&self, f: &mut fmt::Formatter, Point { x, y }: Point) -> fmt::Result {
        let rise = if self.state.board.is_turned() { -16 } else { 16 };
        let (x, y) = (CELL * x + CELL / 2 - 10, CELL * y + CELL / 2 - rise / 2);
        write!(f, r#"<path d="M{x} {y}h20l-10 {rise}z" fill="{WATER}"/>"#)
    }
}

fn grid(f: &mut fmt::Formatter, size: i32) -> fmt::Result {
    let side = CELL * size;
    write!(f, r#"<rect width="{side}" height="{side}" fill="{FIELD}"/><path stroke="{GRID}" d=""#)?;
    (0..=size).try_for_each(|line| write!(f, "M{0} 0v{side}M0 {0}h{side}", CELL * line))?;
    f.write_str(r#""/>"#)?;
    (0..size).try_for_each(|n| label(f, Point::new(n, -1), n).and_then(|()| label(f, Point::new(-1, n), n)))
}

fn fill(f: &mut fmt::Formatter, cells: &[Point], color: &str) -> fmt::Result {
    write!(f, r#"<path fill="{color}" d=""#)?;
    cells.iter().try_for_each(|c| write!(f, "M{} {}h{CELL}v{CELL}h-{CELL}z", CELL * c.x, CELL * c.y))?;
    f.write_str(r#""/>"#)
}

fn label(f: &mut fmt::Formatter, Point { x, y }: Point, text: impl Display) -> fmt::Result {
    let (x, y) = (CELL * x + CELL / 2, CELL * y + CELL / 2 + 5);
    write!(f, r#"<text x="{x}" y="{y}" text-anchor="middle">{text}</text>"#)
}
