//! Any game without a view of its own: its text, and its legal moves to choose from.

use ratatui::layout::{Rect, Size};
use ratatui::style::Stylize;
use ratatui::text::Line;

use super::{Board, Hand, Scene, arrow};
use crate::tui::canvas::{Canvas, SMALLEST, centered, row, rows, wrap};
use crate::tui::input::{Input, Key};
use crate::tui::palette::ACCENT;
use crate::tui::position::Position;

pub const CONTROLS: &str = "Choose a move with the arrows and make it with Enter, or click it.";

pub struct Plain {
    lines: Vec<String>,
    moves: Vec<String>,
}

impl Plain {
    pub fn of(position: &Position) -> Self {
        // The first line is prose, and the others keep their columns.
        let mut lines = position.text.lines();
        let legend = wrap(lines.next().unwrap_or_default(), SMALLEST.width);
        Self {
            lines: legend.into_iter().chain(lines.map(str::to_owned)).collect(),
            moves: position.legal.clone(),
        }
    }
}

impl Board for Plain {
    fn least_size(&self) -> Size {
        let width = self.lines.iter().map(|line| line.chars().count()).max().unwrap_or(0);
        Size::new(width as u16, self.lines.len() as u16 + 2)
    }

    fn draw(&self, canvas: &mut Canvas, area: Rect, scene: &Scene) {
        let Size { width, height } = self.least_size();
        let area = centered(area, width.max(SMALLEST.width), height);
        canvas.lines(rows(area, 0, height - 2), self.lines.iter().map(|line| Line::from(&**line)));
        let Some(cursor) = scene.hand.map(|hand| hand.cursor % self.moves.len().max(1)) else { return };
        let mut rest = row(area, height - 1);
        for (index, mv) in self.moves.iter().enumerate().skip(cursor.saturating_sub(1)) {
            let label =
                if index == cursor { format!("[{mv}]").fg(ACCENT).bold() } else { format!(" {mv} ").into() };
            let place = Rect { width: label.width() as u16, ..rest };
            if place.width >= rest.width {
                canvas.line(rest, Line::from("…"));
                break;
            }
            canvas.line(place, label);
            canvas.button(place, Input::Pick(index));
            rest = Rect { x: place.right(), width: rest.width - place.width, ..rest };
        }
    }

    fn keys(&self) -> Vec<Key> {
        vec![Key::group("←→", "choose"), Key::enter("move")]
    }

    fn read(&self, input: Input, hand: &mut Hand) -> Option<String> {
        let count = self.moves.len().max(1);
        match (input, arrow(input)) {
            (Input::Pick(index), _) => return self.moves.get(index).cloned(),
            _ if input.confirms() => return self.moves.get(hand.cursor % count).cloned(),
            (_, Some("left" | "up")) => hand.cursor = (hand.cursor + count - 1) % count,
            (_, Some(_)) => hand.cursor = (hand.cursor + 1) % count,
            _ => {}
        }
        None
    }
}
