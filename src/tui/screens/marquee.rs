//! What the two title screens share: a name in lights, a list under it, and a word on the chosen row.

use ratatui::layout::Rect;
use ratatui::style::{Color, Style, Stylize};
use ratatui::text::Line;

use crate::tui::canvas::{Canvas, SMALLEST, centered, row, rows};
use crate::tui::input::Input;
use crate::tui::palette::{self, FADED, PINK, blend};

const LETTERS: [(char, [&str; 3]); 7] = [
    ('A', ["▄▀▀▀▄", "█▄▄▄█", "█   █"]),
    ('B', ["█▀▀▀▄", "█▀▀▀▄", "█▄▄▄▀"]),
    ('E', ["█▀▀▀▀", "█▀▀▀ ", "█▄▄▄▄"]),
    ('L', ["█    ", "█    ", "█▄▄▄▄"]),
    ('O', ["▄▀▀▀▄", "█   █", "▀▄▄▄▀"]),
    ('P', ["█▀▀▀▄", "█▄▄▄▀", "█    "]),
    ('R', ["█▀▀▀▄", "█▄▄▄▀", "█  ▀▄"]),
];

pub struct Marquee<'a> {
    pub name: &'a str,
    pub color: Color,
    /// What stands on the left and on the right of each row.
    pub rows: Vec<(String, String)>,
    pub chosen: usize,
    pub blurb: &'a str,
}

impl Marquee<'_> {
    pub fn draw(&self, canvas: &mut Canvas, area: Rect) {
        let count = self.rows.len() as u16;
        // Gaps are given up first, in a terminal that is low.
        let gap = u16::from(area.height >= count + 7);
        let area = centered(area, area.width, count + 5 + 2 * gap);
        self.draw_name(canvas, rows(area, 0, 3));
        let list = centered(rows(area, 3 + gap, count), SMALLEST.width - 2, count);
        for (index, (place, (left, right))) in list.rows().zip(&self.rows).enumerate() {
            let is_chosen = index == self.chosen;
            let style = if is_chosen { palette::on(self.color) } else { Style::new() };
            canvas.buffer.set_style(place, style);
            let detail = format!("{right} ");
            canvas.line(
                place,
                Line::from(if is_chosen { detail.into() } else { detail.fg(FADED) }).right_aligned(),
            );
            canvas.line(place, format!("{} {left}", if is_chosen { '▸' } else { ' ' }).bold());
            canvas.button(place, Input::Pick(index));
        }
        canvas.paragraph(rows(area, 3 + count + 2 * gap, 2), self.blurb, FADED);
        canvas.allow_scrolling();
    }

    fn draw_name(&self, canvas: &mut Canvas, area: Rect) {
        if canvas.look.is_ascii {
            let spaced: String = self.name.chars().flat_map(|letter| [letter, ' ']).collect();
            return canvas.middle(row(area, 1), format!("=== {spaced}===").fg(self.color).bold());
        }
        let shapes =
            || self.name.chars().filter_map(|letter| LETTERS.iter().find(|(known, _)| *known == letter));
        for (y, place) in area.rows().enumerate() {
            let text = shapes().map(|(_, shape)| shape[y]).collect::<Vec<_>>().join(" ");
            let width = text.chars().count() as f32;
            let lit =
                |(x, sign): (usize, char)| sign.to_string().fg(blend(self.color, PINK, x as f32 / width));
            canvas.middle(place, text.chars().enumerate().map(lit).collect::<Line>());
        }
    }
}
