//! One frame in the making: the page that all screens share, and a few ways to draw on it.

use std::time::Duration;

use ratatui::buffer::Buffer;
use ratatui::crossterm::event::KeyCode;
use ratatui::layout::{Margin, Position, Rect, Size};
use ratatui::style::{Color, Style, Stylize};
use ratatui::text::Line;
use ratatui::widgets::{Clear, Widget};

use super::Look;
use super::input::{Input, Key};
use super::palette::{self, ACCENT, BAD, FADED, NIGHT, PANEL, TEXT};

/// No screen is drawn on less, and only a board needs more.
pub const SMALLEST: Size = Size::new(44, 18);

pub fn least_size(content: Size) -> Size {
    Size::new(content.width.max(SMALLEST.width), content.height.max(SMALLEST.height))
}

/// A larger terminal shows a page of this size in its middle.
const LARGEST_PAGE: Size = Size::new(100, 30);
const FRAME_TIME: Duration = Duration::from_millis(40);

pub struct Canvas<'a> {
    pub buffer: &'a mut Buffer,
    pub look: Look,
    /// The time since the last input.
    pub idle: Duration,
    content: Size,
    drawn: Drawn,
}

/// What a frame asks of the event loop. If it asks nothing, the loop sleeps until there is input.
#[derive(Default)]
pub struct Drawn {
    pub next_frame: Option<Duration>,
    pub alarm: Option<Duration>,
    /// The mouse wheel stands for up and down. On a board it must not.
    pub scrolls: bool,
    is_too_small: bool,
    buttons: Vec<(Rect, Input)>,
}

impl Drawn {
    pub fn button_at(&self, x: u16, y: u16) -> Option<Input> {
        self.buttons.iter().rfind(|(area, _)| area.contains(Position { x, y })).map(|&(_, input)| input)
    }

    /// Nobody should move on a board that they cannot see.
    pub fn admits(&self, input: Input) -> bool {
        !self.is_too_small || matches!(input, Input::Key(KeyCode::Esc | KeyCode::Char('q')))
    }
}

impl<'a> Canvas<'a> {
    pub fn new(buffer: &'a mut Buffer, look: Look, idle: Duration) -> Self {
        buffer.set_style(buffer.area, Style::new().fg(TEXT).bg(NIGHT));
        Self { buffer, look, idle, content: Size::ZERO, drawn: Drawn::default() }
    }

    pub fn finish(self) -> Drawn {
        self.look.adapt(self.buffer);
        self.drawn
    }

    /// Whether the terminal has room for this. If it is not, this says so.
    pub fn require(&mut self, content: Size) -> bool {
        let least = least_size(content);
        let Rect { width, height, .. } = self.buffer.area;
        (self.content, self.drawn.is_too_small) = (content, width < least.width || height < least.height);
        if self.drawn.is_too_small {
            let text =
                format!("Too small: this needs {}×{}, and has {width}×{height}.", least.width, least.height);
            self.paragraph(centered(self.buffer.area, width, 4), &text, TEXT);
        }
        !self.drawn.is_too_small
    }

    /// Draws the head and the bar of keys, and returns the room between them. The bar takes a second row
    /// if it needs one and the screen can spare it; keys that still do not fit are left out.
    pub fn page(&mut self, title: &str, status: &str, keys: &[Key]) -> Rect {
        let (width, height) =
            (LARGEST_PAGE.width.max(self.content.width), LARGEST_PAGE.height.max(self.content.height));
        let page = centered(self.buffer.area, width, height);
        self.buffer.set_style(row(page, 0), Style::new().bg(PANEL));
        let head = row(page, 0).inner(Margin::new(1, 0));
        self.line(head, Line::from(status).right_aligned());
        self.line(head, format!("{title} ").fg(ACCENT).bold());

        let mut rows = key_rows(keys, page.width);
        // One key is not worth a row.
        rows.pop_if(|keys| keys.len() == 1);
        rows.truncate(if page.height > self.content.height { 2 } else { 1 });
        let foot = page.height - rows.len() as u16;
        for (y, keys) in (foot..).zip(rows) {
            self.key_row(row(page, y), &keys);
        }
        Rect { y: page.y + 1, height: foot - 1, ..page }
    }

