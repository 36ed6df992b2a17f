//! The arcade in the terminal: a stack of screens in front of [`Services`].
//!
//! Screens draw in full colour and Unicode, and [`Look`] then takes away what the terminal lacks.

mod boards;
mod canvas;
mod input;
mod look;
mod palette;
mod position;
mod screen;
mod screens;
mod terminal;
#[cfg(test)]
mod tests;

use std::time::Duration;

use ratatui::buffer::Buffer;
use ratatui::crossterm::event::KeyCode;

use self::canvas::{Canvas, Drawn};
use self::input::Input;
pub use self::look::Look;
use self::screen::{Flow, Screen};
use self::screens::{Menu, Replay};
use crate::error::{Error, Result};
use crate::services::Services;
use parlor_games::Setup;

pub enum Start {
    Menu,
    Game(String, Setup),
    Replay(String),
}

pub struct Arcade {
    services: Services,
    look: Look,
    /// The last is shown. When none is left, the visit is over.
    screens: Vec<Box<dyn Screen>>,
    /// What went wrong with the last input.
    fault: Option<String>,
}

impl Arcade {
    /// Leaves the terminal alone, so that a wrong name or id is an ordinary error.
    pub async fn open(services: &Services, start: Start, look: Look) -> Result<Self> {
        let screens: Vec<Box<dyn Screen>> = match start {
            Start::Menu => vec![Box::new(Menu::new(services))],
            Start::Game(game, setup) => screens::leading_to(services, &game, setup).await?,
            Start::Replay(id) => vec![Box::new(Replay::open(services, &id, None).await?)],
        };
        let mut arcade = Self { services: services.clone(), look, screens, fault: None };
        arcade.take(Input::Shown).await;
        Ok(arcade)
    }

    /// `idle` is the time since the last input, and the only clock that animations have.
    fn draw(&mut self, buffer: &mut Buffer, idle: Duration) -> Drawn {
        let mut canvas = Canvas::new(buffer, self.look, idle);
        if let Some(screen) = self.screens.last_mut()
            && canvas.require(screen.content_size())
        {
            screen.draw(&mut canvas);
        }
        if let Some(fault) = &self.fault {
            canvas.alert(fault);
        }
        canvas.finish()
    }

    /// An error is shown, and play goes on.
    async fn take(&mut self, input: Input) {
        self.fault = self.follow(input).await.err().map(|error| match error {
            Error::Store => "The database is not available; try again.".to_owned(),
            other => screen::sentence(&other.to_string()),
        });
    }

    async fn follow(&mut self, input: Input) -> Result<()> {
        let mut inputs = vec![input];
        while let Some((input, screen)) = inputs.pop().zip(self.screens.last_mut()) {
            let flow = match (screen.take(input, &self.services).await?, input) {
                (Flow::Pass, Input::Key(KeyCode::Esc)) => Flow::Back,
                (Flow::Pass, Input::Key(KeyCode::Char('q'))) => Flow::Quit,
                (flow, _) => flow,
            };
            match flow {
                Flow::Stay | Flow::Pass => continue,
                Flow::Open(screen) => self.screens.push(screen),
                Flow::Become(next) => *screen = next,
                Flow::Back => drop(self.screens.pop()),
                Flow::BackWith(key) => {
                    self.screens.pop();
                    inputs.push(Input::Key(key));
                }
                Flow::Quit => self.screens.clear(),
            }
            inputs.push(Input::Shown);
        }
        Ok(())
    }
}
