//! Stepping through a stored game.

use std::time::Duration;

use async_trait::async_trait;
use ratatui::crossterm::event::KeyCode;
use ratatui::layout::Size;
use ratatui::style::Color;
use serde_json::Value;

use super::review::{mark, spoken};
use crate::error::Result;
use crate::limits::STEPS_PER_PAGE;
use crate::replays::{self, ReplayQuery};
use crate::services::Services;
use crate::tui::boards::{Scene, Table};
use crate::tui::canvas::Canvas;
use crate::tui::input::{Input, Key};
use crate::tui::palette::TEXT;
use crate::tui::position::{Position, json_of};
use crate::tui::screen::{Flow, Screen};
use parlor_games::words::clipped;

/// Between two moves, when it plays by itself.
const PAUSE: Duration = Duration::from_millis(450);

pub struct Replay {
    /// Holds the steps of one page, from `first` on.
    stored: replays::Replay,
    first: usize,
    /// How many moves have been shown.
    step: usize,
    table: Table,
    has_just_moved: bool,
    is_running: bool,
}

impl Replay {
    pub async fn open(services: &Services, id: &str, attempt: Option<usize>) -> Result<Self> {
        let stored = services.replays.replay(id, ReplayQuery { attempt, steps: Some(0) }).await?;
        let table = Table::new(Position::of(&stored.start), &Value::Null);
        Ok(Self { stored, first: 0, step: 0, table, has_just_moved: false, is_running: false })
    }

    fn id(&self) -> String {
        self.stored.overview.replay.to_string()
    }

    async fn go_to(&mut self, step: usize, services: &Services) -> Result<()> {
        let step = step.min(self.stored.moves.len());
        let first = step.saturating_sub(1) / STEPS_PER_PAGE * STEPS_PER_PAGE;
        if first != self.first {
            let query = ReplayQuery { attempt: Some(self.stored.attempt), steps: Some(first) };
            (self.stored, self.first) = (services.replays.replay(&self.id(), query).await?, first);
        }
        let made = step.checked_sub(first + 1).and_then(|index| self.stored.steps.as_ref()?.get(index));
        self.table = match made {
            Some(made) => Table::new(Position::of(&made.state), &json_of(&made.event)),
            None => Table::new(Position::of(&self.stored.start), &Value::Null),
        };
        (self.has_just_moved, self.step) = (step == self.step + 1, step);
        self.is_running &= step < self.stored.moves.len();
        Ok(())
    }

    fn words(&self) -> (String, Color) {
        let replays::Replay { overview, attempt, attempts, review, .. } = &self.stored;
        if self.step == 0 {
            return (
                format!(
                    "Attempt {attempt} of {}, played by {}.",
                    attempts.len(),
                    clipped(&overview.agent, 40)
                ),
                TEXT,
            );
        }
        let mut moves = review.iter().flat_map(|review| &review.moves);
        let Some(graded) = moves.find(|graded| graded.turn == self.table.position.turn) else {
            return (self.table.words.clone(), TEXT);
        };
        let (sign, color, grade) = mark(graded.grade);
        let better = graded.better.as_deref().map(|mv| format!(", try {}", spoken(mv))).unwrap_or_default();
        (format!("{sign} {}: {grade}{better}. {}", spoken(&graded.r#move), self.table.words), color)
    }
}

#[async_trait(?Send)]
impl Screen for Replay {
    fn content_size(&self) -> Size {
        self.table.size()
    }

    fn draw(&mut self, canvas: &mut Canvas) {
        let run = Key::new("Space", if self.is_running { "pause" } else { "play" }, KeyCode::Char(' '));
        let mut keys =
            vec![Key::new("←", "", KeyCode::Left), Key::new("→", "step", KeyCode::Right), run, Key::BACK];
        if self.stored.attempts.len() > 1 {
            keys.extend([Key::new("↑", "", KeyCode::Up), Key::new("↓", "attempt", KeyCode::Down)]);
        }
        let title = self.table.position.title(self.stored.start.play().about().name);
        let area = canvas.page(&title, &format!("step {} of {}", self.step, self.stored.moves.len()), &keys);
        let scene = Scene { hand: None, moving: self.has_just_moved.then_some(canvas.idle), best: None };
        let (words, color) = self.words();
        self.table.draw(canvas, area, scene, &words, color);
        if self.is_running {
            canvas.alarm(self.table.board.motion() + PAUSE);
        }
    }

    async fn take(&mut self, input: Input, services: &Services) -> Result<Flow> {
        let (attempt, last) = (self.stored.attempt, self.stored.moves.len());
        let was_running = std::mem::take(&mut self.is_running);
        self.has_just_moved = false;
        let step = match input {
            Input::Alarm | Input::Key(KeyCode::Char(' ')) => {
                self.is_running = input == Input::Alarm || !was_running;
                if self.is_running { (self.step + 1) % (last + 1) } else { self.step }
            }
            Input::Key(KeyCode::Right | KeyCode::Enter) => self.step + 1,
            Input::Key(KeyCode::Left) => self.step.saturating_sub(1),
            Input::Key(key @ (KeyCode::Up | KeyCode::Down)) => {
                let other = if key == KeyCode::Up { attempt - 1 } else { attempt + 1 };
                if (1..=self.stored.attempts.len()).contains(&other) {
                    *self = Self::open(services, &self.id(), Some(other)).await?;
                }
                return Ok(Flow::Stay);
            }
            _ => match input.scroll(self.step, last) {
                Some(step) => step,
                None => return Ok(Flow::Pass),
            },
        };
        self.go_to(step, services).await.map(|()| Flow::Stay)
    }
}
