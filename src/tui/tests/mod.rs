//! The arcade on a pretend terminal. `tests/it/terminal.rs` drives the real one.

mod behaviour;
mod looks;
mod pictures;

use std::sync::Arc;

use ratatui::Terminal;
use ratatui::backend::TestBackend;
use ratatui::layout::Size;

use super::look::Colors;
use super::position::json_of;
use super::*;
use crate::clock::Clock;
use crate::config::Config;
use crate::players::Caller;
use crate::sessions::{MoveRequest, SessionAnswer, SessionRef};
use crate::store::Location;
use parlor_games::Catalog;

const USUAL: Size = Size::new(80, 24);
/// Without colour, all that a screen says is in its characters.
const PLAIN: Look = Look { colors: Colors::None, is_ascii: false };
const COLORFUL: Look = Look { colors: Colors::True, is_ascii: false };
const LATER: Duration = Duration::from_secs(60);

async fn services() -> Services {
    let config = Config { clock: Clock::Manual(Arc::default()), ..Config::default() };
    Services::new(Catalog::default(), Location::Memory.open().await.unwrap(), config)
}

fn setup(json: &str) -> Setup {
    serde_json::from_str(json).unwrap()
}

async fn menu(services: &Services) -> Arcade {
    Arcade::open(services, Start::Menu, PLAIN).await.unwrap()
}

async fn game(services: &Services, game: &str, json: &str) -> Arcade {
    Arcade::open(services, Start::Game(game.to_owned(), setup(json)), PLAIN).await.unwrap()
}

/// A game that an agent plays: the first legal move, `count` times or until it is over.
async fn played(services: &Services, name: &str, game: &str, json: &str, count: usize) -> SessionAnswer {
    let caller = Caller { name: Some(name.to_owned()), ..Caller::default() };
    let mut game = services.sessions.new_game(game, setup(json), &caller).await.unwrap();
    let session = game.session.to_string();
    for _ in 0..count {
        let mv = game.state.play().legal_move_texts().remove(0);
        if mv == "retry" {
            break;
        }
        let request = MoveRequest { r#move: Some((*mv).into()), ..MoveRequest::default() };
        game.state = services
            .sessions
            .make_move(SessionRef { session: &session, game: None }, &request)
            .await
            .unwrap()
            .state;
    }
    game
}

impl Arcade {
    async fn press(&mut self, keys: &str) {
        for key in keys.chars() {
            let code = match key {
                '↵' => KeyCode::Enter,
                '⎋' => KeyCode::Esc,
                '⌫' => KeyCode::Backspace,
                '←' => KeyCode::Left,
                '→' => KeyCode::Right,
                '↑' => KeyCode::Up,
                '↓' => KeyCode::Down,
                '⇲' => KeyCode::End,
                letter => KeyCode::Char(letter),
            };
            self.take(Input::Key(code)).await;
            assert_eq!(self.fault, None);
        }
    }

    /// Clicks where `label` first stands.
    async fn click(&mut self, label: &str) {
        let (backend, drawn) = self.frame(USUAL, LATER);
        let text = backend.to_string();
        let place = text
            .lines()
            .enumerate()
            .find_map(|(y, line)| Some((line[1..line.find(label)?].chars().count(), y)));
        let (x, y) = place.unwrap_or_else(|| panic!("no {label} in\n{text}"));
        self.take(drawn.button_at(x as u16, y as u16).unwrap()).await;
    }

    async fn jam(&mut self) {
        while !self.text().contains("Game over") {
            self.press("←↓→↑").await;
        }
    }

    fn frame(&mut self, size: Size, idle: Duration) -> (TestBackend, Drawn) {
        let (mut terminal, mut drawn) =
            (Terminal::new(TestBackend::new(size.width, size.height)).unwrap(), Drawn::default());
        terminal.draw(|frame| drawn = self.draw(frame.buffer_mut(), idle)).unwrap();
        (terminal.backend().clone(), drawn)
    }

    fn text(&mut self) -> String {
        self.frame(USUAL, LATER).0.to_string()
    }

    #[track_caller]
    fn shows(&mut self, words: &str) {
        let text = self.text();
        assert!(text.contains(words), "no {words:?} in\n{text}");
    }

    fn least_size(&self) -> Size {
        canvas::least_size(self.screens.last().unwrap().content_size())
    }
}
