//! Keys and clicks, as screens take them.

use ratatui::crossterm::event::KeyCode;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Input {
    /// Letters are in lower case.
    Key(KeyCode),
    /// A click on the row, stack or piece with this index.
    Pick(usize),
    /// The screen has come to the top of the stack.
    Shown,
    /// The time that the screen asked for with `Canvas::alarm` has passed.
    Alarm,
}

impl Input {
    pub fn letter(self) -> Option<char> {
        if let Self::Key(KeyCode::Char(letter)) = self { Some(letter) } else { None }
    }

    pub fn confirms(self) -> bool {
        matches!(self, Self::Key(KeyCode::Enter | KeyCode::Char(' ')))
    }

    /// Where this takes a place in a list that ends at `last`, if it is a key for lists.
    pub fn scroll(self, place: usize, last: usize) -> Option<usize> {
        const PAGE: usize = 10;
        let Self::Key(key) = self else { return None };
        let place = match key {
            KeyCode::Up | KeyCode::Char('w' | 'k') => place.saturating_sub(1),
            KeyCode::Down | KeyCode::Char('s' | 'j') => place + 1,
            KeyCode::PageUp => place.saturating_sub(PAGE),
            KeyCode::PageDown => place + PAGE,
            KeyCode::Home => 0,
            KeyCode::End => last,
            _ => return None,
        };
        Some(place.min(last))
    }
}

/// An entry of the bar at the foot. A click on it presses `code`.
#[derive(Clone, Copy)]
pub struct Key {
    pub name: &'static str,
    pub does: &'static str,
    pub code: KeyCode,
}

impl Key {
    pub const BACK: Self = Self::new("Esc", "back", KeyCode::Esc);
    pub const HELP: Self = Self::letter("H", "help");
    pub const QUIT: Self = Self::letter("Q", "quit");

    pub const fn new(name: &'static str, does: &'static str, code: KeyCode) -> Self {
        Self { name, does, code }
    }

    pub const fn letter(name: &'static str, does: &'static str) -> Self {
        Self::new(name, does, KeyCode::Char(name.as_bytes()[0].to_ascii_lowercase() as char))
    }

    pub const fn enter(does: &'static str) -> Self {
        Self::new("Enter", does, KeyCode::Enter)
    }

    /// Stands for several keys, so a click on it means nothing.
    pub const fn group(name: &'static str, does: &'static str) -> Self {
        Self::new(name, does, KeyCode::Null)
    }
}
