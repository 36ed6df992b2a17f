//! How each game is drawn, and which move a key means. Whether a move is legal is the rules' business.

mod boole;
mod plain;
mod sp80;
mod stacks;

use std::time::Duration;

use ratatui::crossterm::event::KeyCode;
use ratatui::layout::{Rect, Size};
use ratatui::style::Color;
use serde::Deserialize;
use serde_json::Value;

pub use self::boole::{GATES, mode_color};
use super::canvas::{Canvas, rows};
use super::input::{Input, Key};
use super::position::Position;

/// One position, and the move that led to it.
pub trait Board {
    fn least_size(&self) -> Size;

    fn draw(&self, canvas: &mut Canvas, area: Rect, scene: &Scene);

    /// For the bar at the foot.
    fn keys(&self) -> Vec<Key>;

    /// The short text of the move that `input` completes.
    fn read(&self, input: Input, hand: &mut Hand) -> Option<String>;

    /// Shows a hinted move, and words it for a person where its short text would not do.
    fn advise(&self, _mv: &Value, _hand: &mut Hand) -> Option<String> {
        None
    }

    /// What the last move did, where the event's own message would not do.
    fn caption(&self) -> Option<String> {
        None
    }

    /// How long the last move takes to watch.
    fn motion(&self) -> Duration {
        Duration::ZERO
    }
}

/// What a player points at and holds. The game knows neither.
#[derive(Default, Clone, Copy)]
pub struct Hand {
    cursor: usize,
    pub held: Option<usize>,
}

pub struct Scene {
    /// Nobody holds anything in a replay.
    pub hand: Option<Hand>,
    /// The time since the last move, while it is being watched.
    pub moving: Option<Duration>,
    /// The score to beat.
    pub best: Option<u64>,
}

/// A position, drawn with two rows of words under it.
pub struct Table {
    pub position: Position,
    pub board: Box<dyn Board>,
    pub words: String,
}

impl Table {
    const WORDS: u16 = 2;

    /// `event` is null where no move led here.
    pub fn new(position: Position, event: &Value) -> Self {
        fn boxed(board: Option<impl Board + 'static>) -> Option<Box<dyn Board>> {
            Some(Box::new(board?))
        }
        let board = match &*position.game {
            "boole" => boxed(boole::Grid::of(&position, event)),
            "sp80" => boxed(sp80::Waterworks::of(&position, event)),
            _ => boxed(stacks::Stacks::of(&position, event)),
        };
        let board = board.unwrap_or_else(|| Box::new(plain::Plain::of(&position)));
        let words = board.caption().or_else(|| String::deserialize(&event["message"]).ok());
        Self { position, board, words: words.unwrap_or_default() }
    }

    /// Of the whole page.
    pub fn size(&self) -> Size {
        let Size { width, height } = self.board.least_size();
        Size::new(width, height + Self::WORDS + 2)
    }

    /// The words wait until the move has been watched.
    pub fn draw(&self, canvas: &mut Canvas, area: Rect, mut scene: Scene, words: &str, color: Color) {
        let height = area.height - Self::WORDS;
        scene.moving = scene.moving.filter(|&time| time < self.board.motion());
        self.board.draw(canvas, rows(area, 0, height), &scene);
        match scene.moving {
            Some(_) => canvas.animate(),
            None => canvas.paragraph(rows(area, height, Self::WORDS), words, color),
        }
    }
}

/// For the page on how to play.
pub fn controls(game: &str) -> &'static str {
    match game {
        "boole" => boole::CONTROLS,
        "sp80" => sp80::CONTROLS,
        _ if stacks::Kind::of(game).is_some() => stacks::CONTROLS,
        _ => plain::CONTROLS,
    }
}

fn arrow(input: Input) -> Option<&'static str> {
    match input {
        Input::Key(KeyCode::Up) => Some("up"),
        Input::Key(KeyCode::Down) => Some("down"),
        Input::Key(KeyCode::Left) => Some("left"),
        Input::Key(KeyCode::Right) => Some("right"),
        _ => None,
    }
}
