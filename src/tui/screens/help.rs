//! How to play: the controls, and the rules as agents get them.

use async_trait::async_trait;
use ratatui::style::Stylize;
use ratatui::text::Line;

use super::BOOLE;
use crate::error::Result;
use crate::rules::Rules;
use crate::services::Services;
use crate::tui::boards::{GATES, controls};
use crate::tui::canvas::{Canvas, centered, wrap};
use crate::tui::input::{Input, Key};
use crate::tui::palette::{ACCENT, FADED};
use crate::tui::screen::{Flow, Screen};

const WIDEST: u16 = 76;
const FOR_LEVELS: &str = "? gives a hint, R retries, and N goes on after a win. [ and ] change the level.";
const FOR_POINTS: &str = "? gives a hint, R starts a new game, and B shows the high scores.";

pub struct Help {
    rules: Rules,
    top: usize,
    /// The furthest that the page can scroll, at the size it was last drawn.
    lowest_top: usize,
}

impl Help {
    pub fn on(services: &Services, game: &str) -> Result<Self> {
        Ok(Self { rules: Rules::of_game(&services.catalog, game)?, top: 0, lowest_top: 0 })
    }

    fn lines(&self, width: u16) -> Vec<Line<'static>> {
        let (game, is_boole) = (self.rules.game.id, self.rules.game.id == BOOLE);
        let keys = format!("{} {}", controls(game), if is_boole { FOR_POINTS } else { FOR_LEVELS });
        let sections = [
            Some(("KEYS", prose(&keys, width))),
            is_boole.then(|| ("GATES", gate_table())),
            Some(("RULES", markdown(self.rules.rules, width))),
        ];
        let section = |(title, body): (&'static str, _)| {
            [vec![Line::default(), title.fg(ACCENT).bold().into()], body].concat()
        };
        sections.into_iter().flatten().flat_map(section).collect()
    }
}

fn gate_table() -> Vec<Line<'static>> {
    let head = Line::from(format!("{:8}{:12}{}", "", "bits", "00  01  10  11").fg(FADED));
    let rows = GATES.iter().map(|gate| {
        let name = format!("{} {:6}", gate.sign, gate.name).fg(gate.color).bold();
        Line::from(vec![name, format!("{:12}{}", gate.gist, gate.truth).into()])
    });
    std::iter::once(head).chain(rows).collect()
}

/// The item of a list hangs under its first word.
fn prose(text: &str, width: u16) -> Vec<Line<'static>> {
    let is_bullet =
        |word: &str| word == "-" || word.strip_suffix('.').is_some_and(|number| number.parse::<u8>().is_ok());
    let (bullet, text) = match text.split_once(' ') {
        Some((word, rest)) if is_bullet(word) => (format!("{word} "), rest),
        _ => (String::new(), text),
    };
    let indent = bullet.len();
    let lines = wrap(text, width - indent as u16).into_iter().enumerate();
    lines
        .map(|(index, line)| format!("{:indent$}{line}", if index == 0 { &bullet } else { "" }).into())
        .collect()
}

/// As much of Markdown as the rules use: paragraphs, lists and tables.
fn markdown(text: &str, width: u16) -> Vec<Line<'static>> {
    let text = text.replace("`solver_moves`", "par").replace('`', "");
    // Rules that have no blank line have a paragraph on each line.
    let blocks = text.split(if text.contains("\n\n") { "\n\n" } else { "\n" }).map(|block| {
        match block.starts_with('|') {
            true => table(block),
            false => block.lines().flat_map(|line| prose(line, width)).collect(),
        }
    });
    blocks.collect::<Vec<_>>().join(&Line::default())
}

fn table(block: &str) -> Vec<Line<'static>> {
    let rows = block.lines().filter(|line| !line.contains("---"));
    let rows: Vec<Vec<&str>> =
        rows.map(|row| row.trim_matches('|').split('|').map(str::trim).collect()).collect();
    let width = |column: usize| {
        rows.iter().filter_map(|row| row.get(column)).map(|cell| cell.len()).max().unwrap_or(0)
    };
    let cell = |(column, cell): (usize, &&str)| format!("{cell:0$} ", width(column));
    rows.iter().map(|row| row.iter().enumerate().map(cell).collect::<String>().into()).collect()
}

#[async_trait(?Send)]
impl Screen for Help {
    fn draw(&mut self, canvas: &mut Canvas) {
        let keys = [Key::group("↑↓", "scroll"), Key::BACK, Key::QUIT];
        let area = canvas.page(&format!("How to play {}", self.rules.game.name), "", &keys);
        let text = centered(area, WIDEST.min(area.width - 2), area.height);
        let lines = self.lines(text.width);
        self.lowest_top = lines.len().saturating_sub(text.height.into());
        self.top = self.top.min(self.lowest_top);
        canvas.lines(text, lines.into_iter().skip(self.top));
        if self.top < self.lowest_top {
            canvas
                .line(area.rows().next_back().unwrap_or_default(), "▼".fg(ACCENT).into_right_aligned_line());
        }
        canvas.allow_scrolling();
    }

    async fn take(&mut self, input: Input, _: &Services) -> Result<Flow> {
        self.top = input.scroll(self.top, self.lowest_top).unwrap_or(self.top);
        Ok(if input.confirms() || input.letter() == Some('h') { Flow::Back } else { Flow::Pass })
    }
}