    fn key_row(&mut self, area: Rect, keys: &[Key]) {
        self.buffer.set_style(area, Style::new().bg(PANEL));
        let mut x = centered(area, row_width(keys), 1).x;
        for key in keys {
            let place = Rect { x, width: row_width(&[*key]), ..area };
            self.line(place, vec![key.name.fg(ACCENT).bold(), " ".into(), key.does.fg(FADED)]);
            self.button(place, Input::Key(key.code));
            x = place.right() + KEY_GAP;
        }
    }

    pub fn line<'t>(&mut self, area: Rect, line: impl Into<Line<'t>>) {
        line.into().render(area, self.buffer);
    }

    pub fn middle<'t>(&mut self, area: Rect, line: impl Into<Line<'t>>) {
        self.line(area, line.into().centered());
    }

    /// As many lines as `area` has rows.
    pub fn lines<'t>(&mut self, area: Rect, lines: impl IntoIterator<Item = Line<'t>>) {
        for (place, line) in area.rows().zip(lines) {
            self.line(place, line);
        }
    }

    /// Wrapped and centred.
    pub fn paragraph(&mut self, area: Rect, text: &str, color: Color) {
        self.lines(
            area,
            wrap(text, area.width).into_iter().map(|line| Line::from(line.fg(color)).centered()),
        );
    }

    pub fn alert(&mut self, text: &str) {
        notice(self.buffer, text, BAD);
    }

    /// A click in `area` will be `input`. Later buttons lie over earlier ones.
    pub fn button(&mut self, area: Rect, input: Input) {
        self.drawn.buttons.push((area, input));
    }

    pub fn allow_scrolling(&mut self) {
        self.drawn.scrolls = true;
    }

    /// Asks for the next frame of an animation.
    pub fn animate(&mut self) {
        self.redraw_in(FRAME_TIME);
    }

    pub fn redraw_in(&mut self, time: Duration) {
        self.drawn.next_frame = Some(self.drawn.next_frame.map_or(time, |other| other.min(time)));
    }

    /// Asks for [`Input::Alarm`], once there has been no input for so long.
    pub fn alarm(&mut self, after: Duration) {
        self.drawn.alarm = Some(after.saturating_sub(self.idle));
    }
}

/// A band over the foot of the terminal.
pub fn notice(buffer: &mut Buffer, text: &str, color: Color) {
    for (place, line) in buffer.area.rows().rev().zip(wrap(text, buffer.area.width).into_iter().rev()) {
        Clear.render(place, buffer);
        Line::styled(line, palette::on(color).bold()).centered().render(place, buffer);
    }
}

const KEY_GAP: u16 = 2;

fn row_width(keys: &[Key]) -> u16 {
    let widths = keys
        .iter()
        .map(|key| format!("{} {}", key.name, key.does).trim_end().chars().count() as u16 + KEY_GAP);
    widths.sum::<u16>().saturating_sub(KEY_GAP)
}

fn key_rows(keys: &[Key], width: u16) -> Vec<Vec<Key>> {
    let mut rows: Vec<Vec<Key>> = Vec::new();
    for &key in keys {
        match rows.last_mut() {
            Some(row) if row_width(row) + KEY_GAP + row_width(&[key]) <= width => row.push(key),
            _ => rows.push(vec![key]),
        }
    }
    rows
}

/// No larger than `area`.
pub fn centered(area: Rect, width: u16, height: u16) -> Rect {
    let (width, height) = (width.min(area.width), height.min(area.height));
    Rect::new(area.x + (area.width - width) / 2, area.y + (area.height - height) / 2, width, height)
}

pub fn row(area: Rect, y: u16) -> Rect {
    rows(area, y, 1)
}

/// As far as they lie in `area`.
pub fn rows(area: Rect, y: u16, height: u16) -> Rect {
    Rect { y: area.y + y, height: height.min(area.height.saturating_sub(y)), ..area }
}

pub fn wrap(text: &str, width: u16) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split_whitespace() {
        match lines.last_mut() {
            Some(line) if line.chars().count() + word.chars().count() < width.into() => {
                line.extend([" ", word])
            }
            _ => lines.push(word.to_owned()),
        }
    }
    lines
}
