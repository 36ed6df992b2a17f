//! What a screen is, and what passes between it and the stack.

use async_trait::async_trait;
use ratatui::crossterm::event::KeyCode;
use ratatui::layout::Size;

use super::canvas::Canvas;
use super::input::Input;
use crate::error::Result;
use crate::services::Services;

#[async_trait(?Send)]
pub trait Screen {
    /// What its content needs, with one row of keys.
    fn content_size(&self) -> Size {
        Size::ZERO
    }

    fn draw(&mut self, canvas: &mut Canvas);

    async fn take(&mut self, input: Input, services: &Services) -> Result<Flow>;
}

pub enum Flow {
    Stay,
    /// The screen has no use for the input, so Esc goes back and Q quits.
    Pass,
    Open(Box<dyn Screen>),
    Become(Box<dyn Screen>),
    Back,
    /// Goes back, and presses a key there.
    BackWith(KeyCode),
    Quit,
}

impl Flow {
    pub fn open(screen: impl Screen + 'static) -> Self {
        Self::Open(Box::new(screen))
    }
}

fn capitalized(text: &str) -> String {
    let mut rest = text.chars();
    rest.next().into_iter().flat_map(char::to_uppercase).chain(rest).collect()
}

/// Errors and refusals come as clauses.
pub fn sentence(clause: &str) -> String {
    capitalized(clause) + "."
}
