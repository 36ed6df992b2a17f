//! The short review after a level.

use std::sync::Arc;

use async_trait::async_trait;
use ratatui::crossterm::event::KeyCode;
use ratatui::style::{Color, Stylize};
use ratatui::text::Line;
use ratatui::widgets::{Block, BorderType, Widget};

use super::Replay;
use crate::error::{Error, Result};
use crate::services::Services;
use crate::sessions::{SessionAnswer, SessionRef};
use crate::tui::canvas::{Canvas, SMALLEST, centered};
use crate::tui::input::{Input, Key};
use crate::tui::palette::{BAD, FADED, GOLD, GOOD, LINE};
use crate::tui::position::Position;
use crate::tui::screen::{Flow, Screen};
use parlor_games::{Grade, Status};

const MARKS_PER_ROW: usize = SMALLEST.width as usize - 4;
const ROWS_OF_MARKS: usize = 2;
const SLIPS: usize = 3;

pub struct Review {
    name: &'static str,
    position: Position,
    grades: Arc<parlor_games::Review>,
    replay: String,
}

/// A grade's sign, colour and name.
pub fn mark(grade: Grade) -> (&'static str, Color, &'static str) {
    match grade {
        Grade::Best => ("✓", GOOD, "best"),
        Grade::Slow => ("~", GOLD, "slow"),
        Grade::Fatal => ("✗", BAD, "fatal"),
        Grade::Lost => ("·", FADED, "too late"),
        Grade::Unknown => ("?", FADED, "not graded"),
    }
}

/// A move for a person to read: the pixel of a click means nothing on a terminal.
pub fn spoken(mv: &str) -> &str {
    if mv.starts_with("click") { "select" } else { mv }
}

impl Review {
    pub async fn of(services: &Services, game: &SessionAnswer) -> Result<Self> {
        let replay =
            services.replays.review(SessionRef { session: &game.session.to_string(), game: None }).await?;
        let (name, position) = (game.state.play().about().name, Position::of(&game.state));
        Ok(Self {
            name,
            position,
            grades: replay.review.ok_or(Error::NotEnded)?,
            replay: game.replay.to_string(),
        })
    }

    fn verdict(&self) -> [Line<'static>; 2] {
        let Position { status, moves, par, .. } = self.position;
        let (stars, words) = match par.map(|par| (moves.saturating_sub(par), par)) {
            _ if status != Status::Won => ("☆ ☆ ☆", "Not this time".to_owned()),
            None => ("★ ★ ★", "Solved".to_owned()),
            Some((0, _)) => ("★ ★ ★", "Perfect: nobody can do it in fewer".to_owned()),
            Some((over, par)) => {
                (if 4 * over <= par { "★ ★ ☆" } else { "★ ☆ ☆" }, format!("Solved, {over} over par"))
            }
        };
        [stars.fg(GOLD).into(), words.fg(if status == Status::Won { GOOD } else { BAD }).bold().into()]
    }

    /// The first few moves that were not best. The fatal one is always among them.
    fn slips(&self) -> impl Iterator<Item = Line<'static>> {
        let mut slips: Vec<_> =
            (1..).zip(&self.grades.moves).filter(|(_, graded)| graded.better.is_some()).collect();
        slips.sort_by_key(|(_, graded)| graded.grade != Grade::Fatal);
        slips.truncate(SLIPS);
        slips.sort_by_key(|&(number, _)| number);
        slips.into_iter().map(|(number, graded)| {
            let ((_, color, grade), better) =
                (mark(graded.grade), spoken(graded.better.as_deref().unwrap_or_default()));
            let played = format!("Move {number}: {} was ", spoken(&graded.r#move));
            Line::from(vec![played.into(), grade.fg(color), format!("; try {better}").into()])
        })
    }
}

#[async_trait(?Send)]
impl Screen for Review {
    fn draw(&mut self, canvas: &mut Canvas) {
        let mut keys = Vec::from_iter(self.position.allows("next").then_some(Key::enter("next")));
        keys.extend([Key::letter("R", "retry"), Key::letter("V", "watch"), Key::BACK, Key::QUIT]);
        let area = canvas.page(&self.position.title(self.name), &self.position.tally(), &keys);

        let parlor_games::Review { accuracy, assisted, moves, .. } = &*self.grades;
        let mut lines = Vec::from(self.verdict());
        lines.push(Line::default());
        let help = if *assisted { ", with a hint" } else { "" };
        lines.extend(accuracy.map(|share| Line::from(format!("{:.0}% best moves{help}", 100.0 * share))));
        lines.extend(moves.chunks(MARKS_PER_ROW).take(ROWS_OF_MARKS).map(|moves| {
            moves
                .iter()
                .map(|graded| mark(graded.grade))
                .map(|(sign, color, _)| sign.fg(color))
                .collect::<Line>()
        }));
        lines.push(Line::default());
        lines.extend(self.slips());
        lines.extend([Line::default(), format!("Replay {}", self.replay).fg(FADED).into()]);
        let height = lines.len() as u16;
        let card = Block::bordered().border_type(BorderType::Rounded).border_style(LINE);
        card.render(centered(area, SMALLEST.width + 4, height + 4), canvas.buffer);
        canvas.lines(centered(area, area.width, height), lines.into_iter().map(Line::centered));
    }

    async fn take(&mut self, input: Input, services: &Services) -> Result<Flow> {
        Ok(match input.letter() {
            _ if input.confirms() => {
                Flow::BackWith(KeyCode::Char(if self.position.allows("next") { 'n' } else { 'r' }))
            }
            Some(letter @ ('n' | 'r' | 'u')) => Flow::BackWith(KeyCode::Char(letter)),
            Some('v') => Flow::open(Replay::open(services, &self.replay, None).await?),
            _ => Flow::Pass,
        })
    }
}
