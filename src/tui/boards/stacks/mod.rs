//! The sort games: tubes of liquid, tubes of balls, and bolts with nuts.

mod drawing;
mod paints;

use std::time::Duration;

use ratatui::crossterm::event::KeyCode;
use ratatui::layout::{Rect, Size};
use serde::Deserialize;
use serde_json::Value;

use self::paints::Paints;
use super::{Board, Hand, Scene};
use crate::tui::canvas::Canvas;
use crate::tui::input::{Input, Key};
use crate::tui::position::Position;

pub const CONTROLS: &str = "Choose where to take from, and then where to put: by the key under each, by a click, or by the arrows \
    and Space. Choose the same one again to put it back. U or Backspace undoes. Each colour has a letter.";

/// The keys of the stacks after the first ten, clear of the letters that all games share.
const LETTERS: &str = "acdfgijklmopswx";

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Liquid,
    Balls,
    Nuts,
}

impl Kind {
    pub fn of(game: &str) -> Option<Self> {
        match game {
            "color-sort" => Some(Self::Liquid),
            "ball-sort" => Some(Self::Balls),
            "fix-bolto" => Some(Self::Nuts),
            _ => None,
        }
    }
}

pub struct Stacks {
    kind: Kind,
    fields: Fields,
    paints: Paints,
    last: Option<Transfer>,
    undos_left: Option<u32>,
    sells_bolt: bool,
}

#[derive(Deserialize)]
struct Fields {
    #[serde(alias = "tubes", alias = "bolts")]
    stacks: Vec<Vec<String>>,
    capacity: u16,
    #[serde(flatten)]
    purse: Option<Purse>,
}

#[derive(Deserialize)]
struct Purse {
    coins: u32,
    robot_parts: usize,
    score: u32,
}

#[derive(Deserialize)]
struct Transfer {
    from: usize,
    to: usize,
    color: String,
    count: usize,
}

impl Stacks {
    pub fn of(position: &Position, event: &Value) -> Option<Self> {
        let kind = Kind::of(&position.game)?;
        let fields = Fields::deserialize(&position.json).ok()?;
        Some(Self {
            kind,
            paints: Paints::for_colors(fields.stacks.iter().flatten()),
            fields,
            last: Transfer::deserialize(event).ok(),
            undos_left: position.undos_left,
            sells_bolt: position.allows("extra_bolt"),
        })
    }

    /// What the game calls the stack with this index.
    fn number(&self, index: usize) -> usize {
        index + usize::from(self.kind != Kind::Nuts)
    }

    fn key(&self, index: usize) -> Option<char> {
        match index.checked_sub(10) {
            Some(later) => LETTERS.chars().nth(later),
            None => char::from_digit(self.number(index) as u32 % 10, 10),
        }
    }

    /// Lifts from a stack, puts back, or completes a move.
    fn touch(&self, index: usize, hand: &mut Hand) -> Option<String> {
        hand.cursor = index;
        let Some(from) = hand.held.take() else {
            hand.held = self.fields.stacks.get(index).filter(|stack| !stack.is_empty()).map(|_| index);
            return None;
        };
        (from != index).then(|| format!("{}-{}", self.number(from), self.number(index)))
    }
}

impl Board for Stacks {
    fn least_size(&self) -> Size {
        self.tightest()
    }

    fn draw(&self, canvas: &mut Canvas, area: Rect, scene: &Scene) {
        self.draw_all(canvas, area, scene);
    }

    fn keys(&self) -> Vec<Key> {
        let bolt = self.sells_bolt.then_some(Key::letter("E", "extra bolt"));
        [Key::group("0-9", "from, to"), Key::letter("U", "undo")].into_iter().chain(bolt).collect()
    }

    fn read(&self, input: Input, hand: &mut Hand) -> Option<String> {
        let count = self.fields.stacks.len();
        hand.cursor = hand.cursor.min(count - 1);
        match input {
            _ if input.confirms() => return self.touch(hand.cursor, hand),
            Input::Pick(index) => return self.touch(index, hand),
            Input::Key(KeyCode::Char('e')) if self.kind == Kind::Nuts => {
                return Some("extra_bolt".to_owned());
            }
            Input::Key(KeyCode::Char(key)) => {
                return self.touch((0..count).find(|&index| self.key(index) == Some(key))?, hand);
            }
            Input::Key(KeyCode::Left) => hand.cursor = (hand.cursor + count - 1) % count,
            Input::Key(KeyCode::Right) => hand.cursor = (hand.cursor + 1) % count,
            _ => {}
        }
        None
    }

    /// Lifts from the one and points at the other, so that Space makes the move.
    fn advise(&self, mv: &Value, hand: &mut Hand) -> Option<String> {
        let index = |name| usize::deserialize(&mv[name]).ok()?.checked_sub(self.number(0));
        let (from, to) = (index("from")?, index("to")?);
        *hand = Hand { cursor: to, held: Some(from) };
        Some(format!("From {} to {} (Space does it)", self.number(from), self.number(to)))
    }

    fn motion(&self) -> Duration {
        match (&self.last, self.kind) {
            (None, _) => Duration::ZERO,
            (Some(_), Kind::Liquid) => Duration::from_millis(480),
            (Some(_), _) => Duration::from_millis(240),
        }
    }
}
