//! A sort board as an SVG. Each item carries its colour's name, so that no two shades must be told apart.

use std::fmt::Write;

use super::board::Board;
use super::palette::Palette;
use super::solver::{MAX_COLORS, Rules};
use super::variant::Variant;
use crate::svg;
use crate::words::clipped;

/// In the order of the standard palette.
const PAINTS: [u32; MAX_COLORS] = [
    0xd6323c, 0x2563d9, 0xf5d020, 0x1f8a43, 0x8441c4, 0xf58a1f, 0xf9a0c8, 0x4fd6ec, 0x86552e, 0x9aa1a9,
    0xa9e33a, 0x1b2a6b, 0x0f7f7c, 0x7a1c2c, 0x6e7318, 0xffffff, 0x18181b, 0xd4a514, 0xa8f0cb, 0xff8a75,
    0x4b35b5, 0xe8d8b4, 0xc21d9b, 0xd0d4d9,
];
const STACKS_PER_ROW: usize = 8;
const WIDTH: usize = 92;
const HEIGHT: usize = 40;
const GAP: usize = 20;

impl Variant {
    pub fn picture(&self, board: &Board) -> String {
        let rows = board.stack_count().div_ceil(STACKS_PER_ROW);
        let (columns, depth) = (board.stack_count().div_ceil(rows), board.capacity() * HEIGHT + 8);
        let (row_height, corner) = (depth + 30 + GAP, if self.rules == Rules::Ball { 18 } else { 6 });
        let mut body = String::from(r#"<g text-anchor="middle" font-size="15">"#);
        for (index, stack) in board.stacks().enumerate() {
            let (x, y) = (GAP + index % columns * (WIDTH + GAP), GAP + index / columns * row_height);
            let (right, bottom, middle, number) =
                (x + WIDTH, y + depth, x + WIDTH / 2, self.first as usize + index);
            let _ = write!(
                body,
                r##"<path d="M{x} {y}V{bottom}H{right}V{y}" fill="#e7e2d4" stroke="#5a6872" stroke-width="3" stroke-linejoin="round"/>"##
            );
            let _ = write!(
                body,
                r#"<text x="{middle}" y="{}" font-size="18">{} {number}</text>"#,
                bottom + 24,
                self.stack
            );
            for (height, &color) in stack.iter().enumerate() {
                let (name, top, left) = (board.name(color), bottom - (height + 1) * HEIGHT - 2, x + 5);
                let paint = PAINTS[usize::from(Palette::default().color(name).unwrap_or(color))];
                let (ink, label) =
                    (if is_dark(paint) { "#fff" } else { "#111" }, svg::escaped(&clipped(name, 8)));
                let _ = write!(
                    body,
                    r##"<rect x="{left}" y="{top}" width="{}" height="{}" rx="{corner}" fill="#{paint:06x}"/>"##,
                    WIDTH - 10,
                    HEIGHT - 3
                );
                let _ = write!(body, r#"<text x="{middle}" y="{}" fill="{ink}">{label}</text>"#, top + 24);
            }
        }
        svg::document(GAP + columns * (WIDTH + GAP), GAP + rows * row_height, &(body + "</g>"))
    }
}

fn is_dark(paint: u32) -> bool {
    let [_, red, green, blue] = paint.to_be_bytes().map(u32::from);
    3 * red + 6 * green + blue < 1400
}
