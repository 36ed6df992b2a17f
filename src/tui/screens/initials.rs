//! Signing a high score. It is stored already, under the last initials, so leaving here loses nothing.

use async_trait::async_trait;
use ratatui::crossterm::event::KeyCode;
use ratatui::layout::Rect;
use ratatui::style::Stylize;
use ratatui::widgets::{Block, BorderType, Widget};

use super::scores::Scores;
use crate::error::Result;
use crate::services::Services;
use crate::store::{HighScore, ReplayId};
use crate::tui::canvas::{Canvas, centered, row, rows};
use crate::tui::input::{Input, Key};
use crate::tui::palette::{ACCENT, FADED, GOLD, LINE, TEXT};
use crate::tui::position::mode_name;
use crate::tui::screen::{Flow, Screen};

const LENGTH: usize = 3;
const BOX: u16 = 5;

pub struct Initials {
    entry: HighScore,
    rank: usize,
    typed: String,
}

impl Initials {
    /// `None` if the game is not in the table.
    pub async fn of(services: &Services, replay: ReplayId) -> Result<Option<Self>> {
        let ranked =
            (1..).zip(services.saved_games.high_scores().await?).find(|(_, entry)| entry.replay == replay);
        Ok(ranked.map(|(rank, entry)| Self { entry, rank, typed: String::new() }))
    }

    fn initials(&self) -> String {
        if self.typed.is_empty() { self.entry.initials.clone() } else { format!("{:A<LENGTH$}", self.typed) }
    }
}

#[async_trait(?Send)]
impl Screen for Initials {
    fn draw(&mut self, canvas: &mut Canvas) {
        let keys = [
            Key::group("A-Z 0-9", "type"),
            Key::new("Bksp", "erase", KeyCode::Backspace),
            Key::enter("save"),
        ];
        let area = canvas.page("High score", mode_name(&self.entry.mode), &keys);
        let area = centered(area, area.width, 9);
        canvas.middle(row(area, 0), format!("★ {} points ★", self.entry.score).fg(GOLD).bold());
        canvas.middle(row(area, 2), format!("That is number {} in the table.", self.rank));
        let boxes = centered(rows(area, 4, 3), BOX * LENGTH as u16, 3);
        for (index, letter) in self.initials().chars().take(LENGTH).enumerate() {
            let place = Rect { x: boxes.x + BOX * index as u16, width: BOX, ..boxes };
            let (border, color) = if index == self.typed.len() {
                (BorderType::Double, ACCENT)
            } else {
                (BorderType::Rounded, LINE)
            };
            Block::bordered().border_type(border).fg(color).render(place, canvas.buffer);
            canvas.middle(
                row(place, 1),
                letter.to_string().fg(if index < self.typed.len() { TEXT } else { FADED }).bold(),
            );
        }
        canvas.middle(row(area, 8), "Type your initials.".fg(FADED));
    }

    async fn take(&mut self, input: Input, services: &Services) -> Result<Flow> {
        match input {
            _ if input.confirms() || input == Input::Key(KeyCode::Esc) => {
                services.saved_games.sign_score(self.entry.replay, &self.initials()).await?;
                return Ok(Flow::Become(Box::new(Scores::marking(Some(self.entry.replay)))));
            }
            Input::Key(KeyCode::Char(letter))
                if letter.is_ascii_alphanumeric() && self.typed.len() < LENGTH =>
            {
                self.typed.push(letter.to_ascii_uppercase());
            }
            Input::Key(KeyCode::Backspace) => drop(self.typed.pop()),
            _ => {}
        }
        Ok(Flow::Stay)
    }
}
