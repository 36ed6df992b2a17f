//! The table of high scores.

use async_trait::async_trait;
use ratatui::style::{Style, Stylize};
use ratatui::text::Line;

use super::Replay;
use crate::error::Result;
use crate::services::Services;
use crate::store::{HighScore, ReplayId};
use crate::tui::canvas::{Canvas, centered, row, rows};
use crate::tui::input::{Input, Key};
use crate::tui::palette::{self, ACCENT, FADED, GOLD, LINE};
use crate::tui::position::mode_name;
use crate::tui::screen::{Flow, Screen};

const WIDTH: u16 = 36;
const PODIUM: usize = 3;
/// So many ranks are shown, taken or not.
const TOP: usize = 10;

pub struct Scores {
    scores: Vec<HighScore>,
    chosen: usize,
    /// The game to choose, once the table is read.
    marked: Option<ReplayId>,
}

impl Scores {
    pub fn marking(marked: Option<ReplayId>) -> Self {
        Self { scores: Vec::new(), chosen: 0, marked }
    }
}

#[async_trait(?Send)]
impl Screen for Scores {
    fn draw(&mut self, canvas: &mut Canvas) {
        let keys = [Key::group("↑↓", "scroll"), Key::letter("V", "watch"), Key::BACK, Key::QUIT];
        let area = canvas.page("High scores", "Boole", &keys);
        if self.scores.is_empty() {
            return canvas.paragraph(
                centered(area, WIDTH, 2),
                "No scores yet. Finish a game of Boole to set the first.",
                FADED,
            );
        }
        let area = centered(area, WIDTH, 3 + self.scores.len().max(TOP) as u16);
        canvas.middle(row(area, 0), "★ HALL OF FAME ★".fg(GOLD).bold());
        canvas.line(row(area, 2), "  RANK  NAME      SCORE  MODE".fg(FADED));
        let list = rows(area, 3, area.height);
        for (place, rank) in list.rows().zip(1..=TOP).skip(self.scores.len()) {
            canvas.line(place, format!("{rank:>6}  ···").fg(LINE));
        }
        let height = usize::from(list.height);
        let first = self.chosen.saturating_sub(height / 2).min(self.scores.len().saturating_sub(height));
        for (place, (index, entry)) in list.rows().zip(self.scores.iter().enumerate().skip(first)) {
            let (pointer, style) = match index {
                _ if index == self.chosen => ('▸', palette::on(ACCENT).bold()),
                ..PODIUM => (' ', Style::new().fg(GOLD)),
                _ => (' ', Style::new()),
            };
            let HighScore { initials, score, mode, .. } = entry;
            let text = format!("{pointer} {:>4}  {initials:<4} {score:>10}  {}", index + 1, mode_name(mode));
            canvas.line(place, Line::styled(text, style));
            canvas.button(place, Input::Pick(index));
        }
        canvas.allow_scrolling();
    }

    async fn take(&mut self, input: Input, services: &Services) -> Result<Flow> {
        match (input, self.scores.get(self.chosen)) {
            (Input::Shown, chosen) => {
                let marked = self.marked.take().or(chosen.map(|entry| entry.replay));
                self.scores = services.saved_games.high_scores().await?;
                self.chosen = self.scores.iter().position(|entry| Some(entry.replay) == marked).unwrap_or(0);
            }
            (Input::Pick(index), _) => self.chosen = index,
            (_, Some(entry)) if input.letter() == Some('v') => {
                return Replay::open(services, &entry.replay.to_string(), None).await.map(Flow::open);
            }
            _ if input.confirms() => return Ok(Flow::Back),
            _ => {
                self.chosen =
                    input.scroll(self.chosen, self.scores.len().saturating_sub(1)).unwrap_or(self.chosen)
            }
        }
        Ok(Flow::Pass)
    }
}
